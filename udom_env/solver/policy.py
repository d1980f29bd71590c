"""The exact value of a given policy, and where it spends its time."""

import operator
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from udom_env.compile.records import Array, take
from udom_env.core.design import Transitions
from udom_env.core.game import DEFAULT_MAX_STATES, PLAYER
from udom_env.core.ruleset import Ruleset, RulesSource, load_rules, with_levels
from udom_env.errors import RulesError
from udom_env.runtime.view import View
from udom_env.solver.budget import Budget, refusing_when_full
from udom_env.solver.choices import reported, zero_values
from udom_env.solver.components import find_components
from udom_env.solver.graph import START, Edges, edges_of, explore, start_table
from udom_env.solver.iteration import optimise
from udom_env.solver.keys import Packer
from udom_env.solver.listing import enumerate_outcomes
from udom_env.solver.table import Growing
from udom_env.solver.visits import expected_visits

Policy = Callable[[View], ArrayLike]

_STATES_AT_ONCE = 8_192
_CHECKED_CALLS = 20


def policy_value(
    rules: RulesSource,
    policy: Policy,
    *,
    level: int | None = None,
    max_states: int = DEFAULT_MAX_STATES,
) -> float:
    """A policy's exact expected return, with no step limit.

    `policy(view)` gives an action for each row, or a row of probabilities, and must depend on the
    state alone. A masked action is played as a random legal one, as in the environment. A loop
    that the policy never leaves is worth 0 if it pays nothing, and else plus or minus infinity.
    Rules that deal levels need a `level`, which may be any.
    """
    rules = load_rules(rules)
    if level is not None and not rules.family:
        raise RulesError(f"{rules.name} is a game of {rules.game.name}, which has no levels")
    played = rules if level is None else with_levels(rules, operator.index(level), 1)
    return Chain(played, policy, max_states).value


class Chain:
    """Every state that one policy reaches."""

    def __init__(
        self, rules: Ruleset, policy: Policy, max_states: int = DEFAULT_MAX_STATES
    ) -> None:
        self.rules, self._chances = rules, CheckedPolicy(rules, policy).chances
        self._packer = Packer(rules)
        self._table = start_table(self._packer)
        self._sure = Growing(np.int16)  # by node, the action that it takes for sure, or -1
        with refusing_when_full(rules):
            self._graph = explore(self._table, START, self._expand, Budget(rules, max_states))
            self._components = find_components(self._graph)
            node_values = zero_values(self._graph)
            # Each node has one choice, so the best policy is the given one.
            optimise(self._graph, self._components, node_values)
        self.value = float(reported(node_values.values[START]))
        self.steps = float(node_values.steps[START])

    def transitions(self) -> Iterator[tuple[Array, Transitions]]:
        """Every move, with how many times it is expected in a game."""
        visits = expected_visits(self._graph, self._components, START)
        for first in range(START, len(self._table), _STATES_AT_ONCE):
            states = self._packer.unpack(self._table.keys[first : first + _STATES_AT_ONCE])
            for outcomes, afters, counter_records in enumerate_outcomes(
                self.rules, states, self._known_chances(states, first - START)
            ):
                times = visits[first + outcomes["source"]] * outcomes["chance"]
                records = (take(states, outcomes["source"]), counter_records, afters)
                before, events, after = (part.view(np.recarray) for part in records)
                yield times, Transitions(before, outcomes["action"], events, after)

    def _known_chances(self, states: Array, first: int) -> Array:
        """The policy may be slow, so it is asked again only where it was not sure."""
        sure = self._sure.array[first : first + len(states)]
        is_chosen = sure[:, None] == np.arange(len(self.rules.action_names))
        chances: Array = is_chosen.astype(np.float64)
        chances[sure < 0] = self._chances(take(states, np.flatnonzero(sure < 0)))
        return chances

    def _expand(self, keys: Array) -> Iterator[Edges]:
        states = self._packer.unpack(keys)
        chances = self._chances(states)
        self._sure.extend(np.where(chances.max(axis=1) == 1, chances.argmax(axis=1), -1))
        for listed in enumerate_outcomes(self.rules, states, chances):
            edges = edges_of(self._packer, listed)
            edges.labels["action"] = np.minimum(edges.labels["action"], 0)  # all one choice
            yield edges


class CheckedPolicy:
    """Raises ValueError for an answer that is malformed, or not the same twice."""

    def __init__(self, rules: Ruleset, policy: Policy) -> None:
        self.rules, self._policy, self._calls = rules, policy, 0

    def chances(self, states: Array) -> Array:
        """The policy's chance of each action, where it is the player's turn."""
        chances = np.zeros((len(states), len(self.rules.action_names)))
        rows = np.flatnonzero(self.rules.turns(states) & PLAYER)
        if len(rows):
            view = View(self.rules, take(states, rows))
            chances[rows] = self._ask(view)
            self._calls += 1
            if self._calls <= _CHECKED_CALLS and not np.allclose(chances[rows], self._ask(view)):
                raise ValueError(
                    "the policy gave two answers for one state; a random policy must give "
                    "probabilities, not draws from them"
                )
        return chances

    def _ask(self, view: View) -> Array:
        answer, shape = np.asarray(self._policy(view)), view.masks.shape
        if answer.shape == shape[:1] and answer.dtype.kind in "iu":
            answer = answer[:, None] == np.arange(shape[1])
        if answer.shape != shape:
            raise ValueError(
                f"a policy gives integer actions of shape {shape[:1]} or probabilities of shape "
                f"{shape}, not {answer.dtype} of shape {answer.shape}"
            )
        totals = answer.sum(axis=1, keepdims=True, dtype=np.float64)
        if not (np.allclose(totals, 1, atol=1e-4) and (answer >= 0).all()):
            raise ValueError("a policy's actions must be in the space, and probabilities sum to 1")
        chances: Array = answer / totals
        return chances
