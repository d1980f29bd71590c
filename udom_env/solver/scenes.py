"""Each kind of scene, listed once with the rest of the state left blank."""

from collections.abc import Iterator

import numpy as np

from udom_env.compile.records import Array
from udom_env.core.game import IN_SCENE
from udom_env.solver.budget import Budget
from udom_env.solver.choices import NodeValues
from udom_env.solver.components import find_components
from udom_env.solver.graph import END, Edges, every_move, explore, new_table
from udom_env.solver.iteration import optimise
from udom_env.solver.keys import Packer
from udom_env.solver.lanes import Lanes, back_up
from udom_env.solver.table import Growing, KeyTable


class NeedsFlatSolver(Exception):
    """The game has a loop that listing each scene once cannot handle."""


class Scene:
    """A scene from each of its possible stakes, which are its entries, to its exits."""

    def __init__(self, packer: Packer, opening: Array, budget: Budget) -> None:
        rules, fields = packer.rules, packer.scene
        self.ceiling = int(packer.read(opening[None], fields.ceiling)[0])
        keys = packer.only(np.tile(opening, (self.ceiling, 1)), packer.mask(fields.record))
        packer.write(keys, fields.stake, np.arange(1, self.ceiling + 1))

        def expand(keys: Array) -> Iterator[Edges]:
            inside = np.flatnonzero(rules.turns(packer.unpack(keys)) & IN_SCENE)
            for edges in every_move(packer)(keys[inside]):
                yield edges._replace(sources=inside[edges.sources])

        table = new_table(packer)
        self._entries = table.number(keys)
        self._graph = graph = explore(table, END + 1, expand, budget)
        budget.check(0, len(table) * Lanes.dtype.itemsize)
        self._exits = graph.first + np.flatnonzero(np.diff(graph.starts) == 0)
        self.exit_keys = table.keys[self._exits]
        self._components = find_components(graph)
        self._alone = NodeValues(np.zeros(len(table)), np.zeros(len(table)))
        *_, gain = optimise(graph, self._components, self._alone)
        if gain:
            raise NeedsFlatSolver

    def entry_values(self, exit_values: Array) -> Array:
        """From `[row, exit]` to `[row, stake - 1]`, each a pair of value and steps."""
        # Many settings of a scene lead on to the same values, and need backing up only once.
        distinct = KeyTable(2 * len(self._exits))
        rows = distinct.number(exit_values.reshape(len(exit_values), -1).view(np.int64))
        exits = distinct.keys.view(np.float64).reshape(len(distinct), -1, 2)
        entries = np.empty((len(distinct), self.ceiling, 2))
        nodes = np.zeros(len(self._alone.values), Lanes.dtype)
        shape = (self._graph, self._components, self._alone, self._exits, self._entries)
        if not back_up(*shape, exits, entries, nodes):
            raise NeedsFlatSolver
        node_values: Array = entries[rows]
        return node_values


class Scenes:
    """The scenes met so far, by number."""

    def __init__(self, packer: Packer, budget: Budget) -> None:
        fields = packer.scene
        self.listed: list[Scene] = []
        self._packer, self._budget = packer, budget
        self._record = packer.mask(fields.record)
        self._identity = self._record | packer.mask(fields.ceiling)
        self._openings = KeyTable(packer.words)
        self._exit_keys = Growing(np.int64, packer.words)
        self._exit_starts = Growing(np.int64)
        self._exit_starts.extend(np.zeros(1))

    def numbers(self, settings: Array) -> Array:
        """The scene in each *setting*: the key of a scene's first state, without its stake."""
        numbers = self._openings.number(settings & self._identity)
        for opening in self._openings.keys[len(self.listed) :]:
            self.listed.append(Scene(self._packer, opening, self._budget))
            self._exit_keys.extend(self.listed[-1].exit_keys)
            self._exit_starts.extend(np.array([self._exit_keys.count]))
        return numbers

    def exits(self, settings: Array, numbers: Array) -> tuple[Array, Array]:
        """How many exits each setting has, and the keys of the whole states at all of them."""
        starts = self._exit_starts.array
        counts = starts[numbers + 1] - starts[numbers]
        places = np.arange(counts.sum()) + np.repeat(starts[numbers + 1] - counts.cumsum(), counts)
        rest = np.repeat(settings & ~self._record, counts, axis=0)
        return counts, rest | self._exit_keys.array[places]
