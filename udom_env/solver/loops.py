"""Loops that pay for ever: the best one, and those that rounding hides."""

import numpy as np

from udom_env.compile.jit import kernel
from udom_env.solver.choices import FOR_EVER, NodeValues, choice_end, reported, zero_values
from udom_env.solver.components import OUTSIDE, Components, find_components, place_within
from udom_env.solver.graph import END, Graph
from udom_env.solver.iteration import BestPlay, optimise

_BETTER_LOOP = 1e-6  # the least relative gain for which another loop counts as better


def best_loop(graph: Graph, components: Components, play: BestPlay) -> BestPlay:
    """Dinkelbach's method: charge each step the best gain so far, until no loop pays."""
    node_values = zero_values(graph)
    while True:
        toll, labels = play.gain * (1 + _BETTER_LOOP), graph.labels.copy()
        labels["reward"] -= toll * (labels["action"] >= 0)
        actions, node, extra = optimise(graph._replace(labels=labels), components, node_values)
        if not extra:
            return play
        play = BestPlay(actions, node, toll + extra)


def hidden_loop(graph: Graph, node_values: NodeValues) -> BestPlay | None:
    """Look again, among only the choices that can be kept up for ever. It updates `node_values`.

    Beside a loop that fails once in 1e16 turns, the gain from a safe one is lost in rounding.
    """
    closed, components = _end_components(graph)
    closed_values = zero_values(graph)
    play = optimise(closed, components, closed_values)
    if not play.gain:
        return None
    play, looping = best_loop(closed, components, play), reported(closed_values.values) == np.inf
    prizes, arrives = graph.labels.copy(), looping[graph.targets]
    prizes["reward"] = FOR_EVER
    approach = graph._replace(
        targets=np.where(arrives, END, graph.targets),
        label_of=np.where(arrives, graph.label_of + len(prizes), graph.label_of),
        labels=np.concatenate([graph.labels, prizes]).view(prizes.dtype),
    )
    actions = optimise(approach, find_components(approach), node_values).actions
    return play._replace(actions=np.where(looping[graph.first :], play.actions, actions))


def _end_components(graph: Graph) -> tuple[Graph, Components]:
    """The graph in which any choice that may lead out of its component ends the game instead."""
    graph = graph._replace(targets=graph.targets.copy())
    while True:
        components = find_components(graph)
        if not _cut_leaks(graph, components):
            return graph, components


@kernel
def _cut_leaks(graph: Graph, components: Components) -> bool:
    cut = False
    for component in range(len(components.bounds) - 1):
        low = components.bounds[component]
        for place in range(low, components.bounds[component + 1]):
            node = components.order[place]
            first = graph.starts[node]
            while first < graph.starts[node + 1]:
                stop, leaks = choice_end(graph, node, first), False
                for edge in range(first, stop):
                    leaks |= place_within(graph, components, low, graph.targets[edge]) == OUTSIDE
                for edge in range(first, stop if leaks else first):
                    cut |= graph.targets[edge] != END
                    graph.targets[edge] = END
                first = stop
    return cut
