"""The flat solver, which lists every state. It handles any loop, and checks the fast solver."""

import numpy as np

from udom_env.compile.records import Array
from udom_env.core.game import DEFAULT_MAX_STATES, OVER, PLAYER
from udom_env.runtime.view import Ban
from udom_env.solver.budget import Budget
from udom_env.solver.choices import SURE_STEPS, NodeValues, zero_values
from udom_env.solver.components import find_components
from udom_env.solver.graph import END, START, every_move, explore, new_table, start_table
from udom_env.solver.iteration import optimise
from udom_env.solver.keys import Packer
from udom_env.solver.known import Solved, SolvedStates
from udom_env.solver.loops import best_loop, hidden_loop
from udom_env.solver.table import Growing, KeyTable

_MOST_EXTRA_STATES = 12_000_000  # found for questions; past this they are forgotten


def solve_flat(packer: Packer, budget: Budget, ban: Ban | None = None) -> Solved:
    table = start_table(packer)
    graph = explore(table, START, every_move(packer, ban), budget)
    components, node_values = find_components(graph), zero_values(graph)
    play = optimise(graph, components, node_values)
    if play.gain:
        play = best_loop(graph, components, play)
    elif node_values.steps.max() > SURE_STEPS:
        play = hidden_loop(graph, node_values) or play
    values, steps = node_values
    known = SolvedStates(table.keys[START:], values[START:], steps[START:], play.actions)
    if play.gain:
        return Solved(
            known, graph.size, packer.merges, gain=play.gain, loop_row=play.node - graph.first
        )
    # The states inside scenes are quickly found again from the rest.
    parts = np.array_split(known.keys, 1 + graph.size // 100_000)
    turns = np.concatenate([packer.rules.turns(packer.unpack(keys)) for keys in parts])
    turns[0] = PLAYER
    known = SolvedStates(*(column[turns == PLAYER] for column in known))
    return Solved(known, graph.size, packer.merges)


class FlatValues:
    """The worth of any states, and their best actions. What is not yet known is solved first."""

    def __init__(
        self, packer: Packer, known: SolvedStates, most_states: int, ban: Ban | None = None
    ) -> None:
        self._ban = ban
        self._packer, self._known, self._most_states = packer, known, most_states
        self._table: KeyTable | None = None
        self._columns = Growing(np.float64), Growing(np.float64), Growing(np.int16)

    def worth(self, states: Array, thorough: bool = True) -> tuple[Array, Array]:
        """The expected return, and the expected steps. All that is found is always kept."""
        nodes = self._nodes(states)
        return self._columns[0].array[nodes], self._columns[1].array[nodes]

    def best_actions(self, states: Array) -> Array:
        nodes = self._nodes(states)
        actions: Array = self._columns[2].array[nodes]
        return actions

    def _nodes(self, states: Array) -> Array:
        table, keys = self._current_table(), self._packer.pack(states)
        keys[self._packer.rules.turns(states) == OVER] = 0
        first, nodes = len(table), table.number(keys)
        if len(table) > first:
            self._table = None  # in case this is interrupted
            budget = Budget(self._packer.rules, max(DEFAULT_MAX_STATES, self._most_states))
            graph = explore(table, first, every_move(self._packer, self._ban), budget)
            values, steps, actions = self._columns
            for column in (values, steps):
                column.extend(np.zeros(graph.size))
            node_values = NodeValues(values.array, steps.array)
            actions.extend(optimise(graph, find_components(graph), node_values).actions)
            self._table = table
        return nodes

    def _current_table(self) -> KeyTable:
        if self._table is None or len(self._table) > len(self._known.keys) + _MOST_EXTRA_STATES:
            for column, rows in zip(self._columns, self._known[1:], strict=True):
                column.count = END
                column.extend(np.concatenate([[0], rows]))
            self._table = new_table(self._packer)
            self._table.number(self._known.keys)
        return self._table
