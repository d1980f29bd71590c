"""What the ways of playing that are all best for one reward can earn by another."""

from collections.abc import Iterator

import numpy as np

from udom_env.compile.records import Array, take
from udom_env.core.game import PLAYER
from udom_env.core.ruleset import Ruleset
from udom_env.errors import TooLargeError
from udom_env.runtime.view import View
from udom_env.solver.budget import Budget
from udom_env.solver.choices import reported, shortfalls, zero_values
from udom_env.solver.components import find_components
from udom_env.solver.graph import START, Edges, edges_of, explore, start_table
from udom_env.solver.iteration import optimise
from udom_env.solver.keys import Packer
from udom_env.solver.listing import enumerate_outcomes
from udom_env.solver.solution import Solution


def range_over_ties(
    solution: Solution, rules: Ruleset, max_states: int
) -> tuple[float, float] | None:
    """The least and the most that play earns under `rules`, if it is best for the solved ones.

    The two may differ only in their rewards, and the solution must be bounded. None if the ties
    lead to too many states.
    """
    packer = Packer(rules, all_knowing=True)

    def expand(keys: Array) -> Iterator[Edges]:
        states = packer.unpack(keys)
        rows = np.flatnonzero(rules.turns(states) & PLAYER)
        tied = np.zeros((len(states), len(rules.action_names)))
        values = solution.action_values(View(solution.rules, take(states, rows)))
        tied[rows] = shortfalls(values) == 0
        for listed in enumerate_outcomes(rules, states, tied):
            yield edges_of(packer, listed)

    try:
        graph = explore(start_table(packer), START, expand, Budget(rules, max_states))
    except TooLargeError:
        return None
    components = find_components(graph)

    def most(sign: int) -> float:
        labels, node_values = graph.labels.copy(), zero_values(graph)
        labels["reward"] *= sign
        optimise(graph._replace(labels=labels), components, node_values)
        return sign * float(reported(node_values.values[START])) + 0.0

    return most(-1), most(1)
