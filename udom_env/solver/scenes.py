"""The insides of scenes, listed once with the rest of the state left blank.

A *setting* is the key of a state in a scene, at a stake of 1. It stands for every stake. Its scene
is all that the setting's own record can lead to: from an entry for each stake, to the exits.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from udom_env.compile.jit import kernel
from udom_env.compile.records import Array, as_words
from udom_env.core.game import IN_SCENE
from udom_env.solver.budget import Budget
from udom_env.solver.choices import NodeValues
from udom_env.solver.components import find_components
from udom_env.solver.graph import END, Edges, Graph, Label, every_move, explore, new_table
from udom_env.solver.iteration import optimise
from udom_env.solver.keys import Packer
from udom_env.solver.table import Growing, KeyTable, Ragged, places_within, starts_of


class NeedsFlatSolver(Exception):
    """The game has a loop that listing each scene once cannot handle."""


class SceneTables(NamedTuple):
    """As kernels read them. The graph's first node is END."""

    graph: Graph
    alone: NodeValues  # each node's worth if every exit is worth nothing
    loop_of: Array  # a number that the nodes of one loop share, or 0
    members: Array  # by scene: its exits, and then the rest, each after all that it leads to
    member_starts: Array
    entries: Array  # by scene, for each stake
    entry_starts: Array


class Insides(NamedTuple):
    """By scene, the settings within it that it holds at every stake."""

    entries: Ragged  # its own, and then theirs
    records: Ragged  # each one's part of a key
    offsets: Ragged  # of each among the entries


