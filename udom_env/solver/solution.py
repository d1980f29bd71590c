"""A solved game, and the questions that it answers."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from udom_env.compile.records import Array
from udom_env.core.game import DEFAULT_MAX_STATES, OVER
from udom_env.core.ruleset import Ruleset
from udom_env.runtime.snapshots import states_of
from udom_env.runtime.view import View
from udom_env.solver.budget import Budget
from udom_env.solver.choices import SURE_STEPS, NodeValues, reported
from udom_env.solver.components import find_components
from udom_env.solver.graph import END, edges_of, every_move, explore, new_table
from udom_env.solver.iteration import optimise
from udom_env.solver.keys import Packer
from udom_env.solver.known import Solved
from udom_env.solver.listing import enumerate_outcomes
from udom_env.solver.step_limit import meets_step_limit
from udom_env.solver.table import Growing, KeyTable

_MOST_EXTRA_STATES = 12_000_000  # found for questions; past this they are forgotten
_QUESTIONS_AT_ONCE = 2_048

States: TypeAlias = Mapping[str, Any] | View


class Loop(NamedTuple):
    """The best loop that pays for ever."""

    gain: float  # a step
    state: Array  # one on the loop, as an array of one


class Solution:
    """Get one from `solve`.

    A question takes what `env.get_state()` gives, or a View, and then answers for each of its rows.
    Any valid state will do, even one that no game reaches.
    """

    def __init__(self, rules: Ruleset, solved: Solved) -> None:
        known = self._known = solved.known
        self._packer = Packer(rules, all_knowing=True)
        self.rules = rules
        self.states = solved.states
        self.optimum = np.inf if solved.gain else float(known.values[0])
        self.expected_steps = np.inf if solved.gain else float(known.steps[0])
        self.loop = None
        if solved.gain:
            self.loop = Loop(solved.gain, self._packer.unpack(known.keys[[solved.loop_row]]))
        self._table: KeyTable | None = None  # built at the first question
        self._values, self._steps = Growing(np.float64), Growing(np.float64)
        self._actions = Growing(np.int16)

    @cached_property
    def likely_truncated(self) -> bool:
        """Whether `max_steps` cuts best play short at times, so that the optimum does not apply."""
        return not self.loop and meets_step_limit(self.rules, self.best_action, self.expected_steps)

    @property
    def lower_bound(self) -> bool:
        """Whether best play is so long that rounding may hide still better play."""
        return self.loop is None and self.expected_steps > SURE_STEPS

    def value(self, states: States) -> Any:
        """The expected return from here on under best play."""
        rows = self._rows(states)
        values = np.empty(len(rows))
        for part, nodes in self._nodes_in_parts(rows):
            values[part] = reported(self._values.array[nodes])
        return values if isinstance(states, View) else float(values[0])

    def best_action(self, states: States) -> Any:
        """The action worth most. Ties go to the fewest expected steps, then the lowest number."""
        rows = self._rows(states)
        actions = np.empty(len(rows), np.int64)
        for part, nodes in self._nodes_in_parts(rows):
            actions[part] = self._actions.array[nodes]
        return actions if isinstance(states, View) else int(actions[0])

    def action_values(self, states: States) -> Array:
        """The expected return of each action followed by best play; -inf if it is illegal."""
        rows = self._rows(states)
        values = self._add_action_values(rows, np.where(View(self.rules, rows).masks, 0.0, -np.inf))
        return values if isinstance(states, View) else values[0]

    def regrets(self, view: View, actions: Array) -> Array:
        """What taking each row's action gives up against best play. A game's regrets add up, on
        average, to its policy's gap to the optimum."""
        chosen = np.zeros(view.masks.shape)
        chosen[np.arange(len(view)), actions] = 1
        values = self._add_action_values(self._rows(view), np.zeros(chosen.shape), chosen)
        regrets: Array = self.value(view) - values.sum(axis=1)
        return regrets

    def _add_action_values(self, rows: Array, values: Array, policy: Array | None = None) -> Array:
        for listed in enumerate_outcomes(self.rules, rows, policy):
            sources, targets, labels = edges_of(self._packer, listed)
            for part, nodes in self._keys_in_parts(targets):
                returns = labels["reward"][part] + self._values.array[nodes]
                places = sources[part], labels["action"][part]
                np.add.at(values, places, labels["chance"][part] * returns)
        return reported(values)

    def _rows(self, states: States) -> Array:
        if not isinstance(states, View):
            return states_of(self.rules, [states])
        if states.rules != self.rules:
            raise ValueError("the view is of other rules than those that were solved")
        return states.states

    def _nodes_in_parts(self, states: Array) -> Iterator[tuple[slice, Array]]:
        keys = self._packer.pack(states)
        keys[self.rules.turns(states) == OVER] = 0
        return self._keys_in_parts(keys)

    def _keys_in_parts(self, keys: Array) -> Iterator[tuple[slice, Array]]:
        """Node numbers, which hold until the next part. States not yet known are solved first."""
        for first in range(0, len(keys), _QUESTIONS_AT_ONCE):
            part, table = slice(first, first + _QUESTIONS_AT_ONCE), self._current_table()
            nodes = table.number(keys[part])
            if len(table) > self._values.count:
                self._solve_new_nodes(table)
            yield part, nodes

    def _current_table(self) -> KeyTable:
        known, table = self._known, self._table
        # The lengths differ after a question that was interrupted or too large.
        if table is None or not (
            len(table) == self._actions.count <= len(known.keys) + _MOST_EXTRA_STATES
        ):
            table = self._table = new_table(self._packer)
            table.number(known.keys)
            for column, rows in zip(
                (self._values, self._steps, self._actions), known[1:], strict=True
            ):
                column.count = END
                column.extend(np.concatenate([[0], rows]))
        return table

    def _solve_new_nodes(self, table: KeyTable) -> None:
        budget = Budget(self.rules, max(DEFAULT_MAX_STATES, self.states))
        graph = explore(table, self._values.count, every_move(self._packer), budget)
        for column in (self._values, self._steps):
            column.extend(np.zeros(graph.size))
        node_values = NodeValues(self._values.array, self._steps.array)
        self._actions.extend(optimise(graph, find_components(graph), node_values)[0])
