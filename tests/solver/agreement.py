"""Holding the solver to the oracle."""

import numpy as np
import pytest

from tests.solver.oracle import Oracle
from udom_env import View, load_rules
from udom_env.runtime.snapshots import states_of
from udom_env.solver import solve


def view_of(rules, oracle, rows=None):
    rows = range(len(oracle.states)) if rows is None else rows
    positions = [{"position": oracle.model.position(oracle.states[row])} for row in rows]
    return View(rules, states_of(rules, positions))


def assert_agrees(rules, oracle, rows=None):
    """Both solvers: at the start, and in these of the oracle's states or a spread of them."""
    solutions = [solve(rules, cache=False), solve(rules, flat=True)]
    if oracle.unbounded:
        for solution in solutions:
            assert solution.optimum == np.inf
            assert solution.loop.gain == pytest.approx(oracle.gain, rel=1e-5)
        return
    rows = rows or np.arange(0, len(oracle.states), 1 + len(oracle.states) // 40)
    view, (steps, actions) = view_of(rules, oracle, rows), oracle.best_play()
    for solution in solutions:
        assert solution.optimum == pytest.approx(oracle.values[0], abs=1e-7)
        assert solution.expected_steps == pytest.approx(steps[0], rel=1e-6)
        assert solution.value(view) == pytest.approx(oracle.values[rows], abs=1e-7)
        assert solution.action_values(view) == pytest.approx(oracle.action_values()[rows], abs=1e-7)
        assert solution.best_action(view).tolist() == actions[rows].tolist()


def assert_agrees_without_risk(rules):
    rules = load_rules(rules, {"reward.death": -1e100})
    oracle = Oracle(rules, risk_free=True)
    if not oracle.unbounded:  # the loop may lie beyond a risk
        for flat in (False, True):
            optimum = solve(rules, flat=flat, cache=False).optimum
            # A loop that pays for ever is worth any risk.
            assert optimum == pytest.approx(oracle.values[0], abs=1e-7) or (
                optimum == np.inf and Oracle(load_rules(rules, {"reward.death": 0})).unbounded
            )
