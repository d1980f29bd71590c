"""The fast solver, for games in which no loop runs through a scene.

Nearly all states lie inside scenes, and a scene is the same small problem wherever it is played,
but for what its exits are worth. So the outer graph has one node for a whole scene in one setting,
whose choices are the scene's exits. It is solved layer by layer from the end, with all of a layer's
settings of a scene backed up together.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from udom_env.compile.jit import kernel
from udom_env.compile.records import Array
from udom_env.core.game import IN_SCENE, NO_ACTION
from udom_env.solver.budget import Budget
from udom_env.solver.choices import NodeValues, action_of, appraise, best_choice
from udom_env.solver.components import Components, find_components, has_loop
from udom_env.solver.graph import END, Edges, Graph, edges_of, explore, new_table
from udom_env.solver.keys import Packer
from udom_env.solver.known import SolvedStates
from udom_env.solver.listing import enumerate_outcomes
from udom_env.solver.scenes import NeedsFlatSolver, Scenes
from udom_env.solver.table import Growing

_NOT_A_SCENE = -1
_EXITS_AT_ONCE = 1_000_000


def solve_by_scenes(packer: Packer, start: Array, budget: Budget) -> SolvedStates:
    """The worth of every state outside scenes that the start leads to."""
    scenes = Scenes(packer, budget)
    graph, keys, scene_of = _list_outer_graph(packer, start, scenes, budget)
    layers = np.zeros(graph.size, np.int32)
    if not _find_layers(graph, find_components(graph), layers):
        raise NeedsFlatSolver
    # A scene's node has a slot for its worth at each stake, and any other node has one.
    widths = np.array([*(scene.ceiling for scene in scenes.listed), 1])[scene_of]
    slots = END + 1 + widths.cumsum() - widths
    budget.check(0, 2 * graph.targets.nbytes + 16 * int(slots[-1]))
    _aim_at_slots(graph, slots)
    node_values = NodeValues(*np.zeros((2, slots[-1] + widths[-1])))
    actions = np.zeros(graph.size, np.int16)
    for nodes in _groups(layers.astype(np.int64) * (len(scenes.listed) + 1) + scene_of):
        if scene_of[nodes[0]] == _NOT_A_SCENE:
            _choose(graph, node_values, nodes, slots, actions)
            continue
        scene = scenes.listed[scene_of[nodes[0]]]
        exits = len(scene.exit_keys)
        for part in np.array_split(nodes, 1 + len(nodes) * exits // _EXITS_AT_ONCE):
            exit_values = np.empty((len(part), exits, 2))
            _appraise_exits(graph, node_values, part, exit_values)
            entries = slots[part, None] + np.arange(scene.ceiling)
            node_values.values[entries], node_values.steps[entries] = np.moveaxis(
                scene.entry_values(exit_values), 2, 0
            )
    plain = np.flatnonzero(scene_of == _NOT_A_SCENE)
    return SolvedStates(
        keys[plain],
        node_values.values[slots[plain]],
        node_values.steps[slots[plain]],
        actions[plain],
    )


def _list_outer_graph(
    packer: Packer, start: Array, scenes: Scenes, budget: Budget
) -> tuple[Graph, Array, Array]:
    """The graph, and each node's key and scene number."""
    rules, stake = packer.rules, packer.scene.stake
    without_stake, scene_of = ~packer.mask(stake), Growing(np.int32)

    def expand(keys: Array) -> Iterator[Edges]:
        is_scene = rules.turns(packer.unpack(keys)) & IN_SCENE != 0
        numbers, counts = np.full(len(keys), _NOT_A_SCENE), np.ones(len(keys), np.int64)
        numbers[is_scene] = scenes.numbers(keys[is_scene])
        scene_of.extend(numbers)
        counts[is_scene], exit_keys = scenes.exits(keys[is_scene], numbers[is_scene])
        owners = np.repeat(np.arange(len(keys)), counts)
        movers = keys[owners]
        movers[is_scene[owners]] = exit_keys
        # Each exit is a choice of its own, numbered down from NO_ACTION: none takes a step.
        exit_numbers = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
        for listed in enumerate_outcomes(rules, packer.unpack(movers)):
            rows, targets, labels = edges_of(packer, listed)
            labels["action"] -= exit_numbers[rows]
            entering = np.flatnonzero(listed.outcomes["turn"] & IN_SCENE)
            labels["stake"][entering] = packer.read(targets[entering], stake)
            targets[entering] &= without_stake
            yield Edges(owners[rows], targets, labels)

    table = new_table(packer)
    table.number(start)
    graph = explore(table, END + 1, expand, budget)
    return graph, table.keys[graph.first :], scene_of.array


def _groups(numbers: Array) -> list[Array]:
    """The places that hold each number, lowest number first."""
    order = np.argsort(numbers, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)


@kernel
def _find_layers(graph: Graph, components: Components, layers: Array) -> bool:
    """The length of the longest way from each node to the end. False if the graph has a loop."""
    for component in range(len(components.bounds) - 1):
        low = components.bounds[component]
        if has_loop(graph, components, low, components.bounds[component + 1]):
            return False
        node = components.order[low]
        for edge in range(graph.starts[node], graph.starts[node + 1]):
            if graph.targets[edge] != END:
                layers[node] = max(layers[node], layers[graph.targets[edge] - graph.first] + 1)
    return True


@kernel
def _aim_at_slots(graph: Graph, slots: Array) -> None:
    for edge in range(len(graph.targets)):
        if graph.targets[edge] != END:
            stake = graph.labels[graph.label_of[edge]].stake
            graph.targets[edge] = slots[graph.targets[edge] - graph.first] + max(stake - 1, 0)


@kernel
def _choose(
    graph: Graph, node_values: NodeValues, nodes: Array, slots: Array, actions: Array
) -> None:
    for node in nodes:
        pick, node_values.values[slots[node]], node_values.steps[slots[node]] = best_choice(
            graph, node_values, node
        )
        actions[node] = action_of(graph, pick)


@kernel
def _appraise_exits(graph: Graph, node_values: NodeValues, nodes: Array, exit_values: Any) -> None:
    for row in range(len(nodes)):
        node = nodes[row]
        edge = graph.starts[node]
        while edge < graph.starts[node + 1]:
            number = NO_ACTION - action_of(graph, edge)
            edge, value, _, steps = appraise(graph, node_values, node, edge)
            exit_values[row, number, 0], exit_values[row, number, 1] = value, steps
