"""A dungeon key, and a hero, as a designer writes them."""

from fractions import Fraction
from pathlib import Path

import gymnasium as gym
import pytest

from udom_env import load_rules
from udom_env.solver import solve

KEY = """\
game: delve
title: The <Salt> Mill
notes: {rumours: [the wheel turns by itself]}
party: {morale: 30}
encounters:
  table:
    1-3: mites
    4: miller
    5-6: nothing
monsters:
  mites: {power: 0, toughness: 1, description: They smell of brine.}
  miller: {power: 0, toughness: 2, pouches: 1}
rooms:
  loft:
    entrance: true
    description: Sacks, split open.
    monster: [mites, miller, miller]
    treasure: 1d4
"""
WITH_GEAR = {  # in place of the house rules, so that the tests share a compiled variant
    "items": {"brass weight": {"value": 2}},
    "rooms.loft.items": "brass weight",
    "rooms.loft.trap": {"title": "loose board", "harm": 0},
    "rooms.loft.monster": "mites",
    "rooms.loft.treasure": 1,
    "trips": 1,
}
DRAFT = """\
game: delve
torches: 4
wandering monsters: {chance: 2 in 6, table: {1-6: mights}}
monsters:
  mites: {power: lots, hp: 1}
rooms:
  loft: {entrance: true, heal: 2, doors: [{to: pit, locked: key}], monster: mites}
  pit: {trap: {damage: 1}, treasure: 1d, gives: key, colour: red}
"""


def test_lineups_dice_and_the_worth_of_items_add_up(load):
    assert solve(load(KEY, {"trips": 1})).optimum == pytest.approx(2 + 2.5)
    assert solve(load(KEY, WITH_GEAR | {"encounters.chance": 0})).optimum == pytest.approx(1 + 2)


def test_ranges_become_weights_and_nothing_lowers_the_chance(load):
    assert load(KEY).spec.encounters.wanderers == {
        "mites": Fraction(1, 2),
        "miller": Fraction(1, 6),
    }
    bell = {"roll": "2d6", "chance": "1/2", "table": {"2-11": "mites", "12": "miller"}}
    rules = load(
        KEY.replace(KEY[KEY.index("encounters:") : KEY.index("monsters:")], f"encounters: {bell}\n")
    )
    assert rules.spec.encounters.wanderers["miller"] == Fraction(1, 72)


@pytest.mark.parametrize(("wrong", "cause"), [("1-2", "no entry for 3"), ("1-4", "overlaps")])
def test_ranges_must_cover_the_die_once(refusal, wrong, cause):
    assert cause in refusal(KEY.replace("1-3", wrong))


def test_descriptions_are_shown_and_kept(load):
    rules = load(KEY, WITH_GEAR)
    assert load_rules(rules.to_dict()).descriptions.keys() >= {"loft", "loft, trap", "mites"}
    namesake = load(KEY.replace("  loft:", "  mites:")).descriptions
    assert {"They smell of brine.", "Sacks, split open."} <= set(namesake.values())
    assert "rumours: the wheel turns by itself" in " ".join(rules.briefing())
    env = gym.make("udom/Delve-v0", rules=rules, render_mode="ansi")
    env.reset(seed=0)
    env.step(rules.action_names.index("enter loft"))
    assert all(it in env.render() for it in ("Sacks, split", "loose board", "smell of brine"))


def test_descriptions_are_in_a_report(udom):
    words = "--set=title=The <Salt> Mill", "--set=rooms.throne.description=Sacks, split open."
    ran = udom("probe", "one-fight", *words, "--out", "report", "--tries", 0, "--episodes", 100)
    assert ran.status != 2, ran.err
    page = next(Path("report").glob("*.html")).read_text()
    assert "The &lt;Salt&gt; Mill" in page
    assert "Sacks, split open." in page


def test_check_gives_every_fault_with_a_hint_that_fits(udom):
    Path("draft.yaml").write_text(DRAFT)
    ran = udom("check", "draft.yaml")
    hints = [
        *("docs/house-rules.md", "'encounters'", "power: must be a whole number", "'toughness'"),
        *("restore: 2", "mean 'key'", "'harm'", "treasure: must be", "colour: unknown key; choose"),
    ]
    assert ran.status == 2
    assert [it for it in hints if it not in ran.err] == []


def test_a_hero_from_attributes_inherits_nothing(load):
    rules = load("game: duel\nfoe: cave rat\nhero: {title: Mog, attributes: {endurance: 8}}")
    sheet = rules.spec.pairing.hero
    assert (sheet.weapon, sheet.armor, sheet.ranks, sheet.abilities) == ("bare hands", None, {}, [])
    assert rules.spec.full_hp == 8 + 5
    armed = load_rules(rules, {"fight.unarmed.damage": "2d4+1"})
    assert solve(armed).optimum > solve(rules).optimum
