"""How often a policy is expected to visit each node."""

import numpy as np

from udom_env.compile.jit import kernel
from udom_env.compile.records import Array
from udom_env.solver.components import OUTSIDE, Components, place_within
from udom_env.solver.elimination import Workspace, factor, workspace
from udom_env.solver.graph import Graph


def expected_visits(graph: Graph, components: Components, start: int) -> Array:
    """By node number, in a graph with one choice a node."""
    visits = np.zeros(graph.first + graph.size)
    visits[start] = 1
    left, entries_per_row = len(components.bounds) - 1, 8
    while left:
        left = _flow(graph, components, workspace(components, entries_per_row), visits, left)
        entries_per_row *= 4
    return visits


@kernel
def _flow(graph: Graph, components: Components, work: Workspace, visits: Array, left: int) -> int:
    """Turn what flows into each component into visits. Returns how many are left to do."""
    rows, entries = work.rows, work.entries
    for component in range(left - 1, -1, -1):
        low, high = components.bounds[component], components.bounds[component + 1]
        for index in range(high - low):
            node = components.order[low + index]
            rows[index].pick, rows[index].value = graph.starts[node], visits[graph.first + node]
        if not factor(graph, components, low, high, work):
            return component + 1
        for index in range(high - low):
            for later in range(rows[index].middle, rows[index].stop):
                rows[entries[later].column].value += rows[index].value * entries[later].weight
        for index in range(high - low - 1, -1, -1):
            row, node = rows[index], components.order[low + index]
            count = visits[graph.first + node] = row.value / row.pivot
            for earlier in range(row.start, row.middle):
                rows[entries[earlier].column].value += count * entries[earlier].weight
            for edge in range(graph.starts[node], graph.starts[node + 1]):
                target = graph.targets[edge]
                if place_within(graph, components, low, target) == OUTSIDE:
                    visits[target] += count * graph.labels[graph.label_of[edge]].chance
    return 0
