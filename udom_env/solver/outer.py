"""The outer graph, in which one node stands for a state at every stake, or for a whole scene."""

from functools import partial
from typing import NamedTuple

import numpy as np

from udom_env.compile.jit import kernel
from udom_env.compile.records import I32, Array, Record, take
from udom_env.core.game import IN_SCENE, NO_ACTION
from udom_env.solver.budget import Budget
from udom_env.solver.keys import Packer
from udom_env.solver.patterns import NOT_A_SCENE, Entry, Moves, list_moves
from udom_env.solver.scenes import NeedsFlatSolver, Scenes
from udom_env.solver.table import Growing, KeyTable, Ragged
from udom_env.solver.threads import in_parallel, spans

_NODES_AT_ONCE = 1_024
_BYTES_A_NODE, _BYTES_A_SLOT = 48, 8  # half, as listing may take only half of what a solve does
_UNSEEN, _ON_THE_PATH = 0, -1


class Pattern(Record):
    start: I32  # its span of the entries, which are in order of their rows
    stop: I32
    targets: I32
    steps: I32  # 1 for an action, and 0 for the dice


class Outer(NamedTuple):
    """The nodes from `first` on. It does not depend on what the counters are worth."""

    first: int
    stream: Array  # for each move of a node, -1 - its pattern's number, and then its targets
    starts: Array
    scene_of: Array  # or NOT_A_SCENE
    patterns: Array
    entries: Array
    counters: Array  # of each entry


def list_outer(
    packer: Packer, scenes: Scenes, table: KeyTable, first: int, budget: Budget
) -> Outer:
    """List the table's nodes from `first` on, adding those that they lead to."""
    turns, scene_of, streams = Growing(np.int8), Growing(np.int32), Ragged(np.int32)
    turns.extend(packer.rules.turns(packer.unpack(table.keys[first:])))
    patterns, slots = _Patterns(len(packer.rules.counter_names)), 0
    while scene_of.count < turns.count:
        keys = table.keys[first + scene_of.count :]
        is_scene = turns.array[scene_of.count :] & IN_SCENE != 0
        numbers = np.full(len(keys), NOT_A_SCENE)
        numbers[is_scene] = scenes.numbers(keys[is_scene], budget)
        scene_of.extend(numbers)
        slots += (stakes := int(packer.widths(keys[~is_scene]).sum()))
        budget.spent += stakes + int(is_scene.sum())
        work = partial(_list_part, packer, scenes, keys, numbers)
        for moves in in_parallel(work, spans(len(keys), _NODES_AT_ONCE)):
            known, nodes = len(table), table.number(moves.keys)
            turns.extend(moves.turns[nodes >= known])
            meanings = np.concatenate([nodes, -1 - patterns.numbers(moves)[::-1]])
            streams.extend(meanings[moves.stream], moves.lengths)
            size = table.keys.nbytes + streams.arrays[0].nbytes + patterns.entries.array.nbytes * 8
            budget.check(0, size + _BYTES_A_NODE * turns.count + _BYTES_A_SLOT * slots)
    columns = (scene_of, patterns.rows, patterns.entries, patterns.counters)
    return Outer(first, *streams.arrays, *(column.array for column in columns))


def _list_part(packer: Packer, scenes: Scenes, keys: Array, scene_of: Array, part: slice) -> Moves:
    return list_moves(packer, scenes, keys[part], scene_of[part])


class _Patterns:
    def __init__(self, counters: int) -> None:
        self._digests = KeyTable(1)
        self.rows, self.entries = Growing(Pattern.dtype), Growing(Entry.dtype)
        self.counters = Growing(np.int64, counters)

    def numbers(self, moves: Moves) -> Array:
        known, numbers = len(self._digests), self._digests.number(moves.digests)
        if len(self._digests) > known:
            fresh, firsts = np.unique(numbers, return_index=True)
            is_first = np.zeros(len(numbers), np.bool_)
            is_first[firsts[fresh >= known]] = True
            self._add(moves, np.flatnonzero(is_first[moves.move_of]))
        return numbers

    def _add(self, moves: Moves, chosen: Array) -> None:
        chosen = chosen[moves.move_of[chosen].argsort(kind="stable")]
        entries = take(moves.outcomes.entries, chosen)
        _, starts, counts = np.unique(moves.move_of[chosen], return_index=True, return_counts=True)
        rows = np.empty(len(starts), Pattern.dtype)
        rows["start"] = self.entries.count + starts
        rows["stop"] = rows["start"] + counts
        rows["targets"] = 1 + np.maximum.reduceat(entries["target"], starts)
        rows["steps"] = moves.outcomes.actions[chosen[starts]] != NO_ACTION
        self.rows.extend(rows)
        self.entries.extend(entries)
        self.counters.extend(moves.counters[moves.outcomes.counted[chosen]])


def find_layers(outer: Outer) -> Array:
    """Each node lies above all that it leads to, but a setting counts as no layer of its own."""
    layers, path = np.zeros(len(outer.scene_of), np.int32), np.empty((len(outer.scene_of), 2), int)
    if not _find_layers(outer, layers, path):
        raise NeedsFlatSolver
    return layers


@kernel
def _find_layers(outer: Outer, layers: Array, path: Array) -> bool:
    """False if there is a loop, or one scene leads straight into another."""
    for root in range(len(layers)):
        depth = -1 if layers[root] else 0
        path[0, 0], path[0, 1] = root, outer.starts[root]
        while depth >= 0:
            node, place = path[depth, 0], path[depth, 1]
            layers[node] = _ON_THE_PATH
            if place < outer.starts[node + 1]:
                target, path[depth, 1] = outer.stream[place] - outer.first, place + 1
                if target >= 0 and layers[target] == _ON_THE_PATH:
                    return False
                if target >= 0 and layers[target] == _UNSEEN:
                    depth += 1
                    path[depth, 0], path[depth, 1] = target, outer.starts[target]
                continue
            highest, is_scene = 1, outer.scene_of[node] != NOT_A_SCENE
            for place in range(outer.starts[node], outer.starts[node + 1]):
                target = outer.stream[place] - outer.first
                if target >= 0:
                    if is_scene and outer.scene_of[target] != NOT_A_SCENE:
                        return False
                    highest = max(highest, layers[target])
            layers[node], depth = highest + (not is_scene), depth - 1
    return True
