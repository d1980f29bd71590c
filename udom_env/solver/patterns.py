"""The moves of the outer graph's nodes, at every stake at once.

What a move does at each stake is its *pattern*: for each outcome its chance, what it counts, which
of the move's few targets it leads to, and with what stake. Millions of moves share a few patterns,
so a node is stored as just a pattern's number and some targets for each of its moves.
"""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from udom_env.compile.jit import kernel
from udom_env.compile.records import (
    F64,
    I16,
    I32,
    I64,
    Array,
    Record,
    Vec,
    as_words,
    joined_rows,
    take,
)
from udom_env.core.game import NO_ACTION, OVER
from udom_env.dice.roll import scramble
from udom_env.solver.keys import Packer
from udom_env.solver.listing import Listed, enumerate_outcomes
from udom_env.solver.scenes import Scenes
from udom_env.solver.table import KeyTable, places_within

NOT_A_SCENE = -1
_RECENT = 1_024  # rows that `_distinct` remembers
# Odd numbers, by which the words of a row are multiplied to hash it.
_MIXERS = np.random.default_rng(0).integers(0, 2**62, 1_024) * 2 + 1


class Entry(Record):
    """One outcome of a pattern."""

    chance: F64
    row: I32  # the stake less 1; for a setting, the exit
    target: I16  # of the move's own
    slot: I16  # the stake there, less 1


class Outcomes(NamedTuple):
    entries: Array
    owners: Array  # nodes
    actions: Array
    targets: Array  # rows of `Moves.keys`
    counted: Array  # rows of `Moves.counters`


class Moves(NamedTuple):
    """Of some nodes."""

    keys: Array  # of their targets
    turns: Array  # at those
    stream: Array  # for each move -1 - its number, and then its targets
    lengths: Array  # of each node's part of the stream
    digests: Array  # of each move's pattern
    outcomes: Outcomes
    move_of: Array  # each outcome's
    counters: Array


def stakes_in(packer: Packer, states: Array) -> Array:
    """A view of that field."""
    return reduce(np.ndarray.__getitem__, packer.scene.stake.split("."), states)


def list_moves(packer: Packer, scenes: Scenes, keys: Array, scene_of: Array) -> Moves:
    """A setting has one move, whose rows are the exits of its scene."""
    movers, owners, rows = _movers(packer, scenes, keys, scene_of)
    targets, turns, counters, parts = KeyTable(packer.words), list[Array](), list[Array](), []
    for listed in enumerate_outcomes(packer.rules, movers):
        outcomes, sources = listed.outcomes, listed.outcomes["source"].copy()
        entries, stakes = np.empty(len(outcomes), Entry.dtype), stakes_in(packer, listed.afters)
        entries["chance"], entries["row"] = outcomes["chance"], rows[sources]
        entries["slot"] = np.maximum(stakes - 1, 0) * (outcomes["turn"] != OVER)
        np.minimum(stakes, 1, out=stakes)
        numbers = _number_targets(packer, listed, targets, turns)
        counted, firsts = _distinct_rows(listed.counter_records)
        counted += sum(map(len, counters))
        counters.append(as_words(take(listed.counter_records, firsts)))
        parts.append((entries, owners[sources], outcomes["action"].copy(), numbers, counted))
    found, counts = Outcomes(*map(joined_rows, zip(*parts, strict=True))), np.concatenate(counters)
    size, codes = len(found.entries), counts @ _MIXERS[: counts.shape[1]]
    stream, move_of = np.empty(2 * size, np.int32), np.empty(size, np.int32)
    lengths, moves = np.zeros(len(keys), np.int64), np.empty(size, _Move.dtype)
    by_action = np.full(len(packer.rules.action_names) + 1, -1, np.int32)
    bits, links = as_words(found.entries)[:, 0], np.empty((size, 2), np.int32)
    count = _group(found, bits, codes, by_action, links, moves, move_of, stream, lengths)
    stream, digests = stream[: lengths.sum()], moves["digest"][:count, None]
    return Moves(
        targets.keys, np.concatenate(turns), stream, lengths, digests, found, move_of, counts
    )


