"""The worth of the outer graph's nodes, layer by layer from the end of the game."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from udom_env.compile.jit import kernel
from udom_env.compile.records import Array, as_words
from udom_env.core.ruleset import Ruleset
from udom_env.dice.roll import scramble
from udom_env.solver.choices import TIE, is_better
from udom_env.solver.lanes import LANES, Lanes, Ledger, back_up
from udom_env.solver.outer import Outer
from udom_env.solver.patterns import NOT_A_SCENE
from udom_env.solver.scenes import NeedsFlatSolver, SceneTables
from udom_env.solver.table import Growing, KeyTable, places_within, starts_of
from udom_env.solver.threads import in_parallel, spans

_NODES_AT_ONCE, _NODES_A_THREAD, _BLOCKS_A_THREAD = 65_536, 8_192, 128
_PASSING_SLOTS = 8_000_000  # for the worth of settings that are not kept


class Listing(NamedTuple):
    """Each array is by node, from the graph's first."""

    outer: Outer
    layers: Array
    widths: Array  # in slots
    is_kept: Array  # a setting may be wanted only on the way


def evaluate(
    rules: Ruleset, scenes: SceneTables, listing: Listing, slots: Growing, worth: Growing
) -> None:
    """Add the listed nodes' slots, and the worth of those that are kept."""
    outer, layers, widths, is_kept = listing
    kept = widths * is_kept
    slots.extend(worth.count + starts_of(kept))
    passing = min(int((widths - kept).sum()), _PASSING_SLOTS)
    worth.reserve((size := int(kept.sum())) + passing)
    worth.count += size
    del kept
    backer = _Backer(scenes, listing, outer.counters @ rules.reward_weights, slots.array, worth)
    is_done = outer.scene_of == NOT_A_SCENE  # or is a setting whose worth is at hand
    plain = np.flatnonzero(is_done).astype(np.int32)
    for layer in _groups(plain, layers[plain]):
        for nodes in (layer[part] for part in spans(len(layer), _NODES_AT_ONCE)):
            settings = np.empty((outer.starts[nodes + 1] - outer.starts[nodes]).sum(), np.int32)
            settings = settings[: _claim_settings(outer, nodes, is_done, settings)]
            backer.back_up(settings)
            work = partial(_choose_some, listing, backer.ledger, nodes)
            list(in_parallel(work, spans(len(nodes), _NODES_A_THREAD)))
            is_done[settings] = is_kept[settings]
    backer.back_up(np.flatnonzero(is_kept & ~is_done).astype(np.int32))


class _Backer:
    """Many settings of a scene lead on to the same values, and are backed up only once.

    Those that are not kept get slots past the end of `worth`, until that room is used up.
    """

    def __init__(
        self, scenes: SceneTables, listing: Listing, rewards: Array, slots: Array, worth: Growing
    ) -> None:
        self._scenes, self._listing, self._worth = scenes, listing, worth
        self.ledger = Ledger(rewards, slots, worth.space)
        self._most_members = 1 + np.diff(scenes.member_starts).max(initial=0)
        self._forget()

    def _forget(self) -> None:
        self._seen, self._seen_slots, self._used = KeyTable(2), Growing(np.int64), 0

    def back_up(self, settings: Array) -> None:
        outer, is_kept = self._listing.outer, self._listing.is_kept[settings]
        if not is_kept.all():
            settings = np.concatenate([settings[is_kept], self._unseen(settings[~is_kept])])
        settings = settings[outer.scene_of[settings].argsort(kind="stable")]
        runs = np.unique(outer.scene_of[settings], return_counts=True)[1]
        blocks = np.append(np.flatnonzero(places_within(runs) % LANES == 0), len(settings))
        work = partial(self._back_up_some, settings, blocks)
        if not all(in_parallel(work, spans(len(blocks) - 1, _BLOCKS_A_THREAD))):
            raise NeedsFlatSolver

    def _unseen(self, settings: Array) -> Array:
        """Give each its slot. Returns one of each kind that is new."""
        outer, widths, worth = self._listing.outer, self._listing.widths, self._worth
        if worth.count + self._used + (most := int(widths[settings].sum())) > len(worth.space):
            self._forget()
            worth.reserve(most)
            self.ledger = self.ledger._replace(worth=worth.space)
        digests, words = np.empty((len(settings), 2), np.int64), as_words(worth.space)

        def digest(part: slice) -> None:
            _digest_exits(outer, self.ledger.slots, words, settings[part], digests[part])

        list(in_parallel(digest, spans(len(settings), _NODES_A_THREAD)))
        known, kinds = len(self._seen), self._seen.number(digests)
        fresh = np.empty(len(self._seen) - known, np.int32)
        fresh[kinds[kinds >= known] - known] = settings[kinds >= known]
        own = widths[fresh]
        self._seen_slots.extend(worth.count + self._used + starts_of(own))
        self._used += int(own.sum())
        self.ledger.slots[outer.first + settings] = self._seen_slots.array[kinds]
        return fresh

    def _back_up_some(self, settings: Array, blocks: Array, part: slice) -> bool:
        places = np.empty(self._scenes.graph.size, np.int32)
        nodes, own = np.empty(self._most_members, Lanes.dtype), blocks[part.start : part.stop + 1]
        outer = self._listing.outer
        return bool(back_up(self._scenes, outer, self.ledger, settings, own, places, nodes))


def _choose_some(listing: Listing, ledger: Ledger, nodes: Array, part: slice) -> None:
    own = nodes[part]
    _choose(listing.outer, ledger, own, listing.widths, np.empty(listing.widths[own].max()))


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
def _digest_exits(outer: Outer, slots: Array, worth: Any, settings: Array, digests: Any) -> None:
    """128 bits that stand for all that a setting's worth depends on."""
    for row in range(len(settings)):
        place = outer.starts[settings[row]]
        pattern = outer.patterns[-1 - outer.stream[place]]
        one = scramble(outer.scene_of[settings[row]] << 32 | pattern.start)
        other = scramble(one)
        for index in range(pattern.start, pattern.stop):
            entry = outer.entries[index]
            slot = slots[outer.stream[place + 1 + entry.target]] + entry.slot
            one, other = scramble(other ^ worth[slot, 0]), scramble(one ^ worth[slot, 1])
        digests[row, 0], digests[row, 1] = one, other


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
