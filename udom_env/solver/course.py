"""A policy's games as they are really played: exactly, but cut off at `max_steps`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from udom_env.engine.batch import start_state
from udom_env.engine.game import DEFAULT_MAX_STATES
from udom_env.engine.jit import kernel
from udom_env.engine.records import Array
from udom_env.engine.view import View
from udom_env.ruleset import Ruleset
from udom_env.solver.budget import Budget
from udom_env.solver.choices import action_of
from udom_env.solver.graph import END, Edges, Graph, edges_of, explore, new_table
from udom_env.solver.keys import Packer
from udom_env.solver.outcomes import list_outcomes
from udom_env.solver.policy import CheckedPolicy, Policy

_START = END + 1
_NODES_AT_ONCE = 16_384
_NEGLIGIBLE = 1e-200  # a chance; dropping it ends loops of the dice


class Decisions(NamedTuple):
    """Some states in which the player moves. Arrays have a row a state and a column an action."""

    view: View
    taken: Array  # how many times in a game
    cut_off: Array  # the chance that time runs out here, with this action next


class Course:
    """Unlike a `Chain`, it has finite answers for a policy that stalls or loops."""

    def __init__(
        self, rules: Ruleset, policy: Policy, max_states: int = DEFAULT_MAX_STATES
    ) -> None:
        self.rules, self._packer = rules, Packer(rules)
        checked = CheckedPolicy(rules, policy)

        def expand(keys: Array) -> Iterator[Edges]:
            states = self._packer.unpack(keys)
            for listed in list_outcomes(rules, states, checked.chances(states)):
                yield edges_of(self._packer, listed)

        table = new_table(self._packer)
        table.number(self._packer.pack(start_state(rules)))
        self._graph = explore(table, _START, expand, Budget(rules, max_states))
        self._keys = table.keys
        self._visits, self._left, spare = np.zeros((3, len(table)))
        queues = np.zeros((2, len(table)), np.int32)
        self.value: float = _play_out(
            self._graph, rules.max_steps, self._visits, self._left, spare, *queues
        )
        self.cut_off = float(self._left.sum())  # the chance of it

    def decisions(self) -> Iterator[Decisions]:
        graph, choices = self._graph, len(self.rules.action_names)
        for first in range(0, graph.size, _NODES_AT_ONCE):
            starts = graph.starts[first : first + _NODES_AT_ONCE + 1]
            labels = graph.labels[graph.label_of[starts[0] : starts[-1]]]
            rows = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
            own = labels["action"] >= 0
            places = rows[own] * choices + labels["action"][own]
            chances = np.bincount(places, labels["chance"][own], (len(starts) - 1) * choices)
            chances = chances.reshape(-1, choices)
            if len(rows := np.flatnonzero(chances.any(axis=1))):
                nodes = graph.first + first + rows
                yield Decisions(
                    View(self.rules, self._packer.unpack(self._keys[nodes])),
                    self._visits[nodes, None] * chances[rows],
                    self._left[nodes, None] * chances[rows],
                )


@kernel
def _play_out(
    graph: Graph,
    max_steps: int,
    visits: Array,
    waiting: Array,
    moving: Array,
    waiters: Array,
    movers: Array,
) -> float:
    """Carry the chance of being at each node forward, a step at a time. Returns the mean return.

    `waiting` has the chances at the player's nodes, which `waiters` lists. `moving` has those that
    are still to move within this step, and `movers` is a ring of their nodes.
    """
    value, count, ring = 0.0, 1, len(movers)
    waiters[0], waiting[_START] = _START, 1.0
    for _ in range(max_steps):
        for index in range(count):
            node = movers[index] = waiters[index]
            moving[node], waiting[node] = waiting[node], 0.0
        head, tail, count = 0, count, 0
        while head < tail:
            node = movers[head % ring]
            chance, moving[node] = moving[node], 0.0
            visits[node] += chance
            head += 1
            row = node - graph.first
            for edge in range(graph.starts[row], graph.starts[row + 1]):
                label, target = graph.labels[graph.label_of[edge]], graph.targets[edge]
                share = chance * label.chance
                value += share * label.reward
                if target == END or share < _NEGLIGIBLE:
                    continue
                if action_of(graph, graph.starts[target - graph.first]) >= 0:
                    if waiting[target] == 0:
                        waiters[count] = target
                        count += 1
                    waiting[target] += share
                else:
                    if moving[target] == 0:
                        movers[tail % ring] = target
                        tail += 1
                    moving[target] += share
        if count == 0:
            break
    return value
