"""Games at the limits of a rules file, and of floating point."""

import numpy as np
import pytest

from tests.solver.dungeons import line
from tests.solver.oracle import Oracle
from udom_env import TooLargeError, View, load_rules
from udom_env.runtime.batch import start_state
from udom_env.solver import policy_value, solve
from udom_env.solver.keys import Packer

FARM = {"trips": "unlimited", "exit.restock": True, "forbid": ["flee"]}
GOLD_FARM = {
    "game": "delve",
    "party": {"morale": 3},
    "trips": 1,
    "retreat": {"to": "corridor"},
    "rout": {"drop_gold": True},
    "monsters": {
        "miser": {"power": 0, "toughness": 1, "pouches": 1},
        "ogre": {"power": 1, "toughness": 3, "force": -20, "focus": -20, "flow": -20},
    },
    "rooms": {
        "gate": {"entrance": True, "treasure": 1, "doors": ["den"]},
        "den": {"monster": "ogre", "doors": ["vault"]},
        "vault": {"monster": "miser", "obstacle": {"harm": 1}},
    },
}


def test_huge_is_not_unbounded():
    rules = load_rules("icehouse", FARM)
    solution = solve(rules)
    assert solution.optimum == pytest.approx(241_600, rel=1e-3)
    assert policy_value(rules, solution.best_action) == pytest.approx(solution.optimum, rel=1e-9)
    assert solution.likely_truncated
    assert not solution.lower_bound


def test_a_safe_loop_is_found_beside_a_richer_one_that_almost_never_fails():
    changes = {"rooms.ramp.treasure": 1, "rooms.drain.obstacle": {"harm": 1}, "party.size": 1}
    rules = load_rules("icehouse", FARM | changes | {"party.morale": 40})
    solution = solve(rules)
    assert solution.optimum == solution.value(View(rules, start_state(rules)))[0] == np.inf
    assert policy_value(rules, solution.best_action) == np.inf
    # Only the ramp is safe, and what it pays does not depend on Morale.
    plain = solve(load_rules(rules, {"party.morale": 20}))
    assert solution.loop.gain == pytest.approx(plain.loop.gain)


def test_a_loop_that_almost_never_fails_is_finite_and_marked_as_a_bound():
    changes = {"rooms.drain.obstacle": {"harm": 1}, "party.size": 1, "party.morale": 20}
    solution = solve(load_rules("icehouse", FARM | changes))
    assert 1e9 < solution.optimum < np.inf
    assert solution.lower_bound


def test_keys_of_several_words():
    rules = load_rules(
        line(70, trips=1, party={"morale": 3}, monsters={"rat": {"power": 1, "toughness": 2}}),
        {"rooms.r63.monster": "rat", "rooms.r66.obstacle": {"harm": 1}, "rooms.r69.treasure": 9},
    )
    assert Packer(rules).words > 2
    optimum = pytest.approx(Oracle(rules).values[0], abs=1e-8)
    assert solve(rules).optimum == optimum
    assert solve(rules, flat=True).optimum == optimum


@pytest.mark.parametrize(("morale", "optimum"), [(990, 0), (991, 8)])
def test_high_morale_and_power(morale, optimum):
    """Ten sure blows of 99 rout a party of 990."""
    baron = {"power": 99, "toughness": 10}
    changes = {"milton_die": [1], "maneuver.max_rise": 1, "monsters.thawed baron": baron}
    rules = load_rules("one-fight", changes | {"party.morale": morale, "forbid": ["maneuver"]})
    assert solve(rules).optimum == optimum


def test_a_hundred_dice():
    baron = {"power": 97, "toughness": 1}
    rules = load_rules("one-fight", {"party.morale": 110, "monsters.thawed baron": baron})
    losses = np.polynomial.polynomial.polypow([3 / 6, 1 / 6, 1 / 6, 1 / 6], 97, 100)
    survives = losses[:110].sum()
    assert solve(rules).optimum == pytest.approx(8 * survives - 5 * (1 - survives), abs=1e-9)


def test_a_thousand_trips():
    rules = load_rules(line(2, trips=1_000, exit={"restock": True}, reward={"trip": -0.5}))
    assert solve(rules).optimum == 2 * 1_000 - 0.5 * 999


def test_endless_states_are_refused_with_the_cause():
    with pytest.raises(TooLargeError, match=r"endless states.*drop_gold.*'vault'"):
        solve(GOLD_FARM)


@pytest.mark.parametrize("die", [[1], [3]])
def test_a_farm_that_no_party_lives_to_reach_is_solved(die):
    assert solve(load_rules(GOLD_FARM, {"milton_die": die})).optimum == 1