class Scenes:
    """The scenes met so far, by number. They share one graph."""

    def __init__(self, packer: Packer) -> None:
        fields = packer.scene
        self._packer = packer
        self._identity = packer.mask(fields.record) | packer.mask(fields.ceiling)
        self._openings, self._nodes = KeyTable(packer.words), new_table(packer)
        self._edges, self._members, self._entries = (Ragged(np.int32) for _ in range(3))
        self._label_of, self._labels = Growing(np.int32), Growing(Label.dtype)
        self._alone = Growing(np.float64), Growing(np.float64)
        self._loop_of, self._rank = Growing(np.int32), Growing(np.int32)
        self._edges.extend(np.zeros(0), np.zeros(1))
        for column in (*self._alone, self._loop_of, self._rank):
            column.extend(np.zeros(1))
        self._insides = Insides(Ragged(np.int32), Ragged(np.int64, packer.words), Ragged(np.int64))
        self.exits = Ragged(np.int64, packer.rules.mechanics.State.itemsize // 8)  # as states

    def __len__(self) -> int:
        return len(self._openings)

    @property
    def openings(self) -> Array:
        """A setting of each scene."""
        return self._openings.keys

    @property
    def tables(self) -> SceneTables:
        alone = NodeValues(*(column.array for column in self._alone))
        return SceneTables(
            self._graph, alone, self._loop_of.array, *self._members.arrays, *self._entries.arrays
        )

    @property
    def _graph(self) -> Graph:
        targets, starts = self._edges.arrays
        return Graph(END, starts, targets, self._label_of.array, self._labels.array)

    def numbers(self, settings: Array, budget: Budget) -> Array:
        known = len(self)
        numbers = self._openings.number(self._packer.only(settings, self._identity))
        if len(self) > known:
            entries, widths = self._list(self._openings.keys[known:], budget)
            self._entries.extend(entries, widths)
            self._gather_members(known)
        return numbers

    def insides(self) -> Insides:
        packer, stake = self._packer, self._packer.scene.stake
        (entries, entry_starts), (members, starts) = self._entries.arrays, self._members.arrays
        exits, record = np.diff(self.exits.arrays[1]), packer.mask(packer.scene.record)
        ceiling, no_stake = packer.mask(packer.scene.ceiling), ~packer.mask(stake)
        for scene in range(len(self._insides.entries.arrays[1]) - 1, len(self)):
            nodes = members[starts[scene] + exits[scene] : starts[scene + 1]]
            keys, kinds = self._nodes.keys[nodes], KeyTable(packer.words)
            kind_of, stakes = kinds.number(keys & record & no_stake), packer.read(keys, stake)
            records = kinds.keys.copy()
            packer.write(records, stake, np.ones(len(records), np.int64))
            widths = packer.widths(records | self.openings[scene] & ceiling)
            fits = stakes <= widths[kind_of]
            is_whole = np.bincount(kind_of[fits], minlength=len(widths)) == widths
            chosen = np.flatnonzero(fits & is_whole[kind_of])
            own = entries[entry_starts[scene] : entry_starts[scene + 1]]
            inner = nodes[chosen[np.lexsort((stakes[chosen], kind_of[chosen]))]]
            offsets = len(own) + starts_of(widths[is_whole])
            parts = np.concatenate([own, inner]), records[is_whole], offsets
            for column, part in zip(self._insides, parts, strict=True):
                column.extend(part, np.array([len(part)]))
        return self._insides

    def _list(self, openings: Array, budget: Budget) -> tuple[Array, Array]:
        packer, first = self._packer, len(self._nodes)
        widths = packer.widths(openings)
        keys = packer.only(np.repeat(openings, widths, axis=0), packer.mask(packer.scene.record))
        keys &= ~packer.mask(packer.scene.stake)
        packer.write(keys, packer.scene.stake, 1 + places_within(widths))
        entries = self._nodes.number(keys)
        if len(self._nodes) > first:
            self._add(explore(self._nodes, first, self._expand, budget))
        return entries, widths

    def _expand(self, keys: Array) -> Iterator[Edges]:
        inside = np.flatnonzero(self._packer.rules.turns(self._packer.unpack(keys)) & IN_SCENE)
        for edges in every_move(self._packer)(keys[inside]):
            yield edges._replace(sources=inside[edges.sources])

    def _add(self, graph: Graph) -> None:
        components = find_components(graph)
        for column in self._alone:
            column.extend(np.zeros(graph.size))
        if optimise(graph, components, NodeValues(*(it.array for it in self._alone))).gain:
            raise NeedsFlatSolver
        counts, sizes = np.diff(graph.starts), np.diff(components.bounds)
        has_loop = np.repeat(sizes > 1, sizes)[components.place]
        sources = np.repeat(np.arange(graph.size), counts)
        has_loop[sources[graph.targets == graph.first + sources]] = True
        firsts = np.repeat(components.bounds[:-1], sizes)[components.place]
        self._loop_of.extend((graph.first + firsts) * has_loop)
        self._rank.extend(graph.first + components.place)
        self._edges.extend(graph.targets, counts)
        self._label_of.extend(self._labels.count + graph.label_of)
        self._labels.extend(graph.labels)

    def _gather_members(self, first: int) -> None:
        graph, (entries, starts) = self._graph, self._entries.arrays
        seen_by, found = np.full(graph.size, -1, np.int32), np.empty(graph.size, np.int32)
        members, exits = [], []
        for scene in range(first, len(self)):
            count = _reach(graph, entries[starts[scene] : starts[scene + 1]], scene, seen_by, found)
            own = found[:count]
            goes_on = graph.starts[own + 1] > graph.starts[own]
            # Exits are in an order of their own, which the order of listing does not change.
            ends = own[~goes_on]
            exits.append(ends[np.lexsort(self._nodes.keys[ends].T)])
            own = own[goes_on]
            members.append(np.concatenate([exits[-1], own[self._rank.array[own].argsort()]]))
        self._members.extend(np.concatenate(members), np.array(list(map(len, members))))
        states = self._packer.unpack(self._nodes.keys[np.concatenate(exits)])
        self.exits.extend(as_words(states), np.array(list(map(len, exits))))


@kernel
def _reach(graph: Graph, entries: Array, scene: int, seen_by: Array, found: Array) -> int:
    """Put all that the entries lead to in `found`. Returns how many that is."""
    seen_by[END], count, done = scene, len(entries), 0
    for index in range(count):
        found[index], seen_by[entries[index]] = entries[index], scene
    while done < count:
        for edge in range(graph.starts[found[done]], graph.starts[found[done] + 1]):
            target = graph.targets[edge]
            if seen_by[target] != scene:
                found[count], seen_by[target] = target, scene
                count += 1
        done += 1
    return count
