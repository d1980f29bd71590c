"""Of the loops that pay best, one near the start of the game, which is the one worth showing."""

from collections.abc import Callable, Iterator

from udom_env.compile.records import Array
from udom_env.core.game import DEFAULT_MAX_STATES, PLAYER
from udom_env.runtime.view import View
from udom_env.solver.budget import Budget
from udom_env.solver.choices import zero_values
from udom_env.solver.components import find_components
from udom_env.solver.graph import START, Edges, Graph, every_move, explore, start_table
from udom_env.solver.iteration import BestPlay, optimise
from udom_env.solver.keys import Packer
from udom_env.solver.loops import best_loop
from udom_env.solver.solution import Solution
from udom_env.solver.table import KeyTable

_HORIZONS = (4, 8, 16, 32, 64)  # in moves
_MOST_NODES = 50_000
_AS_GOOD = 0.999

Policy = Callable[[View], Array]


def nearest_loop(solution: Solution) -> tuple[Array, Policy]:
    """A state on the loop, as an array of one, and the play that goes round it."""
    assert solution.loop is not None
    packer = Packer(solution.rules)
    for horizon in _HORIZONS:
        table, graph = _opening(packer, horizon)
        components = find_components(graph)
        play = optimise(graph, components, zero_values(graph))
        if play.gain:
            play = best_loop(graph, components, play)
        if play.gain >= _AS_GOOD * solution.loop.gain:
            return _first_choice(packer, table, graph, play), _policy(packer, table, play)
        if len(table) > _MOST_NODES:
            break
    return solution.loop.state, solution.best_action


def _opening(packer: Packer, horizon: int) -> tuple[KeyTable, Graph]:
    """The game as far as so many moves. The states beyond are leaves."""
    table, expand, waves = start_table(packer), every_move(packer), iter(range(horizon))

    def expand_for_a_while(keys: Array) -> Iterator[Edges]:
        return iter(()) if next(waves, None) is None else expand(keys)

    budget = Budget(packer.rules, DEFAULT_MAX_STATES)
    return table, explore(table, START, expand_for_a_while, budget)


def _first_choice(packer: Packer, table: KeyTable, graph: Graph, play: BestPlay) -> Array:
    """Of the loop's states in which the player moves, the one that was listed first."""
    members, pending = {play.node}, [play.node]
    while pending:
        row = pending.pop() - graph.first
        edges = slice(graph.starts[row], graph.starts[row + 1])
        taken = graph.labels["action"][graph.label_of[edges]] == play.actions[row]
        pending += (new := set(graph.targets[edges][taken].tolist()) - members)
        members |= new
    states = packer.unpack(table.keys[sorted(members)])
    first = int((packer.rules.turns(states) & PLAYER).argmax())
    return states[first : first + 1]


def _policy(packer: Packer, table: KeyTable, play: BestPlay) -> Policy:
    return lambda view: play.actions[table.number(packer.pack(view.states)) - START]
