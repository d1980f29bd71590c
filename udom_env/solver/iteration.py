"""Policy iteration, one component at a time.

It starts from a policy that leaves the component and switches only for a strict gain. A policy
found that way stays in a loop for ever only if the loop pays, so stalling never looks better than a
bad ending, and an unbounded game shows itself.
"""

from typing import NamedTuple

import numpy as np

from udom_env.compile.jit import kernel, rule
from udom_env.compile.records import F64, I64, Array, Record
from udom_env.solver.choices import (
    FOR_EVER,
    TIE,
    NodeValues,
    action_of,
    appraise,
    best_choice,
    choice_end,
    is_unbounded,
)
from udom_env.solver.components import OUTSIDE, Components, has_loop, place_within
from udom_env.solver.elimination import Workspace, factor, workspace
from udom_env.solver.graph import Graph

_GAIN = TIE / 10  # the least relative gain for which to switch
_PATIENT_ROUNDS = 1_000
_UNPICKED = -1


class PayingLoop(Record):
    node: I64
    gain: F64  # a step; 0 until one is found


class Problem(NamedTuple):
    graph: Graph
    components: Components
    node_values: NodeValues
    work: Workspace
    loop: PayingLoop


class BestPlay(NamedTuple):
    actions: Array  # by node, from the graph's first
    node: int  # one on the best loop found that pays for ever
    gain: float  # that loop's, a step; 0 if there is none


def optimise(graph: Graph, components: Components, node_values: NodeValues) -> BestPlay:
    """Fill in the values of the graph's nodes under best play."""
    actions, loops = np.zeros(graph.size, np.int16), np.zeros(1, PayingLoop.dtype)
    done, entries_per_row = 0, 8
    while done < len(components.bounds) - 1:
        work = workspace(components, entries_per_row)
        done = _optimise(graph, components, node_values, work, loops, actions, done)
        entries_per_row *= 4
    return BestPlay(actions, *loops.item())


@kernel
def _optimise(
    graph: Graph,
    components: Components,
    node_values: NodeValues,
    work: Workspace,
    loops: Array,
    actions: Array,
    first: int,
) -> int:
    """Returns the component for which the workspace was too small, or else their number."""
    problem = Problem(graph, components, node_values, work, loops[0])
    for component in range(first, len(components.bounds) - 1):
        low, high = components.bounds[component], components.bounds[component + 1]
        looping = has_loop(graph, components, low, high)
        if looping and not _iterate(problem, low, high):
            return component
        for index in range(high - low):
            node = components.order[low + index]
            if graph.starts[node] == graph.starts[node + 1]:
                continue  # a leaf keeps the worth that it was given
            pick, value, steps = best_choice(graph, node_values, node)
            if not looping:
                node_values.values[graph.first + node], node_values.steps[graph.first + node] = (
                    value,
                    steps,
                )
            elif node_values.steps[graph.first + node] == np.inf:
                pick = work.rows[index].pick  # steps cannot break ties on the way to a loop
            actions[node] = action_of(graph, pick)
    return len(components.bounds) - 1


@rule
def _iterate(problem: Problem, low: int, high: int) -> bool:
    """First raise the values as far as they go, then cut the steps among the choices that tie."""
    rows, slack, rounds = problem.work.rows, 0.0, 0
    _pick_a_way_out(problem, low, high)
    for_value = True
    while True:
        if not factor(problem.graph, problem.components, low, high, problem.work):
            return False
        stalls, largest = _evaluate(problem, low, high, for_value)
        if rounds and (stalls or rounds > _PATIENT_ROUNDS):
            slack = max(10 * slack, _GAIN * largest)  # rounding passed for a gain: ask for more
        if rounds and stalls:
            for index in range(high - low):
                rows[index].pick = rows[index].earlier_pick
            rounds = 0
            continue
        rounds += 1
        while not _improve(problem, low, high, for_value, slack):
            if not for_value or is_unbounded(rows[0].value):
                return True
            for_value = False


