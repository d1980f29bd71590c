"""What each of a node's choices is worth, and which is best."""

from typing import NamedTuple

import numpy as np

from udom_env.compile.jit import rule
from udom_env.compile.records import Array
from udom_env.solver.graph import Graph

TIE = 1e-12  # two values this close, relative to what they were summed from, are equal
# Gains too small to see add up over a game, and past this many steps they can matter.
SURE_STEPS = 1e7
# A loop that pays for ever gets this finite value, so that best play heads for it.
FOR_EVER = 1e280
_UNBOUNDED = 1e140
_ROUNDING = 1e-11  # as a share of a value, or of 1 if that is more


class NodeValues(NamedTuple):
    """By node number: the expected return, and the expected number of steps left."""

    values: Array
    steps: Array


def zero_values(graph: Graph) -> NodeValues:
    return NodeValues(*np.zeros((2, graph.first + graph.size)))


def reported(values: Array) -> Array:
    """With infinity in place of what stands for it."""
    return np.where(np.abs(values) > _UNBOUNDED, np.copysign(np.inf, values), values)


@rule
def is_unbounded(value: float) -> bool:
    return abs(value) > _UNBOUNDED


@rule
def action_of(graph: Graph, edge: int) -> int:
    action: int = graph.labels[graph.label_of[edge]].action
    return action


@rule
def choice_end(graph: Graph, node: int, edge: int) -> int:
    """The edge after the last of the choice that starts at this edge."""
    action, stop = action_of(graph, edge), graph.starts[node + 1]
    while edge < stop and action_of(graph, edge) == action:
        edge += 1
    return edge


@rule
def appraise(
    graph: Graph, node_values: NodeValues, node: int, edge: int
) -> tuple[int, float, float, float]:
    """Of the choice that starts at this edge: its end, value, the size of its terms, and steps."""
    action, stop = action_of(graph, edge), graph.starts[node + 1]
    value, size, steps = 0.0, 0.0, 1.0 * (action >= 0)
    while edge < stop and action_of(graph, edge) == action:
        label, target = graph.labels[graph.label_of[edge]], graph.targets[edge]
        value += label.chance * (label.reward + node_values.values[target])
        size += label.chance * (abs(label.reward) + abs(node_values.values[target]))
        steps += label.chance * node_values.steps[target]
        edge += 1
    return edge, value, size, steps


@rule
def is_better(value: float, steps: float, best: float, best_steps: float, margin: float) -> bool:
    """More value wins; on a tie, fewer steps; on a tie again, the choice that came first."""
    return (value > best + margin) | ((value >= best - margin) & (steps < best_steps * (1 - TIE)))


@rule
def best_choice(graph: Graph, node_values: NodeValues, node: int) -> tuple[int, float, float]:
    """The best choice's first edge, value and steps."""
    edge = pick = graph.starts[node]
    best, best_size, best_steps = -np.inf, 0.0, np.inf
    while edge < graph.starts[node + 1]:
        end, value, size, steps = appraise(graph, node_values, node, edge)
        if is_better(value, steps, best, best_steps, TIE * max(size, best_size)):
            pick, best_size, best_steps = edge, size, steps
        edge, best = end, max(best, value)
    return pick, best, best_steps


def shortfalls(values: Array) -> Array:
    """How far each action value is below the best in its row. Ties but for rounding are 0."""
    best = values.max(axis=-1, keepdims=True)
    return np.where(best - values > _ROUNDING * np.maximum(np.abs(best), 1), best - values, 0.0)
