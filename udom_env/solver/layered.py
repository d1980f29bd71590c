"""The fast solver, for games in which no loop runs through a scene.

Nearly all states lie inside scenes, and a scene is the same small problem wherever it is played,
but for what its exits are worth. So the outer graph is solved layer by layer from the end, with
all of a layer's settings of a scene backed up together. A setting's worth is then thrown away.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np

from udom_env.compile.records import Array, take
from udom_env.core.game import DEFAULT_MAX_STATES, OVER
from udom_env.runtime.batch import start_state
from udom_env.solver.budget import Budget
from udom_env.solver.evaluation import Listing, evaluate
from udom_env.solver.graph import END, START, new_table
from udom_env.solver.keys import Packer
from udom_env.solver.known import Solved, SolvedStates
from udom_env.solver.lanes import Worth
from udom_env.solver.outer import Outer, find_layers, list_outer
from udom_env.solver.patterns import NOT_A_SCENE, stakes_in
from udom_env.solver.scenes import Scenes
from udom_env.solver.table import Growing, KeyTable, places_within, starts_of

_MOST_EXTRA_SLOTS = 30_000_000  # found for questions; past this they are forgotten


class _Shared(NamedTuple):
    keys: Array
    outer: Outer
    layers: Array
    openings: Array
    states: int


_SHARED = ContextVar[dict[str, _Shared]]("listings")


@contextmanager
def sharing_listings() -> Iterator[None]:
    """Meanwhile the latest listing is kept, for rules that differ from it only in their rewards."""
    token = _SHARED.set({})
    try:
        yield
    finally:
        _SHARED.reset(token)


def solve_by_scenes(packer: Packer, budget: Budget) -> Solved:
    """The worth of every state outside scenes that the start leads to."""
    scenes, shared = Scenes(Packer(packer.rules, all_knowing=True)), _SHARED.get({})
    key, stake = _without_stakes(packer, start_state(packer.rules))
    course = packer.rules.course_digest
    if listing := shared.get(course):
        scenes.numbers(listing.openings, budget)
        budget.spent = listing.states
    else:
        shared.clear()
        table = new_table(packer)
        table.number(key)
        outer = list_outer(packer, scenes, table, START, budget)
        keys = table.keys[outer.first :]
        del table
        listing = _Shared(keys, outer, find_layers(outer), scenes.openings, budget.spent)
        shared[course] = listing
    is_kept = listing.outer.scene_of == NOT_A_SCENE
    is_kept[0] = True
    slots, worth = Growing(np.int64), Growing(Worth.dtype)
    slots.extend(np.zeros(1))
    worth.extend(np.zeros(1, Worth.dtype))
    whole = Listing(listing.outer, listing.layers, packer.widths(listing.keys), is_kept)
    evaluate(packer.rules, scenes.tables, whole, slots, worth)
    own = worth.array[START:]
    known = SolvedStates(listing.keys[is_kept], own["value"], own["steps"], np.zeros(0, np.int16))
    return Solved(known, budget.spent, packer.merges, by_scenes=True, start_row=int(stake[0]))


class LayeredValues:
    """The worth of any states. What is not yet known is solved first."""

    def __init__(self, packer: Packer, solved: Solved) -> None:
        self._packer, self._solved = packer, solved
        self._slots, self._worth = Growing(np.int64), Growing(Worth.dtype)
        self._table: KeyTable | None = None

    def worth(self, states: Array, thorough: bool = False) -> tuple[Array, Array]:
        """The expected return, and the expected steps.

        If more of the same scenes will be asked about, `thorough` keeps all that is found in them.
        """
        table, (keys, stakes) = self._current_table(), _without_stakes(self._packer, states)
        first, nodes = len(table), table.number(keys)
        if len(table) > first:
            self._table = None  # in case this is interrupted
            self._solve(table, first, thorough)
            self._table = table
        found = take(self._worth.array, self._slots.array[nodes] + stakes)
        return found["value"], found["steps"]

    def _solve(self, table: KeyTable, first: int, thorough: bool) -> None:
        packer, scenes, asked = self._packer, self._scenes, len(table) - first
        budget = Budget(packer.rules, max(DEFAULT_MAX_STATES, self._solved.states))
        outer = list_outer(packer, scenes, table, first, budget)
        keys, tables = table.keys[first:], scenes.tables
        widths, settings = packer.widths(keys), np.flatnonzero(outer.scene_of != NOT_A_SCENE)
        if thorough := thorough and len(settings) > 0 and settings[-1] < asked:
            entries, starts = scenes.insides().entries.arrays
            tables = tables._replace(entries=entries, entry_starts=starts)
            widths[settings] = np.diff(starts)[outer.scene_of[settings]]
        everything = np.ones(len(keys), np.bool_)
        listing = Listing(outer, find_layers(outer), widths, everything)
        evaluate(packer.rules, tables, listing, self._slots, self._worth)
        if thorough:
            self._note_insides(table, first + settings, outer.scene_of[settings])

    def _note_insides(self, table: KeyTable, nodes: Array, scene_of: Array) -> None:
        """Make nodes of the settings within these, whose worth follows theirs."""
        insides, known = self._scenes.insides(), len(table)
        (records, starts), (offsets, _) = insides.records.arrays, insides.offsets.arrays
        counts = np.diff(starts)[scene_of]
        rows = np.repeat(starts[scene_of], counts) + places_within(counts)
        rest = table.keys[nodes] & ~self._packer.mask(self._packer.scene.record)
        numbers = table.number(np.repeat(rest, counts, axis=0) | records[rows])
        slots, is_new = np.empty(len(table) - known, np.int64), numbers >= known
        own = np.repeat(self._slots.array[nodes], counts) + offsets[rows]
        slots[numbers[is_new] - known] = own[is_new]
        self._slots.extend(slots)

    def _current_table(self) -> KeyTable:
        known = self._solved.known
        if self._table is None or self._worth.count > len(known.values) + _MOST_EXTRA_SLOTS:
            self._scenes = Scenes(Packer(self._packer.rules, all_knowing=True))
            self._slots.count = self._worth.count = 0
            widths = np.concatenate([[1], self._packer.widths(known.keys)])
            self._slots.extend(starts_of(widths))
            self._worth.reserve(1 + len(known.values))
            self._worth.count = 1 + len(known.values)
            for field, column in (("value", known.values), ("steps", known.steps)):
                self._worth.array[field][END], self._worth.array[field][START:] = 0, column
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
