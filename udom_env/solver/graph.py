"""A game as a graph, listed breadth first.

A node's edges lie together, grouped by action into *choices*. Node 0 is the end of the game. An
edge's action, chance and reward are shared with many others, so it holds just a label's number.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from udom_env.compile.records import F64, I64, Array, Record, as_words, take
from udom_env.core.game import OVER, PLAYER
from udom_env.runtime.batch import start_state
from udom_env.runtime.view import Ban, View, allowed_actions
from udom_env.solver.budget import Budget
from udom_env.solver.keys import Packer
from udom_env.solver.listing import Listed, enumerate_outcomes
from udom_env.solver.table import Growing, KeyTable

END, START = 0, 1  # node numbers
_NODES_AT_ONCE = 32_768
_BYTES_PER_NODE = 40  # beside its key


class Label(Record):
    chance: F64
    reward: F64
    action: I64  # negative where the dice move, which takes no step


class Graph(NamedTuple):
    """The nodes from `first` on. Earlier ones are only targets: their values are known."""

    first: int
    starts: Array  # node `first + i` has the edges from starts[i] to starts[i + 1]
    targets: Array
    label_of: Array
    labels: Array

    @property
    def size(self) -> int:
        return len(self.starts) - 1


class Edges(NamedTuple):
    sources: Array  # rows of the keys that were expanded, rising
    targets: Array  # keys
    labels: Array


Expander = Callable[[Array], Iterator[Edges]]


def new_table(packer: Packer) -> KeyTable:
    """With only END in it."""
    table = KeyTable(packer.words)
    table.number(np.zeros((1, packer.words), np.int64))
    return table


def start_table(packer: Packer) -> KeyTable:
    """With END, and the game's first state as START."""
    table = new_table(packer)
    table.number(packer.pack(start_state(packer.rules)))
    return table


def label_table() -> KeyTable:
    """For numbering labels, which `labels_in` gives back."""
    return KeyTable(Label.dtype.itemsize // 8)


def labels_in(table: KeyTable) -> Array:
    return table.keys.view(Label.dtype).reshape(-1)


def edges_of(packer: Packer, listed: Listed) -> Edges:
    outcomes, targets = listed.outcomes, packer.pack(listed.afters)
    targets[outcomes["turn"] == OVER] = 0
    labels = np.zeros(len(outcomes), Label.dtype)
    for field in ("chance", "reward", "action"):
        labels[field] = outcomes[field]
    return Edges(outcomes["source"], targets, labels)


def every_move(packer: Packer, ban: Ban | None = None) -> Expander:
    def expand(keys: Array) -> Iterator[Edges]:
        states, allowed = packer.unpack(keys), None
        if ban:
            allowed = np.zeros((len(states), len(packer.rules.action_names)))
            if len(rows := np.flatnonzero(packer.rules.turns(states) & PLAYER)):
                allowed[rows] = allowed_actions(View(packer.rules, take(states, rows)), ban)
        for listed in enumerate_outcomes(packer.rules, states, allowed):
            yield edges_of(packer, listed)

    return expand


def explore(table: KeyTable, first: int, expand: Expander, budget: Budget) -> Graph:
    """List the table's nodes from `first` on, adding those that they lead to."""
    starts, targets, label_of = Growing(np.int64), Growing(np.int32), Growing(np.int32)
    labels = label_table()
    starts.extend(np.zeros(1))
    done = first
    while done < len(table):
        keys = table.keys[done : done + _NODES_AT_ONCE].copy()
        counts, edges_before = np.zeros(len(keys), np.int64), targets.count
        for edges in expand(keys):
            targets.extend(table.number(edges.targets))
            label_of.extend(labels.number(as_words(edges.labels)))
            counts += np.bincount(edges.sources, minlength=len(keys))
            size = table.keys.nbytes + _BYTES_PER_NODE * len(table) + 2 * targets.array.nbytes
            budget.check(len(table) - first, size)
        starts.extend(edges_before + counts.cumsum())
        done += len(keys)
    budget.spent += done - first
    return Graph(first, starts.array, targets.array, label_of.array, labels_in(labels))
