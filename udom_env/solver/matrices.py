"""A solved game as the matrices of a textbook MDP, for other solvers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from udom_env.compile.records import Array
from udom_env.core.game import PLAYER
from udom_env.core.ruleset import Ruleset
from udom_env.errors import TooLargeError, UdomError
from udom_env.runtime.view import View
from udom_env.solver.budget import Budget
from udom_env.solver.graph import (
    END,
    START,
    Edges,
    Expander,
    Graph,
    every_move,
    explore,
    start_table,
)
from udom_env.solver.keys import Packer
from udom_env.solver.solving import solve

MAX_ENTRIES = 50_000_000  # of outcomes listed, of transitions, and of each table
_ROWS_AT_ONCE = 65_536


class Matrices(NamedTuple):
    """One row a state in which the player decides, after the row of END, which leads to itself.

    An illegal action pays -inf and leads to END, so that every row of `transitions` sums to 1.
    """

    transitions: sparse.csr_array  # from the row `state * actions + action` to the next state
    rewards: Array  # expected, by state and action
    legal: Array
    observations: Array
    values: Array  # from `solve`, which does not read these matrices
    policy: Array


class _ExportBudget(Budget):
    def _refusal(self, cause: str) -> TooLargeError:
        return TooLargeError(
            f"{self._name} is too large to export: {cause} is {self._max_states:,}. Raise "
            "--max-states, or make the game smaller"
        )


def matrices_of(rules: Ruleset, max_states: int) -> Matrices:
    """`max_states` also counts the states between two rolls of one step, which are then merged."""
    packer, size = Packer(rules), rules.size
    if size.endless:
        raise TooLargeError(f"{rules.name} has endless states: {size.endless}")
    table = start_table(packer)
    graph = explore(table, START, _counted_moves(packer), _ExportBudget(rules, max_states))
    parts = np.array_split(table.keys[START:], 1 + graph.size // _ROWS_AT_ONCE)
    decides = np.concatenate([[0], *(rules.turns(packer.unpack(it)) & PLAYER for it in parts)]) > 0
    _check_entries(rules, decides.sum() * max(len(rules.action_names), len(rules.feature_names)))
    solution = solve(rules, max_states=max_states)
    if solution.loop:
        raise UdomError(f"{rules.name} is unbounded: a loop pays for ever, so it has no values")
    view = View(rules, packer.unpack(table.keys[decides]))
    legal = _after(np.arange(view.masks.shape[1]) == 0, view.masks == 1)
    return Matrices(
        *_whole_steps(rules, graph, decides, legal),
        legal,
        _after(np.zeros(len(rules.feature_names), np.float32), view.observations),
        _after(0.0, solution.value(view)),
        _after(0, solution.best_action(view)),
    )


def _counted_moves(packer: Packer) -> Expander:
    """Stops a listing that could not be exported, long before it ends."""
    outcomes = 0

    def expand(keys: Array) -> Iterator[Edges]:
        nonlocal outcomes
        for edges in every_move(packer)(keys):
            outcomes += len(edges.sources)
            _check_entries(packer.rules, outcomes)
            yield edges

    return expand


def _after(at_the_end: Array | float, rows: Array) -> Array:
    return np.concatenate([np.asarray(at_the_end)[None], rows])


def _whole_steps(
    rules: Ruleset, graph: Graph, decides: Array, legal: Array
) -> tuple[sparse.csr_array, Array]:
    """Follow each action through the dice's moves, until the player decides again."""
    nodes, actions = len(decides), legal.shape[1]
    sources = np.repeat(np.arange(START, nodes, dtype=np.int32), np.diff(graph.starts))
    chances, acts = graph.labels["chance"][graph.label_of], decides[sources]
    pay = chances * graph.labels["reward"][graph.label_of]
    choices = np.cumsum(decides)[sources[acts]] * actions
    choices += graph.labels["action"][graph.label_of[acts]]
    first = sparse.csr_array((chances[acts], (choices, graph.targets[acts])), (legal.size, nodes))
    rolls = sparse.csr_array((chances[~acts], (sources[~acts], graph.targets[~acts])), (nodes,) * 2)
    rewards = np.bincount(choices, pay[acts], legal.size)
    roll_rewards = np.bincount(sources[~acts], pay[~acts], nodes)

    kept, blocks, entries = np.r_[END, np.flatnonzero(decides)], [], 0
    for row in range(0, legal.size, _ROWS_AT_ONCE):
        under_way = first[row : row + _ROWS_AT_ONCE]
        arrived = under_way[:, kept]
        while under_way.nnz:
            rewards[row : row + _ROWS_AT_ONCE] += under_way @ roll_rewards
            under_way = under_way @ rolls
            arrived = arrived + under_way[:, kept]
            _check_entries(rules, entries + arrived.nnz)
        blocks.append(arrived)
        entries += arrived.nnz

    ending = np.r_[0, np.flatnonzero(~legal)]
    ends = sparse.csr_array(
        (np.ones(len(ending)), (ending, np.full(len(ending), END))), (legal.size, len(kept))
    )
    transitions = sparse.csr_array(sparse.vstack(blocks, format="csr") + ends)
    transitions.sort_indices()
    return transitions, np.where(legal, rewards.reshape(legal.shape), -np.inf)


def _check_entries(rules: Ruleset, entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise TooLargeError(
            f"{rules.name} is too large to export: a matrix would have over {MAX_ENTRIES:,} entries"
        )
