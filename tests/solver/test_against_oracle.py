"""Values, steps and best actions, held to a linear programme over the reference model."""

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from tests.solver.agreement import assert_agrees, assert_agrees_without_risk
from tests.solver.oracle import Oracle, TooManyStates
from tests.support.strategies import extended_files, rule_files
from udom_env import load_rules

SMALL = {
    "game": "delve",
    "party": {"size": 2, "morale": 4},
    "trips": 2,
    "maneuver": {"max_rise": 1},
    "encounters": {"chance": "1/3", "table": {"rat": 1}},
    "monsters": {"rat": {"power": 1, "toughness": 2, "pouches": 1}},
    "rooms": {
        "gate": {"entrance": True, "treasure": 2, "feat": True, "doors": ["den"]},
        "den": {"monster": "rat", "obstacle": {"harm": 1}, "treasure": 6},
    },
}
HOPELESS = {"party.force": -20, "party.focus": -20, "party.flow": -20}
RESTOCKED = {"exit.restock": True, "trips": "unlimited", "advancement.max_gain": 2}
CORNERS = {
    "as it is": {},
    "free loops, bad endings": {"trips": "unlimited", "forbid": ["flee"], "reward.pouch": -1},
    "steps pay, and loops too": {"reward.step": 0.1},
    "steps pay, but nothing loops": {"reward.step": 0.1, "milton_die": [1, 2]},
    "trips pay": {"reward.trip": 0.5},
    "trips pay for ever": {"reward.trip": 0.5, "trips": "unlimited"},
    "death pays": {"reward.death": 3},
    "pouches cost, and are dropped": {"reward.pouch": -1, "reward.room": 4, "rout.drop_gold": True},
    "no blow hurts": {"milton_die": [0]},
    "every blow hurts": {"milton_die": [1, 2], "party.morale": 7},
    "checks always pass": {"party.force": 20},
    "checks never pass": HOPELESS,
    "stuck at the obstacle": HOPELESS | {"forbid": ["flee"]},
    "no backfire": {"maneuver.backfire": 0},
    "no weakening": {"maneuver.weaken": 0},
    "corridor": {"retreat.to": "corridor"},
    "corridor, unhurt": {"retreat.to": "corridor", "retreat.before_strike": True},
    "restock": {"exit.restock": True},
    "restock for ever": RESTOCKED | {"forbid": ["flee"]},
    "dear trips": RESTOCKED | {"reward.trip": -7},
    "a farm that costs Morale": {
        "rout.drop_gold": True,
        "retreat.to": "corridor",
        "milton_die": [1],
        "party.morale": 7,
    },
}


@pytest.mark.parametrize("corner", CORNERS)
def test_corner(corner):
    rules = load_rules(SMALL, CORNERS[corner])
    assert_agrees(rules, Oracle(rules, most_states=5_000))


@pytest.mark.parametrize("changes", [{}, {"trips": "unlimited"}, {"forbid": ["flee"]}])
def test_a_ruinous_death_gives_the_value_of_play_that_cannot_die(changes):
    rules = load_rules(
        SMALL, changes | {"party.morale": 7, "monsters.rat.pouches": 0, "party.size": 1}
    )
    assert_agrees_without_risk(rules)
    safe = Oracle(load_rules(rules, {"reward.death": -1e100}), risk_free=True)
    assert safe.values[0] > 0


@pytest.mark.parametrize("files", [rule_files, extended_files])
@settings(max_examples=20)
@given(data=st.data())
def test_random_files(files, data):
    rules = load_rules(data.draw(files()))
    try:
        oracle = Oracle(rules, most_states=250)
    except TooManyStates:
        reject()
    assert_agrees(rules, oracle)
    assert_agrees_without_risk(rules)


def test_states_that_no_game_reaches():
    rules = load_rules(SMALL)
    reached = Oracle(rules)
    start = reached.model.start
    strange = [
        start._replace(morale=9, full_morale=11),
        start._replace(morale=1, dead=1),
        start._replace(phase="fighting", room="gate", monster="rat", power=2, toughness=1, dead=1),
    ]
    assert not set(strange) & set(reached.states)
    oracle = Oracle(rules, [start, *strange])
    assert_agrees(rules, oracle, rows=[1, 2, 3])
