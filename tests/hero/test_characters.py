"""From a character sheet to its dice."""

from fractions import Fraction

import pytest

from udom_env import load_rules
from udom_env.dice.middie import parse_pool, pool_text
from udom_env.games.udom.hero.system import SAVES, rank_cost

# No two dice are alike, so each shows which attribute it came from.
SCORES = {"strength": 1, "agility": 2, "endurance": 3, "willpower": 4}
SCORES |= {"intelligence": 6, "intuition": 7, "cunning": 8, "charisma": 9}
RULES = {
    "game": "duel",
    "hero": "novice",
    "foe": "bandit",
    "middie": {"attribute_die": "exact"},
    "builds": {"novice": {"attributes": SCORES, "weapon": "spear"}},
}


def sheet(overrides=None, **changes):
    changed = {f"builds.novice.{key}": value for key, value in changes.items()}
    spec = load_rules(RULES, changed | (overrides or {})).spec
    return spec, spec.character(spec.hero)


def pools(overrides=None, **changes):
    spec, hero = sheet(overrides, **changes)
    by_challenge = {challenge: pool_text(spec.pool(hero, challenge)) for challenge in SAVES}
    return by_challenge | {"attack": pool_text(spec.attack_pool(hero))}


def differences(overrides=None, **changes):
    return dict(pools(overrides, **changes).items() - pools().items())


def test_each_challenge_has_a_saving_throw_of_three_attributes():
    assert SAVES == {
        "social": "first_impression",
        "combat": "defense",
        "stealth": "awareness",
        "chase": "athletics",
        "hardship": "toughness",
    }
    assert pools() == {
        "social": "d7 d8 d9",
        "combat": "d1 d2 d7",
        "stealth": "d6 d7 d8",
        "chase": "d1 d2 d3",
        "hardship": "d1 d3 d4",
        "attack": "d1 d2 d8",
    }
    assert differences({"derived.athletics": ["agility", "charisma"]}) == {"chase": "d2 d9"}


def test_an_attributes_die_is_rounded_down_to_even():
    rounded = pools({"middie.attribute_die": "even"})
    assert (rounded["social"], rounded["hardship"]) == ("d6 d8 d8", "d1 d2 d4")


def test_hp_is_endurance_and_willpower():
    spec, hero = sheet()
    assert spec.hp_of(hero) == 7
    spec, hero = sheet({"derived.hp": ["charisma", "cunning"]})
    assert spec.hp_of(hero) == 17


@pytest.mark.parametrize(
    ("high_ranks", "faces"),
    [
        ("d20", [2, 4, 6, 8, 10, 12, 20, 20, 20, 20]),
        ("special", [2, 4, 6, 8, 10, 12, 14, 16, 22, 100]),
    ],
)
def test_a_skills_die_has_twice_its_rank_in_faces(high_ranks, faces):
    for rank, size in zip([1, 2, 3, 4, 5, 6, 7, 8, 11, 50], faces, strict=True):
        rolled = pools({"middie.high_ranks": high_ranks}, ranks={"chase": rank})["chase"]
        assert sorted(rolled.split()) == sorted(["d2", "d3", f"d{size}"])


def test_a_skills_die_replaces_the_smallest_when_larger_or_always():
    assert differences(ranks={"social": 5}) == {"social": "d8 d9 d10"}
    assert differences(ranks={"social": 1}) == {}
    assert differences({"skills.use": "always"}, ranks={"social": 1}) == {"social": "d2 d8 d9"}
    assert differences({"skills.use": "always"}, ranks={"social": 0}) == {}


def test_a_head_start_raises_only_known_skills():
    assert differences({"skills.head_start": 4}, ranks={"social": 1}) == {"social": "d8 d9 d10"}


def test_each_style_is_a_skill_for_its_own_weapons():
    trained = {"combat": "d2 d7 d10", "attack": "d2 d8 d10"}
    assert differences(ranks={"pole-arm": 5}) == trained
    assert differences(ranks={"pole-arm": 5}, weapon="halberd") == trained
    assert differences(ranks={"pole-arm": 5}, weapon="sabre") == {}


def test_gear_and_magic_offer_a_die_or_a_fixed_number():
    assert differences(tools=["signet ring"]) == {"social": "d8 d9 d10"}
    assert differences(tools=["warding charm"]) == {"combat": "d2 4 d7"}
    assert differences(tools="climbing irons", ranks={"chase": 3}) == {"chase": "d3 d6 d10"}


def test_armor_burdens_stealth_and_chase():
    spec, hero = sheet(armor="plate")
    assert [it for it in SAVES if spec.bonus(hero, it) == -2] == ["stealth", "chase"]
    # The middle of d6, d7 and d8 is at least 7 only when both larger dice are.
    assert spec.chance(hero, "stealth", parse_pool("4")) == Fraction(1, 7) * Fraction(2, 8)
    assert spec.margins(hero, "stealth", parse_pool("4")).at_least(1) == Fraction(1, 28)


def test_each_rank_costs_its_number_and_abilities_cost_points_too():
    assert [rank_cost(rank) for rank in (1, 2, 3, 7)] == [1, 2, 3, 7]
    spec, hero = sheet(ranks={"pole-arm": 3, "social": 7}, abilities=["trip", "brace"])
    used = [spec.points_used(hero, skill) for skill in ("pole-arm", "social", "chase")]
    assert used == [1 + 2 + 3 + 2 + 3, 28, 0]


def test_used_and_remaining_points_are_both_kept(udom):
    printed = udom("check", "warlord", "--set", "builds.warden.points.social=3").out
    assert "social 4 (10 points used, 3 left)" in " ".join(printed.split())


def test_a_hero_is_a_build_with_changes():
    changes = {"attributes": {"Strength": 3}, "ranks": {"chase": 2}, "abilities": "TRIP"}
    spec, hero = sheet({"hero": {"build": "warden", "weapon": "Halberd"} | changes})
    assert (hero.attributes.strength, hero.attributes.endurance) == (3, 6)
    assert hero.ranks == {"pole-arm": 3, "hardship": 4, "chase": 2}
    assert (hero.abilities, hero.weapon, hero.armor) == (["trip"], "halberd", "leather")
    assert spec.builds["warden"].attributes.strength == 6


def test_a_hero_given_by_name_alone_can_be_changed_by_an_override():
    _, hero = sheet({"hero.weapon": "club", "hero.ranks.social": 2})
    assert (hero.weapon, hero.ranks, hero.attributes.charisma) == ("club", {"social": 2}, 9)
