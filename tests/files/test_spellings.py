"""Files as people type and save them mean what they look like."""

import json
import pickle
import unicodedata
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.presets import PRESETS
from tests.support.strategies import rule_files
from udom_env import load_rules

FILE = """\
game: delve
party: {morale: 9, force: 1}
trips: unlimited
retreat: {to: corridor}
forbid: [leave]
reward: {step: -0.5}
encounters:
  chance: 0.25
  table: {rime wolf: 1}
monsters:
  rime wolf: {power: 2, toughness: 3}
rooms:
  gate: {entrance: true, doors: [café]}
  café: {monster: rime wolf, doors: [hall]}
  hall: {}
"""


def with_chance(chance):
    return load_rules("icehouse", {"encounters.chance": chance})


def test_the_defaults(load):
    rules = load("game: delve\nrooms: {cell: {entrance: true, treasure: 1}}")
    room = {"doors": [], "monster": None, "feat": False, "obstacle": None}
    defaults = {
        "game": "delve",
        "format": 1,
        "party": {"size": 4, "morale": 12, "force": 2, "focus": 1, "flow": 0},
        "milton_die": [1, 2, 3, 0, 0, 0],
        "check": {"target": 8},
        "trips": 3,
        "exit": {"reset_rooms": True, "restock": False},
        "retreat": {"to": "outside", "before_strike": False},
        "maneuver": {"weaken": 1, "backfire": 1, "min_power": 0, "max_rise": 3},
        "advancement": {"feat": 1, "death": 2, "max_gain": 8},
        "rout": {"drop_gold": False},
        "reward": {
            "pouch": 1,
            "death": -5,
            "trip": 0,
            "kill": 0,
            "room": 0,
            "step": 0,
            "illegal": 0,
            "goal": 0,
        },
        "forbid": [],
        "max_steps": 500,
        "encounters": {"chance": 0, "table": {}},
        "monsters": {},
        "rooms": {"cell": room | {"entrance": True, "treasure": 1}},
    }
    assert rules.to_dict() == load(json.dumps(defaults)).to_dict()


def test_a_section_given_in_part_keeps_its_other_defaults(load):
    party = {"size": 4, "morale": 9, "force": 1, "focus": 1, "flow": 0}
    assert load(FILE).to_dict()["party"].items() >= party.items()


@pytest.mark.parametrize(
    "content",
    [
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        ("\N{BYTE ORDER MARK}" + FILE).encode("utf-16-be"),
        FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "\r"),
        FILE.replace("\n", "  # a note\n\n"),
        FILE.rstrip(),
        FILE.replace(" ", "\N{NO-BREAK SPACE}"),
        FILE.replace(" ", "\N{NO-BREAK SPACE}").encode("utf-16"),
        FILE.translate({ord(it): ord(it) + 0xFEE0 for it in "suy92"}),  # at double width
        f"---\n{FILE}...\n",
        f"{FILE}---\n",
        f"%YAML 1.1\n---\n{FILE}",
        unicodedata.normalize("NFD", FILE),
    ],
    ids=range(14),
)
def test_ways_to_save_a_file(load, content):
    assert load(content) == load(FILE)


TYPINGS = [
    ("[hall]", "hall"),
    ("[hall]", "[Hall]"),
    ("[café]", "[CAFÉ]"),
    ("[café]", "[cafe\N{COMBINING ACUTE ACCENT}]"),
    ("monster: rime wolf", "monster: Rime  Wolf"),
    ("monster: rime wolf", "monster: rime\N{NO-BREAK SPACE}wolf"),
    ("{rime wolf: 1}", "{RIME WOLF: '1.0'}"),
    ("force", "Force"),
    ("rooms", "ROOMS"),
    ("game: delve", "$schema: delve.json\ngame: delve"),
    ("game: delve", "Game: Delve"),
    ("unlimited", "Unlimited"),
    ("corridor", "Corridor"),
    ("[leave]", "Leave"),
    ("[leave]", "[leave, leave]"),
    ("morale: 9", "morale: '9'"),
    ("morale: 9", "morale: 9.0"),
    ("morale: 9", "morale: 09"),
    ("trips:", "max_steps: 5e2\ntrips:"),
    ("force: 1", "force: +1"),
    ("-0.5", '"-.5"'),
    ("-0.5", "-5e-1"),
    ("-0.5", "\N{MINUS SIGN}0.5"),
    ("-0.5}", "-0.5, trip: -0}"),
    ("true", "yes"),
    ("true", "TRUE"),
    ("true", "on"),
    ("hall: {}", "hall:"),
    ("hall: {}", "hall: {doors: , monster: , obstacle: ~}"),
    ("trips:", "exit:\ntrips:"),
    ("0.25", "1/4"),
    ("0.25", "2 / 8"),
    ("0.25", "¼"),
    ("0.25", "25%"),
    ("0.25", "25 %"),
    ("0.25", "1 in 4"),
    ("0.25", "2-in-8"),
    ("{power: 2, toughness: 3}", "{<<: [{power: 2}, {Power: 5, toughness: 9}], toughness: 3}"),
]


