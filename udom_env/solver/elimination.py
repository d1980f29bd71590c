"""Exact linear algebra for one component under one policy.

Gaussian elimination in postorder, where a row only ever holds the loops that pass through it. As
in the Grassmann-Taksar-Heyman method, a pivot is the sum of the chances of moving on, rather than
one less the chance of coming back. Nothing is subtracted, so a loop left once in a million turns
loses no digits, and a loop that is never left has a pivot of exactly zero.
"""

from typing import Any, NamedTuple

import numpy as np

from udom_env.compile.jit import rule
from udom_env.compile.records import F64, I64, Array, Record, Vec
from udom_env.solver.budget import check_free_memory
from udom_env.solver.choices import choice_end
from udom_env.solver.components import OUTSIDE, Components, place_within
from udom_env.solver.graph import Graph


class Row(Record):
    """One node of the component."""

    pick: I64  # the first edge of the policy's choice
    earlier_pick: I64
    # Entries for earlier rows come first, then those for later rows.
    start: I64
    middle: I64
    stop: I64
    pivot: F64
    leak: F64  # the chance of leaving the component before reaching a later row
    pending: F64  # this column's weight in the row being built
    value: F64
    size: F64
    steps: F64


class Entry(Record):
    column: I64
    weight: F64


class Workspace(NamedTuple):
    rows: Vec[Row]
    entries: Vec[Entry]
    heap: Array


def workspace(components: Components, entries_per_row: int) -> Workspace:
    size = int(np.diff(components.bounds).max(initial=1))
    check_free_memory(size * (Row.dtype.itemsize + entries_per_row * Entry.dtype.itemsize))
    rows: Any = np.zeros(size, Row.dtype)
    entries: Any = np.empty(size * entries_per_row, Entry.dtype)
    return Workspace(rows, entries, np.empty(size, np.int32))


@rule
def factor(graph: Graph, components: Components, low: int, high: int, work: Workspace) -> bool:
    """Eliminate the component under its rows' picks. False if the entries run out."""
    used = 0
    for index in range(high - low):
        row, node = work.rows[index], components.order[low + index]
        leak, onward, waiting = 0.0, 0.0, 0
        for edge in range(row.pick, choice_end(graph, node, row.pick)):
            chance = graph.labels[graph.label_of[edge]].chance
            column = place_within(graph, components, low, graph.targets[edge])
            if column == OUTSIDE:
                leak += chance
            else:
                waiting = _add(work, waiting, column, chance)
        row.start = row.middle = used
        while waiting:
            column, waiting = _take_lowest(work.heap, waiting), waiting - 1
            other = work.rows[column]
            weight, other.pending = other.pending, 0.0
            if column == index:
                continue
            if used == len(work.entries):
                return False
            work.entries[used].column, work.entries[used].weight = column, weight
            used += 1
            if column > index:
                onward += weight
                continue
            row.middle = used
            leak += weight * other.leak
            for later in range(other.middle, other.stop):
                entry = work.entries[later]
                waiting = _add(work, waiting, entry.column, weight * entry.weight)
        row.stop, row.pivot = used, leak + onward
        row.leak = leak / row.pivot if row.pivot else 1.0
        for later in range(row.middle, row.stop):
            work.entries[later].weight /= row.pivot
    return True


@rule
def _add(work: Workspace, waiting: int, column: int, weight: float) -> int:
    if work.rows[column].pending == 0 and weight > 0:
        spot = waiting
        while spot and work.heap[(spot - 1) >> 1] > column:
            work.heap[spot] = work.heap[(spot - 1) >> 1]
            spot = (spot - 1) >> 1
        work.heap[spot] = column
        waiting += 1
    work.rows[column].pending += weight
    return waiting


@rule
def _take_lowest(heap: Array, count: int) -> int:
    lowest: int = heap[0]
    moved, spot, child = heap[count - 1], 0, 1
    while child < count - 1:
        child += child + 1 < count - 1 and heap[child + 1] < heap[child]
        if heap[child] >= moved:
            break
        heap[spot], spot, child = heap[child], child, 2 * child + 1
    heap[spot] = moved
    return lowest