def _movers(packer: Packer, scenes: Scenes, keys: Array, scene_of: Array) -> tuple[Array, ...]:
    """Each node at each stake, or at each exit. Each comes with its node and its row."""
    states, (exits, starts) = packer.unpack(keys), scenes.exits.arrays
    is_scene = scene_of != NOT_A_SCENE
    counts = np.where(is_scene, starts[scene_of + 1] - starts[scene_of], packer.widths(keys))
    owners, rows = np.repeat(np.arange(len(keys), dtype=np.int32), counts), places_within(counts)
    movers = take(states, owners)
    stakes = stakes_in(packer, movers)
    stakes *= (rows + 1).astype(stakes.dtype)
    own = np.zeros(1, states.dtype)
    record = own[packer.scene.record]
    record.view((np.uint8, record.itemsize))[:] = 255
    exit_of = np.where(is_scene[owners], starts[scene_of[owners]] + rows, -1)
    _put_exits(as_words(movers), exit_of, exits, as_words(own)[0])
    return movers, owners, rows


def _number_targets(packer: Packer, listed: Listed, table: KeyTable, turns: list[Array]) -> Array:
    """Most outcomes differ only in their stakes, and need not be packed apart."""
    picks, firsts = _distinct_rows(listed.afters)
    keys, own_turns = packer.pack(take(listed.afters, firsts)), listed.outcomes["turn"][firsts]
    keys[own_turns == OVER] = 0
    known, numbers = len(table), table.number(keys)
    turns.append(np.empty(len(table) - known, np.int8))
    turns[-1][numbers[numbers >= known] - known] = own_turns[numbers >= known]
    targets: Array = numbers[picks]
    return targets


def _distinct_rows(records: Array) -> tuple[Array, Array]:
    """Each row's place among some that cover them all, and those rows. A few may be repeats."""
    picks, firsts = np.empty((2, len(records)), np.int32)
    recent = np.full(_RECENT, -1, np.int32)
    return picks, firsts[: _distinct(as_words(records), _MIXERS, recent, picks, firsts)]


@kernel
def _put_exits(movers: Any, exit_of: Array, exits: Any, record: Array) -> None:
    for row in range(len(movers)):
        for word in range(len(record) if exit_of[row] >= 0 else 0):
            kept = movers[row, word] & ~record[word]
            movers[row, word] = kept | exits[exit_of[row], word] & record[word]


@kernel
def _distinct(rows: Any, mixers: Array, recent: Array, picks: Array, firsts: Array) -> int:
    count, words = 0, rows.shape[1]
    for row in range(len(rows)):
        mixed = np.uint64(0)
        for word in range(min(words, len(mixers))):
            mixed += np.uint64(rows[row, word]) * np.uint64(mixers[word])
        place = scramble(int(mixed)) & (_RECENT - 1)
        differences = int(recent[place] < 0)
        for word in range(0 if differences else words):
            differences |= rows[row, word] ^ rows[firsts[recent[place]], word]
        if differences:
            recent[place], firsts[count] = count, row
            count += 1
        picks[row] = recent[place]
    return count


class _Move(Record):
    digest: I64
    targets: I32  # how many
    last: I32  # the link of the latest, or -1


@kernel
def _group(
    outcomes: Outcomes,
    chance_bits: Array,
    codes: Array,
    by_action: Array,
    links: Any,  # each a target and the link before it
    moves: Vec[_Move],
    move_of: Array,
    stream: Array,
    lengths: Array,
) -> int:
    """Sort each node's outcomes into moves, by their action. Returns how many moves there are."""
    count = first_move = linked = written = 0
    for index in range(len(move_of)):
        entry, action = outcomes.entries[index], outcomes.actions[index] - NO_ACTION
        if by_action[action] < first_move:
            by_action[action], count = count, count + 1
            moves[count - 1].digest, moves[count - 1].targets = action > 0, 0
            moves[count - 1].last = -1
        move_of[index] = by_action[action]
        move = moves[move_of[index]]
        link, entry.target = move.last, move.targets - 1
        while link >= 0 and links[link, 0] != outcomes.targets[index]:
            link, entry.target = links[link, 1], entry.target - 1
        if link < 0:
            links[linked, 0], links[linked, 1] = outcomes.targets[index], move.last
            move.last, entry.target, linked = linked, move.targets, linked + 1
            move.targets += 1
        places = entry.row << 32 | entry.target << 16 | entry.slot
        own = scramble(scramble(codes[outcomes.counted[index]]) ^ places) ^ chance_bits[index]
        move.digest = scramble(scramble(move.digest) ^ own)
        owner = outcomes.owners[index]
        if index + 1 == len(move_of) or outcomes.owners[index + 1] != owner:
            for number in range(first_move, count):
                stream[written], link = -1 - number, moves[number].last
                for place in range(moves[number].targets, 0, -1):
                    stream[written + place], link = links[link, 0], links[link, 1]
                written += 1 + moves[number].targets
                lengths[owner] += 1 + moves[number].targets
            first_move = count
    return count