@rule
def _pick_a_way_out(problem: Problem, low: int, high: int) -> None:
    """A policy under which every node that can leave the component does, sooner or later."""
    graph, components, rows = problem.graph, problem.components, problem.work.rows
    for index in range(high - low):
        rows[index].pick = _UNPICKED
    progress = True
    while progress:
        progress = False
        for index in range(high - low):
            node = components.order[low + index]
            choice = graph.starts[node]
            for edge in range(choice, graph.starts[node + 1]):
                if rows[index].pick != _UNPICKED:
                    break
                if action_of(graph, edge) != action_of(graph, choice):
                    choice = edge
                column = place_within(graph, components, low, graph.targets[edge])
                if column == OUTSIDE or rows[column].pick != _UNPICKED:
                    rows[index].pick, progress = choice, True
    for index in range(high - low):
        if rows[index].pick == _UNPICKED:
            rows[index].pick = graph.starts[components.order[low + index]]


@rule
def _evaluate(problem: Problem, low: int, high: int, for_value: bool) -> tuple[bool, float]:
    """Solve for the factored policy's worth.

    Returns whether it stalls in a loop that does not pay, and the size of the largest terms.
    """
    graph, components, node_values = problem.graph, problem.components, problem.node_values
    rows, entries = problem.work.rows, problem.work.entries
    stalls, largest = False, 0.0
    for index in range(high - low):
        row, node = rows[index], components.order[low + index]
        value, size, steps = 0.0, 0.0, 1.0 * (action_of(graph, row.pick) >= 0)
        for edge in range(row.pick, choice_end(graph, node, row.pick)):
            label, target = graph.labels[graph.label_of[edge]], graph.targets[edge]
            value += label.chance * label.reward
            size += label.chance * abs(label.reward)
            if place_within(graph, components, low, target) == OUTSIDE:
                value += label.chance * node_values.values[target]
                size += label.chance * abs(node_values.values[target])
                steps += label.chance * node_values.steps[target]
        for earlier in range(row.start, row.middle):
            weight, other = entries[earlier].weight, rows[entries[earlier].column]
            value += weight * other.value
            size += weight * other.size
            steps += weight * other.steps
        if row.pivot:
            row.value, row.size, row.steps = value / row.pivot, size / row.pivot, steps / row.pivot
            largest = max(largest, row.size)
            continue
        # The policy never leaves: the sums are those of one turn of the loop.
        row.value = 0.0 if abs(value) <= TIE * size else np.sign(value) * FOR_EVER
        row.size, row.steps = size, np.inf
        stalls, largest = stalls or row.value <= 0, max(largest, size)
        if row.value > 0 and value / steps > problem.loop.gain:
            problem.loop.node, problem.loop.gain = graph.first + node, value / steps
    for index in range(high - low - 1, -1, -1):
        row, number = rows[index], graph.first + components.order[low + index]
        for later in range(row.middle, row.stop):
            weight, other = entries[later].weight, rows[entries[later].column]
            row.value += weight * other.value
            row.steps += weight * other.steps
        node_values.steps[number] = row.steps
        if for_value:
            node_values.values[number] = row.value
    return stalls, largest


@rule
def _improve(problem: Problem, low: int, high: int, for_value: bool, slack: float) -> bool:
    """One sweep in postorder. Each gain counts at once, so it travels far in one round."""
    graph, node_values = problem.graph, problem.node_values
    switched = False
    for index in range(high - low):
        row, node = problem.work.rows[index], problem.components.order[low + index]
        number, row.earlier_pick = graph.first + node, row.pick
        _, best, best_size, best_steps = appraise(graph, node_values, node, row.pick)
        edge = graph.starts[node]
        while edge < graph.starts[node + 1]:
            end, value, size, steps = appraise(graph, node_values, node, edge)
            if for_value:
                wins = value > best + _GAIN * max(size, best_size) + slack
            else:
                ties = value >= node_values.values[number] - TIE * size
                wins = ties and steps < best_steps * (1 - TIE) - slack
            if wins:
                row.pick, best, best_size, best_steps, switched = edge, value, size, steps, True
            edge = end
        if for_value:
            node_values.values[number] = best
        else:
            node_values.steps[number] = best_steps
    return switched
