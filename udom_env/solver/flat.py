"""The flat solver, which lists every state. It handles any loop, and checks the fast solver."""

import numpy as np

from udom_env.engine.mechanics import PLAYER
from udom_env.engine.records import Array
from udom_env.solver.budget import Budget
from udom_env.solver.choices import Worth
from udom_env.solver.components import Components, find_components
from udom_env.solver.graph import END, Graph, every_move, explore, new_table
from udom_env.solver.iteration import optimise
from udom_env.solver.keys import Packer
from udom_env.solver.known import Known, Solved

_BETTER_LOOP = 1e-6  # the least relative gain for which another loop counts as better


def solve_flat(packer: Packer, start: Array, budget: Budget) -> Solved:
    table = new_table(packer)
    table.number(start)
    graph = explore(table, END + 1, every_move(packer), budget)
    components, worth = find_components(graph), Worth(*np.zeros((2, len(table))))
    actions, node, gain = optimise(graph, components, worth)
    known = Known(table.keys[1:], worth.values[1:], worth.steps[1:], actions)
    if gain:
        actions, node, gain = _best_loop(graph, components, actions, node, gain)
        return Solved(known._replace(actions=actions), graph.size, gain, node - graph.first)
    # The states inside scenes are quickly found again from the rest.
    parts = np.array_split(known.keys, 1 + graph.size // 100_000)
    turns = np.concatenate([packer.rules.turns(packer.unpack(keys)) for keys in parts])
    return Solved(Known(*(column[turns == PLAYER] for column in known)), graph.size)


def _best_loop(
    graph: Graph, components: Components, actions: Array, node: int, gain: float
) -> tuple[Array, int, float]:
    """Dinkelbach's method: charge each step the best gain so far, until no loop pays."""
    worth = Worth(*np.zeros((2, graph.first + graph.size)))
    while True:
        toll, labels = gain * (1 + _BETTER_LOOP), graph.labels.copy()
        labels["reward"] -= toll * (labels["action"] >= 0)
        new_actions, new_node, extra = optimise(graph._replace(labels=labels), components, worth)
        if not extra:
            return actions, node, gain
        actions, node, gain = new_actions, new_node, toll + extra
