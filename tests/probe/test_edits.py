"""Edits that are made from the keys alone, and writing them into a user's file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.presets import PRESETS
from udom_agents.lab.edits import edits_of, removal_of
from udom_env import RulesError, load_rules
from udom_env.files.document import parse_document
from udom_env.files.rewriting import rewritten

FILES = {name: path for name, path in PRESETS.items() if path}


@settings(max_examples=15)
@given(st.sampled_from(sorted(FILES)), st.data())
def test_an_edit_written_into_its_file_reads_back_with_every_comment(name, data):
    rules, text = load_rules(name), FILES[name].read_text()
    edit = data.draw(st.sampled_from(edits_of(rules)))
    try:
        changed = load_rules(rules, edit.overrides)
    except RulesError:
        return
    written = rewritten(text, rules.to_dict(), changed.to_dict())
    assert load_rules(parse_document(written, name).data) == changed
    assert all(line in written for line in text.splitlines() if line.startswith("#"))


def test_what_an_anchor_shares_is_changed_in_one_place():
    text = """game: delve
monsters:
  Rat: &small {power: 1, toughness: 2}  # vermin
  bat: *small
rooms: {hall: {entrance: true, monster: rat}}
"""
    rules = load_rules(parse_document(text, "").data)
    changed = load_rules(rules, {"monsters.rat.power": 3})
    written = rewritten(text, rules.to_dict(), changed.to_dict())
    assert load_rules(parse_document(written, "").data) == changed
    assert "# vermin" in written


@pytest.mark.parametrize(("name", "thing"), [("cycle", "rest"), ("glass-chapel", "lulling bell")])
def test_taking_a_thing_out_takes_its_action_away(name, thing):
    rules = load_rules(name)
    left = load_rules(rules, removal_of(rules, thing).overrides).action_names
    assert [it.removeprefix("use ") for it in rules.action_names if it not in left] == [thing]


def test_deleting_and_rescoring_are_last_resorts():
    edits = {it.summary: it for it in edits_of(load_rules("icehouse"))}
    for summary in ("add flee to forbid", "set reward.death to -10", "take out slush hulk"):
        assert edits[summary].is_last_resort
    assert not edits["set maneuver.min_power to 1"].is_last_resort
    assert "set monsters.slush hulk.power to 0" not in edits
