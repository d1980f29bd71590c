"""The fast solver, for games in which no loop runs through a scene.

Nearly all states lie inside scenes, and a scene is the same small problem wherever it is played,
but for what its exits are worth. So the outer graph is solved layer by layer from the end, with
all of a layer's settings of a scene backed up together. A setting's worth is then thrown away.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple

import numpy as np

from udom_env.compile.jit import kernel
from udom_env.compile.records import Array, take
from udom_env.core.game import DEFAULT_MAX_STATES, OVER
from udom_env.solver.budget import Budget
from udom_env.solver.choices import TIE, is_better
from udom_env.solver.graph import END, new_table
from udom_env.solver.keys import Packer
from udom_env.solver.known import Solved, SolvedStates
from udom_env.solver.lanes import LANES, Lanes, Ledger, Worth, back_up
from udom_env.solver.outer import Outer, find_layers, list_outer
from udom_env.solver.patterns import NOT_A_SCENE, stakes_in
from udom_env.solver.scenes import NeedsFlatSolver, Scenes, places_within
from udom_env.solver.table import Growing, KeyTable
from udom_env.solver.threads import in_parallel, spans

_NODES_AT_ONCE, _NODES_A_THREAD, _BLOCKS_A_THREAD = 65_536, 8_192, 128
_MOST_EXTRA_SLOTS = 30_000_000  # found for questions; past this they are forgotten


class _Listing(NamedTuple):
    keys: Array
    outer: Outer
    layers: Array
    openings: Array
    states: int


_SHARED = ContextVar[dict[str, _Listing]]("listings")


@contextmanager
def sharing_listings() -> Iterator[None]:
    """Meanwhile the latest listing is kept, for rules that differ from it only in their rewards."""
    token = _SHARED.set({})
    try:
        yield
    finally:
        _SHARED.reset(token)


def solve_by_scenes(packer: Packer, start: Array, budget: Budget) -> Solved:
    """The worth of every state outside scenes that the start leads to."""
    scenes, shared = Scenes(Packer(packer.rules, all_knowing=True)), _SHARED.get({})
    (key, stake), course = _without_stakes(packer, start), packer.rules.course_digest
    if listing := shared.get(course):
        scenes.numbers(listing.openings, budget)
        budget.spent = listing.states
    else:
        shared.clear()
        table = new_table(packer)
        table.number(key)
        outer = list_outer(packer, scenes, table, END + 1, budget)
        keys = table.keys[outer.first :]
        del table
        listing = _Listing(keys, outer, find_layers(outer), scenes.openings, budget.spent)
        shared[course] = listing
    is_kept = listing.outer.scene_of == NOT_A_SCENE
    is_kept[0] = True
    slots, worth = Growing(np.int64), Growing(Worth.dtype)
    slots.extend(np.zeros(1))
    worth.extend(np.zeros(1, Worth.dtype))
    _evaluate(packer, scenes, listing, is_kept, slots, worth)
    own = worth.array[END + 1 :]
    known = SolvedStates(listing.keys[is_kept], own["value"], own["steps"], np.zeros(0, np.int16))
    return Solved(known, budget.spent, packer.merges, by_scenes=True, start_row=int(stake[0]))


class LayeredValues:
    """The worth of any states. What is not yet known is solved first."""

    def __init__(self, packer: Packer, solved: Solved) -> None:
        self._packer, self._solved = packer, solved
        self._slots, self._worth = Growing(np.int64), Growing(Worth.dtype)
        self._table: KeyTable | None = None

    def worth(self, states: Array) -> tuple[Array, Array]:
        """The expected return, and the expected steps."""
        table, (keys, stakes) = self._current_table(), _without_stakes(self._packer, states)
        first, nodes = len(table), table.number(keys)
        if len(table) > first:
            self._table = None  # in case this is interrupted
            budget = Budget(self._packer.rules, max(DEFAULT_MAX_STATES, self._solved.states))
            outer = list_outer(self._packer, self._scenes, table, first, budget)
            listing = _Listing(table.keys[first:], outer, find_layers(outer), keys, 0)
            everything = np.ones(len(table) - first, np.bool_)
            _evaluate(self._packer, self._scenes, listing, everything, self._slots, self._worth)
            self._table = table
        found = take(self._worth.array, self._slots.array[nodes] + stakes)
        return found["value"], found["steps"]

    def _current_table(self) -> KeyTable:
        known = self._solved.known
        if self._table is None or self._worth.count > len(known.values) + _MOST_EXTRA_SLOTS:
            self._scenes = Scenes(Packer(self._packer.rules, all_knowing=True))
            self._slots.count = self._worth.count = 0
            widths = np.concatenate([[1], self._packer.widths(known.keys)])
            self._slots.extend(widths.cumsum() - widths)
            self._worth.reserve(1 + len(known.values))
            self._worth.count = 1 + len(known.values)
            for field, column in (("value", known.values), ("steps", known.steps)):
                self._worth.array[field][END], self._worth.array[field][END + 1 :] = 0, column
            self._table = new_table(self._packer)
            self._table.number(known.keys)
        return self._table


def _without_stakes(packer: Packer, states: Array) -> tuple[Array, Array]:
    """The keys of their nodes, and their places among those nodes' slots."""
    states, is_over = take(states, np.arange(len(states))), packer.rules.turns(states) == OVER
    stakes = stakes_in(packer, states)
    places = np.maximum(stakes - 1, 0) * ~is_over
    np.minimum(stakes, 1, out=stakes)
    keys = packer.pack(states)
    keys[is_over] = 0
    return keys, places


