"""Choosing how to solve a game."""

import contextlib
import logging

from udom_env.engine.batch import start_state
from udom_env.engine.game import DEFAULT_MAX_STATES
from udom_env.errors import TooLargeError
from udom_env.ruleset import Ruleset, RulesSource, load_rules
from udom_env.solver import store
from udom_env.solver.budget import Budget
from udom_env.solver.flat import solve_flat
from udom_env.solver.keys import Packer
from udom_env.solver.known import Solved
from udom_env.solver.layered import solve_by_scenes
from udom_env.solver.scenes import NeedsFlatSolver
from udom_env.solver.solution import Solution

_WORTH_A_NOTICE = 2_000_000


def solve(
    rules: RulesSource,
    *,
    max_states: int = DEFAULT_MAX_STATES,
    flat: bool = False,
    cache: bool = True,
) -> Solution:
    """Best play, exactly. Raises TooLargeError rather than store more than `max_states`.

    `flat` lists every state one by one, as a cross-check, and so never uses the cache.
    """
    rules, cache = load_rules(rules), cache and not flat
    solved = store.load(rules) if cache else None
    if solved is None:
        solved = _solve(rules, max_states, flat)
        if cache:
            store.save(rules, solved)
    Budget(rules, max_states).check(solved.states)  # so that the cache never changes an answer
    return Solution(rules, solved)


def _solve(rules: Ruleset, max_states: int, flat: bool) -> Solved:
    size, budget = rules.game.size(rules.spec), Budget(rules, max_states)
    if size.endless:
        raise TooLargeError(
            f"{rules.name} has endless states, so it cannot be solved: {size.endless}"
        )
    budget.check_estimate(size.states)
    if size.states > _WORTH_A_NOTICE:
        millions = float(f"{size.states / 1e6:.2g}")
        logging.getLogger(__name__).info(
            f"Solving {rules.name}: about {millions:g} million states."
        )
    packer = Packer(rules)
    start = packer.pack(start_state(rules))
    if size.by_scenes and not flat:
        with contextlib.suppress(NeedsFlatSolver):
            return Solved(solve_by_scenes(packer, start, budget), budget.spent)
    return solve_flat(packer, start, Budget(rules, max_states))
