"""Strongly connected components, so that each is solved after all that it leads to."""

from typing import NamedTuple

import numpy as np

from udom_env.compile.jit import kernel, rule
from udom_env.compile.records import I32, I64, Array, Record, Vec
from udom_env.solver.graph import Graph

_FINISHED = 2**31 - 1
OUTSIDE = -1


class Components(NamedTuple):
    """Nodes are counted from the graph's first. Within a component they are in postorder."""

    order: Array
    bounds: Array  # component c is order[bounds[c]:bounds[c + 1]]
    place: Array  # of each node in `order`


class Visit(Record):
    edge: I64
    node: I32
    number: I32
    waiting: I32  # how many nodes awaited a component when the visit began


def find_components(graph: Graph) -> Components:
    order, lowest, waiting = (np.zeros(graph.size, np.int32) for _ in range(3))
    bounds, path = np.zeros(graph.size + 1, np.int32), np.empty(graph.size, Visit.dtype)
    count = _tarjan(graph, lowest, waiting, path, order, bounds)
    place = lowest
    place[order] = np.arange(graph.size, dtype=np.int32)
    return Components(order, bounds[: count + 1], place)


@rule
def place_within(graph: Graph, components: Components, low: int, target: int) -> int:
    """Where an edge's target lies in its source's component, which starts at `low`, or OUTSIDE."""
    if target < graph.first:
        return OUTSIDE
    place: int = components.place[target - graph.first] - low
    return max(place, OUTSIDE)


@rule
def has_loop(graph: Graph, components: Components, low: int, high: int) -> bool:
    node = components.order[low]
    loops = high - low > 1
    for edge in range(graph.starts[node], graph.starts[node + 1]):
        loops |= graph.targets[edge] == graph.first + node
    return loops


@kernel
def _tarjan(
    graph: Graph, lowest: Array, waiting: Array, path: Vec[Visit], order: Array, bounds: Array
) -> int:
    numbered = placed = count = waiting_count = 0
    for root in range(len(order)):
        depth, entering = -1, -1 if lowest[root] else root
        while entering >= 0 or depth >= 0:
            if entering >= 0:
                depth, numbered = depth + 1, numbered + 1
                visit = path[depth]
                visit.node, visit.edge, visit.waiting = (
                    entering,
                    graph.starts[entering],
                    waiting_count,
                )
                visit.number = lowest[entering] = numbered
                entering = -1
            visit = path[depth]
            node = visit.node
            while visit.edge < graph.starts[node + 1]:
                target = graph.targets[visit.edge] - graph.first
                if target >= 0:
                    if lowest[target] == 0:
                        entering = target  # and this edge is looked at again afterwards
                        break
                    lowest[node] = min(lowest[node], lowest[target])
                visit.edge += 1
            if entering >= 0:
                continue
            waiting[waiting_count] = node
            waiting_count, depth = waiting_count + 1, depth - 1
            if lowest[node] == visit.number:
                for index in range(visit.waiting, waiting_count):
                    order[placed] = waiting[index]
                    lowest[waiting[index]] = _FINISHED
                    placed += 1
                waiting_count, count = visit.waiting, count + 1
                bounds[count] = placed
    return count
