"""Impossible characters and gear get an error that names the key."""

import pytest

from udom_env import RulesError, load_rules

START = "game: duel\nfoe: bandit\n"
HERO = "hero: soldier\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hero: {build: soldier, attributes: {strength: 11}}", "hero.attributes: they sum to 45"),
        ("hero: {build: soldier, attributes: {strength: 1}}", "hero.attributes: they sum to 35"),
        (
            "hero: {build: soldier, attributes: {luck: 1}}",
            "hero.attributes.luck: there is no attribute",
        ),
        ("hero: {build: soldier, ranks: {sword: 1}}", "hero.ranks.sword: there is no skill"),
        ("hero: {build: soldier, ranks: {social: -1}}", "hero.ranks.social: must be at least 0"),
        (
            "hero: {build: soldier, abilities: [trip]}",
            "hero.abilities: 'trip' needs rank 1 in the style 'pole-arm', not 0",
        ),
        ("hero: {build: soldier, abilities: [fly]}", "hero.abilities: there is no ability called"),
        ("hero: {build: soldier, weapon: sabr}", "hero.weapon: there is no weapon called 'sabr'"),
        ("hero: {build: soldier, tools: [rope]}", "hero.tools: there is no tool called 'rope'"),
        (
            "hero: solider",
            "hero.build: there is no build called 'solider'; did you mean 'soldier'?",
        ),
        (
            "builds: {envoy: {attributes: {charisma: 30}}}",
            "builds.envoy.attributes: they sum to 62",
        ),
        (
            "builds: {envoy: {attributes: {cunning: 0}}}",
            "builds.envoy.attributes.cunning: must be at least 1",
        ),
        ("builds: {envoy: {abilities: [choke]}}", "builds.envoy.abilities: 'choke' needs rank 1"),
        ("builds: {monk: {}}", "builds.monk.weapon: is required"),
        (
            "foes: {ogre: {attack: d4 d6 d8 d10}}",
            "foes.ogre.attack: a pool has 1 to 3 dice or fixed numbers, not 4",
        ),
        ("foes: {ogre: {defense: [d6, d0]}}", "foes.ogre.defense: a die has 1 to 100 faces, not 0"),
        ("foes: {ogre: {attack: {d6: 3}}}", "foes.ogre.attack: must be dice or fixed numbers"),
        ("foes: {ogre: {hp: 0}}", "foes.ogre.hp: must be at least 1"),
        ("foes: {ogre: {tactic: []}}", "foes.ogre.tactic: must not be empty"),
        ("foes: {ogre: {tactic: [dance]}}", "foes.ogre.tactic: must be 'attack', 'smash', "),
        ("foes: {ogre: {armor: tin}}", "foes.ogre.armor: there is no armor called 'tin'"),
        (
            "derived: {defense: [agility, strength, cunning, charisma]}",
            "derived.defense: a pool has 1 to 3 attributes, not 4",
        ),
        ("weapons: {spear: {critical: 0}}", "weapons.spear.critical: must be at least 1"),
        ("weapons: {spear: {damage: 6d6}}", "weapons.spear.damage: must be 1 to 5 dice, each"),
        ("weapons: {spear: {damage: 6}}", "weapons.spear.damage: must be dice such as d6, 2d4"),
        ("weapons: {spear: {hit: 11}}", "weapons.spear.hit: must be at most 10"),
        ("weapons: {spear: {style: lance}}", "weapons.spear.style: there is no style called"),
        ("armors: {mail: {hp: -1}}", "armors.mail.hp: must be at least 0"),
        ("styles: {social: {}}", "styles.social: a style cannot have the name of a challenge"),
        (
            "styles: {axe: {abilities: {trip: {effect: trip}}}}",
            "styles.axe.abilities.trip: is already an ability of 'pole-arm'",
        ),
        (
            "styles: {axe: {abilities: {Run: {effect: trip}}}}",
            "styles.axe.abilities.Run: an ability cannot have the name",
        ),
        ("attribute_total: {least: 50}", "attribute_total.most: is below"),
        ("wounds: 12", "wounds: must be below the hero's 12 HP"),
    ],
)
def test_what_is_impossible_is_refused_by_line_and_key(tmp_path, text, message):
    file = tmp_path / "my.yaml"
    file.write_text(f"{START}{text}\n{'' if text.startswith('hero') else HERO}")
    with pytest.raises(RulesError) as refusal:
        load_rules(file)
    assert f"my.yaml, line 3: {message}" in str(refusal.value)


@pytest.mark.parametrize("strength", [2, 10])
def test_attributes_may_sum_to_36_and_to_44(strength):
    spec = load_rules("headsman", {"hero.attributes.strength": strength}).spec
    assert sum(score for _, score in spec.pairing.hero.attributes) == 34 + strength


def test_a_refused_build_that_the_file_never_names_is_said_to_be_shipped():
    with pytest.raises(RulesError, match=r"sum to 40, .*'soldier' is a shipped build: change it"):
        load_rules("warlord", {"attribute_total.least": 41})
    with pytest.raises(RulesError, match=r"builds\.monk\.attributes: .*\(attribute_total\)$"):
        load_rules("warlord", {"builds.monk": {"weapon": "club", "attributes": {"cunning": 20}}})


def test_an_ability_for_another_weapon_is_a_caution(udom):
    ran = udom("check", "warlord", "--set", "hero.weapon=club")
    assert ran.status == 0
    assert "caution: the ability 'trip' cannot be used with the weapon 'club'" in ran.out