@pytest.mark.parametrize(("old", "new"), TYPINGS)
def test_ways_to_type_a_rule(load, old, new):
    assert old in FILE
    assert load(FILE.replace(old, new)) == load(FILE)


@pytest.mark.parametrize(
    "name", ["1", "007", "1.10", "no", "on", "1e3", "2001-01-01", "🧊", "冰窖", "Hall B"]
)
def test_a_room_keeps_its_name(load, name):
    rules = load(FILE.replace("hall", name))
    assert rules.action_names[-1] == f"enter {name}"
    assert load_rules(rules.to_dict()) == rules
    assert load(json.dumps(rules.to_dict())) == rules
    assert load(json.dumps(rules.to_dict()).encode("utf-16")) == rules


def test_an_anchor_can_be_reused(load):
    wolves = "wolf: &wolf {power: 2, toughness: 3}\n  twin: *wolf\n  alpha: {<<: *wolf, power: 4}"
    monsters = load(FILE.replace("wolf: {power: 2, toughness: 3}", wolves)).to_dict()["monsters"]
    assert monsters["twin"] == monsters["rime wolf"]
    assert monsters["alpha"] == monsters["twin"] | {"power": 4}


@pytest.mark.parametrize(
    "options", [{}, {"indent": "\t"}, {"separators": (",", ":")}, {"ensure_ascii": False}]
)
def test_json_is_read(load, options):
    rules = load(FILE)
    assert load(json.dumps(rules.to_dict(), **options)) == rules


def test_chances_are_exact():
    assert with_chance("2 in 6") == with_chance("1/3") == with_chance(Fraction(1, 3))
    assert with_chance("33%").spec.encounters.chance == Fraction(33, 100)
    assert with_chance(0.1).spec.encounters.chance == Fraction(1, 10)


def test_a_mapping_may_hold_numbers_as_names_tuples_and_numpy_values(load):
    rules = load(FILE.replace("hall", "3"))
    data = rules.to_dict()
    data["rooms"][3] = data["rooms"].pop("3")
    data["rooms"]["café"]["doors"] = (3,)
    data["rooms"]["gate"]["entrance"] = np.True_
    data["party"]["morale"], data["reward"]["step"] = np.int64(9), np.float32(-0.5)
    data["encounters"]["chance"] = np.float64(0.25)
    assert load_rules(data) == rules


def assert_round_trips(rules):
    again = load_rules(json.loads(json.dumps(rules.to_dict())))
    assert again == rules == pickle.loads(pickle.dumps(rules))
    assert hash(again) == hash(rules)
    assert again.spec.model_dump() == rules.spec.model_dump()


@pytest.mark.parametrize("preset", PRESETS)
def test_presets_round_trip(preset):
    assert_round_trips(load_rules(preset))


@settings(max_examples=20)
@given(rule_files())
def test_random_files_round_trip(source):
    assert_round_trips(load_rules(source))


@settings(max_examples=30)
@given(st.floats(1e-60, 1) | st.fractions(0, 1, max_denominator=10**40))
def test_any_chance_round_trips(chance):
    assert_round_trips(with_chance(chance))


def test_the_order_of_rooms_is_part_of_the_rules(load):
    data = load(FILE).to_dict()
    assert load_rules(data | {"rooms": dict(reversed(data["rooms"].items()))}) != load(FILE)
