"""The flat solver, which lists every state. It handles any loop, and checks the fast solver."""

import numpy as np

from udom_env.compile.records import Array
from udom_env.core.game import PLAYER
from udom_env.solver.budget import Budget
from udom_env.solver.choices import SURE_STEPS, NodeValues
from udom_env.solver.components import find_components
from udom_env.solver.graph import END, every_move, explore, new_table
from udom_env.solver.iteration import optimise
from udom_env.solver.keys import Packer
from udom_env.solver.known import Solved, SolvedStates
from udom_env.solver.loops import Play, best_loop, hidden_loop


def solve_flat(packer: Packer, start: Array, budget: Budget) -> Solved:
    table = new_table(packer)
    table.number(start)
    graph = explore(table, END + 1, every_move(packer), budget)
    components, node_values = find_components(graph), NodeValues(*np.zeros((2, len(table))))
    play = Play(*optimise(graph, components, node_values))
    if play.gain:
        play = best_loop(graph, components, play)
    elif node_values.steps.max() > SURE_STEPS:
        play = hidden_loop(graph, node_values) or play
    known = SolvedStates(
        table.keys[1:], node_values.values[1:], node_values.steps[1:], play.actions
    )
    if play.gain:
        return Solved(known, graph.size, play.gain, play.node - graph.first)
    # The states inside scenes are quickly found again from the rest.
    parts = np.array_split(known.keys, 1 + graph.size // 100_000)
    turns = np.concatenate([packer.rules.turns(packer.unpack(keys)) for keys in parts])
    return Solved(SolvedStates(*(column[turns == PLAYER] for column in known)), graph.size)
