"""Dotted overrides, and finding the rules that they change."""

import copy
import re

import pytest

from udom_env import RulesError, load_rules
from udom_env.files.overrides import parse_assignments

FILE = """\
game: delve
Party: {morale: 9, size: 2}
monsters:
  ogre: &ogre {power: 2, toughness: 3}
  twin: *ogre
rooms:
  St. Anne: {entrance: true, monster: ogre}
"""


def test_an_override_changes_one_key(load):
    expected = load(FILE).to_dict()
    expected["party"]["morale"] = 5
    expected["exit"]["restock"] = True
    expected["monsters"]["twin"]["power"] = 1
    expected["rooms"]["St. Anne"]["treasure"] = 4
    overrides = {
        "party.Morale": 5,
        "exit.restock": True,
        "monsters.twin.power": 1,
        "rooms.st. anne.treasure": 4,
    }
    assert load(FILE, overrides).to_dict() == expected
    assert load_rules(load(FILE), overrides).to_dict() == expected


def test_a_mapping_replaces_the_whole_section(load):
    party = load(FILE, {"party": {"morale": 5}}).spec.party
    assert (party.morale, party.size) == (5, 4)


def test_an_override_can_add_a_room(load):
    rules = load(FILE, {"rooms.Cellar.doors": "st. anne"})
    assert rules.action_names[-2:] == ("enter St. Anne", "enter Cellar")


def test_what_was_passed_in_is_not_changed():
    data, overrides = load_rules("icehouse").to_dict(), {"exit": {}, "exit.restock": True}
    data["rooms"]["ramp"]["doors"] = ["STORE", "drain"]
    kept = copy.deepcopy([data, overrides])
    assert load_rules(data, overrides).spec.exit.restock
    assert [data, overrides] == kept


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"party.moral": 5}, "override party.moral: party.moral: unknown key; did you mean"),
        ({"party.morale": True}, "override party.morale: party.morale: must be a number"),
        ({"exit.restock": False, "exit.x": 1}, "override exit.x: exit.x: unknown key"),
        ({"exit.x": 1, "exit.restock": False}, "override exit.x: exit.x: unknown key"),
        ({"party.size": 1, "party": {"size": 0}}, "override party: party.size: must be at least"),
        ({"maneuver.min_power": 3}, "line 4: monsters.ogre.power: is below maneuver.min_power"),
        ({"game.x": 1}, "override game.x: 'x' is below a value that has no keys"),
        (["party.morale=5"], "overrides are a mapping"),
    ],
)
def test_a_wrong_override_is_named(load, overrides, message):
    with pytest.raises(RulesError, match=re.escape(message)):
        load(FILE, overrides)


def test_assignments_are_yaml_and_apply_in_order(load):
    texts = ["party.size=1", "party={morale: 5}", "party.size = 3", "forbid=[flee, leave]"]
    expected = {"party": {"morale": 5, "size": 3}, "forbid": ["flee", "leave"]}
    assert load(FILE, parse_assignments(texts)) == load(FILE, expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("trips", "key.path=value"),
        ("=3", "key.path=value"),
        ("forbid=[flee", "not valid YAML"),
        ("title=caf\udce9", "not readable as text"),
    ],
)
def test_a_wrong_assignment_is_refused(text, cause):
    with pytest.raises(RulesError, match=cause):
        parse_assignments([text])


def test_a_file_wins_over_a_preset_unless_the_game_is_named(tmp_path, monkeypatch):
    preset = load_rules("icehouse")
    assert load_rules("Icehouse.yaml") == preset
    monkeypatch.chdir(tmp_path)
    (tmp_path / "icehouse.yaml").write_text(FILE)
    assert list(load_rules("icehouse.yaml").spec.rooms) == ["St. Anne"]
    assert load_rules("delve:icehouse") == preset