def _evaluate(
    packer: Packer,
    scenes: Scenes,
    listing: _Listing,
    is_kept: Array,
    slots: Growing,
    worth: Growing,
) -> None:
    """Add the listed nodes' slots, and the worth of those that are kept."""
    outer, widths = listing.outer, packer.widths(listing.keys).astype(np.int32)
    kept = widths * is_kept
    slots.extend(worth.count + kept.cumsum() - kept)
    worth.reserve(size := int(kept.sum()))
    worth.count += size
    rewards, tables = outer.counters @ packer.rules.reward_weights, scenes.tables
    most_members = 1 + np.diff(tables.member_starts).max(initial=0)

    def back_up_some(ledger: Ledger, settings: Array, blocks: Array, part: slice) -> bool:
        room = np.empty(tables.graph.size, np.int32), np.empty(most_members, Lanes.dtype)
        own = blocks[part.start : part.stop + 1]
        return bool(back_up(tables, outer, ledger, settings, own, *room))

    def back_up_all(settings: Array) -> Ledger:
        settings = settings[outer.scene_of[settings].argsort(kind="stable")]
        passing = settings[~is_kept[settings]]
        own = widths[passing]
        slots.array[outer.first + passing] = worth.count + own.cumsum() - own
        worth.reserve(int(own.sum()))
        ledger = Ledger(rewards, slots.array, worth.space)
        runs = np.unique(outer.scene_of[settings], return_counts=True)[1]
        blocks = np.append(np.flatnonzero(places_within(runs) % LANES == 0), len(settings))
        work = partial(back_up_some, ledger, settings, blocks)
        if not all(in_parallel(work, spans(len(blocks) - 1, _BLOCKS_A_THREAD))):
            raise NeedsFlatSolver
        return ledger

    def choose(ledger: Ledger, nodes: Array, part: slice) -> None:
        _choose(outer, ledger, nodes[part], widths, np.empty(widths[nodes[part]].max()))

    is_done = outer.scene_of == NOT_A_SCENE  # or is a setting whose worth is at hand
    plain = np.flatnonzero(is_done).astype(np.int32)
    for layer in _groups(plain, listing.layers[plain]):
        for nodes in (layer[part] for part in spans(len(layer), _NODES_AT_ONCE)):
            settings = np.empty((outer.starts[nodes + 1] - outer.starts[nodes]).sum(), np.int32)
            settings = settings[: _claim_settings(outer, nodes, is_done, settings)]
            work = partial(choose, back_up_all(settings), nodes)
            list(in_parallel(work, spans(len(nodes), _NODES_A_THREAD)))
            is_done[settings] = is_kept[settings]
    back_up_all(np.flatnonzero(is_kept & ~is_done).astype(np.int32))


def _groups(items: Array, numbers: Array) -> list[Array]:
    """The items that have each number, lowest number first."""
    order = np.argsort(numbers, kind="stable")
    return np.split(items[order], np.flatnonzero(np.diff(numbers[order])) + 1)


@kernel
def _claim_settings(outer: Outer, nodes: Array, is_done: Array, settings: Array) -> int:
    """List those that the nodes lead to and that are not done. Returns how many there are."""
    count = 0
    for node in nodes:
        for place in range(outer.starts[node], outer.starts[node + 1]):
            target = outer.stream[place] - outer.first
            if target >= 0 and not is_done[target]:
                settings[count], is_done[target] = target, True
                count += 1
    return count


@kernel
def _choose(outer: Outer, ledger: Ledger, nodes: Array, widths: Array, sizes: Array) -> None:
    """Give each node, at each stake, the worth of its best move."""
    for node in nodes:
        slot, place = ledger.slots[outer.first + node], outer.starts[node]
        for row in range(widths[node]):
            ledger.worth[slot + row].value, ledger.worth[slot + row].steps = -np.inf, np.inf
            sizes[row] = 0.0
        while place < outer.starts[node + 1]:
            pattern = outer.patterns[-1 - outer.stream[place]]
            index = pattern.start
            while index < pattern.stop:
                row, value, size, steps = outer.entries[index].row, 0.0, 0.0, 1.0 * pattern.steps
                while index < pattern.stop and outer.entries[index].row == row:
                    entry, reward = outer.entries[index], ledger.rewards[index]
                    target = outer.stream[place + 1 + entry.target]
                    later = ledger.worth[ledger.slots[target] + entry.slot]
                    value += entry.chance * (reward + later.value)
                    size += entry.chance * (abs(reward) + abs(later.value))
                    steps += entry.chance * later.steps
                    index += 1
                best = ledger.worth[slot + row]
                if is_better(value, steps, best.value, best.steps, TIE * max(size, sizes[row])):
                    best.steps, sizes[row] = steps, size
                best.value = max(best.value, value)
            place += 1 + pattern.targets
