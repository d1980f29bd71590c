"""Backing values through one scene for many sets of exit values at once, one in each SIMD lane."""

from typing import Annotated, Any

import numpy as np

from udom_env.compile.intrinsics import blank, copy
from udom_env.compile.jit import kernel, rule
from udom_env.compile.records import F64, Array, Record, Vec
from udom_env.solver.choices import TIE, NodeValues, action_of, is_better
from udom_env.solver.components import Components, has_loop
from udom_env.solver.graph import Graph

LANES = 32
_SETTLED = TIE / 10  # a relative change this small ends the sweeps
_MOST_SWEEPS = 2_000


class Lanes(Record):
    values: Annotated[Vec[F64], LANES]
    steps: Annotated[Vec[F64], LANES]


@kernel
def back_up(
    graph: Graph,
    components: Components,
    alone: NodeValues,
    exits: Array,
    entries: Array,
    exit_values: Any,
    entry_values: Any,
    nodes: Vec[Lanes],
) -> bool:
    """From `exit_values[row, exit]` to `entry_values[row, entry]`, each a pair of value and steps.

    `alone` is the scene's worth when every exit is worth nothing. Adding the worst exit to it gives
    a lower bound from which loops are iterated. False if one does not settle.
    """
    worst = blank(Lanes)
    for first in range(0, len(exit_values), LANES):
        for lane in range(LANES):
            row, worst.values[lane] = min(first + lane, len(exit_values) - 1), 0.0
            for index in range(len(exits)):
                value = nodes[exits[index]].values[lane] = exit_values[row, index, 0]
                nodes[exits[index]].steps[lane] = exit_values[row, index, 1]
                worst.values[lane] = min(worst.values[lane], value)
        for component in range(len(components.bounds) - 1):
            low, high = components.bounds[component], components.bounds[component + 1]
            looping = has_loop(graph, components, low, high)
            for place in range(low, high if looping else low):
                number = graph.first + components.order[place]
                for lane in range(LANES):
                    nodes[number].values[lane] = alone.values[number] + worst.values[lane]
                    nodes[number].steps[lane] = alone.steps[number]
            for sweep in range(_MOST_SWEEPS + 1):
                if sweep == _MOST_SWEEPS:
                    return False
                moved = False
                for place in range(low, high):
                    moved |= _update(graph, nodes, components.order[place])
                if not (looping and moved):
                    break
        for lane in range(min(LANES, len(exit_values) - first)):
            for index in range(len(entries)):
                entry_values[first + lane, index, 0] = nodes[entries[index]].values[lane]
                entry_values[first + lane, index, 1] = nodes[entries[index]].steps[lane]
    return True


@rule
def _update(graph: Graph, nodes: Vec[Lanes], node: int) -> bool:
    """Give a node the worth of its best choice in each lane. Returns whether that moved it."""
    edge, stop = graph.starts[node], graph.starts[node + 1]
    if edge == stop:
        return False
    best, choice, own = blank(Lanes), blank(Lanes), nodes[graph.first + node]
    for lane in range(LANES):
        best.values[lane], best.steps[lane] = -1e300, np.inf
    while edge < stop:
        action = action_of(graph, edge)
        for lane in range(LANES):
            choice.values[lane], choice.steps[lane] = 0.0, action >= 0
        while edge < stop and action_of(graph, edge) == action:
            label, target = graph.labels[graph.label_of[edge]], nodes[graph.targets[edge]]
            chance, reward = label.chance, label.reward
            for lane in range(LANES):
                choice.values[lane] += chance * (reward + target.values[lane])
                choice.steps[lane] += chance * target.steps[lane]
            edge += 1
        for lane in range(LANES):
            value, steps = choice.values[lane], choice.steps[lane]
            wins = is_better(value, steps, best.values[lane], best.steps[lane], TIE * abs(value))
            best.steps[lane] = steps if wins else best.steps[lane]
            best.values[lane] = value if value > best.values[lane] else best.values[lane]
    moves = 0
    for lane in range(LANES):
        value, steps = best.values[lane], best.steps[lane]
        moves += abs(value - own.values[lane]) > _SETTLED * abs(value)
        moves += abs(steps - own.steps[lane]) > _SETTLED * steps
    copy(own, best)
    return moves > 0
