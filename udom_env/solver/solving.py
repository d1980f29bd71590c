"""Choosing how to solve a game."""

import contextlib
import logging

from udom_env.core.game import DEFAULT_MAX_STATES, Size
from udom_env.core.ruleset import Ruleset, RulesSource, load_rules
from udom_env.errors import TooLargeError
from udom_env.runtime.view import Ban
from udom_env.solver import store
from udom_env.solver.budget import Budget, refusing_when_full
from udom_env.solver.flat import solve_flat
from udom_env.solver.keys import Packer
from udom_env.solver.known import Solved
from udom_env.solver.layered import solve_by_scenes
from udom_env.solver.scenes import NeedsFlatSolver
from udom_env.solver.solution import Solution

_WORTH_A_NOTICE = 2_000_000
_TRIAL_STATES = 50_000


def solve(
    rules: RulesSource,
    *,
    max_states: int = DEFAULT_MAX_STATES,
    flat: bool = False,
    cache: bool = True,
    ban: Ban | None = None,
) -> Solution:
    """Best play, exactly. Raises TooLargeError rather than store more than `max_states`.

    `flat` lists every state and merges none, as a cross-check, and so never uses the cache.
    So does a `ban`, which rules out some actions in some states.
    If the rules hide anything, this is best play with it known, and so an upper bound.
    """
    rules, cache = load_rules(rules), cache and not flat
    if rules.family:
        raise TooLargeError(
            f"{rules.name} deals each game a hidden level, so it has no exact values. `udom "
            "generate` writes one level to solve, and `udom evaluate` gives an upper bound"
        )
    if ban:
        packer, budget = Packer(rules, all_knowing=True), Budget(rules, max_states)
        with refusing_when_full(rules):
            return Solution(rules, solve_flat(packer, budget, ban), ban)
    solved = store.load(rules) if cache else None
    if solved is None:
        with refusing_when_full(rules):
            solved = _solve(rules, max_states, flat)
        if cache:
            store.save(rules, solved)
    Budget(rules, max_states).check(solved.states)  # so that the cache never changes an answer
    return Solution(rules, solved)


def _solve(rules: Ruleset, max_states: int, flat: bool) -> Solved:
    size, packer = rules.size, Packer(rules, all_knowing=True, merges=not flat)
    by_scenes = size.by_scenes and not flat
    if size.is_upper_bound:
        return _list_and_solve(packer, max_states, by_scenes)
    try:
        _refuse_on_estimate(rules, size, max_states)
    except TooLargeError:
        # An estimate cannot see every way that the dice close, so a short listing may overrule it.
        with contextlib.suppress(TooLargeError):
            return _list_and_solve(packer, min(max_states, _TRIAL_STATES), by_scenes)
        raise
    if size.states > _WORTH_A_NOTICE:
        millions = float(f"{size.states / 1e6:.2g}")
        logging.getLogger(__name__).info(
            f"Solving {rules.name}: about {millions:g} million states."
        )
    return _list_and_solve(packer, max_states, by_scenes, size.states)


def _refuse_on_estimate(rules: Ruleset, size: Size, max_states: int) -> None:
    if size.endless:
        raise TooLargeError(
            f"{rules.name} has endless states, so it cannot be solved: {size.endless}"
        )
    Budget(rules, max_states).check_estimate(size.states)


def _list_and_solve(
    packer: Packer, max_states: int, by_scenes: bool, expected: float = 0
) -> Solved:
    rules = packer.rules
    if by_scenes:
        budget = Budget(rules, max_states, expected)
        with contextlib.suppress(NeedsFlatSolver):
            return solve_by_scenes(packer, budget)
    return solve_flat(packer, Budget(rules, max_states, expected))
