"""Growing arrays, and a hash table that numbers keys in the order in which they come."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from udom_env.compile.jit import kernel, rule
from udom_env.compile.records import Array
from udom_env.dice.roll import scramble

_FREE = -1


def starts_of(counts: Array) -> Array:
    """Where each list starts, if lists of these lengths lie end to end."""
    starts: Array = counts.cumsum() - counts
    return starts


def places_within(counts: Array) -> Array:
    """0, 1, 2 and so on, starting again after each count."""
    places: Array = np.arange(counts.sum()) - np.repeat(starts_of(counts), counts)
    return places


class Growing:
    """An array to append to. Its spare room is untouched, so it costs no memory yet."""

    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self.space: Array = np.empty((256, *row_shape), dtype)
        self.count = 0

    @property
    def array(self) -> Array:
        return self.space[: self.count]

    def reserve(self, more: int) -> None:
        if self.count + more > len(self.space):
            kept, size = self.array, max(2 * len(self.space), (self.count + more) * 5 // 4)
            self.space = np.empty((size, *kept.shape[1:]), kept.dtype)
            self.array[:] = kept

    def extend(self, rows: Array) -> None:
        self.reserve(len(rows))
        self.space[self.count : self.count + len(rows)] = rows
        self.count += len(rows)


class Ragged:
    """Lists of different lengths, end to end."""

    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self._items, self._starts = Growing(dtype, *row_shape), Growing(np.int64)
        self._starts.extend(np.zeros(1))

    @property
    def arrays(self) -> tuple[Array, Array]:
        """The items, and where each list starts. The last start is the end of the last list."""
        return self._items.array, self._starts.array

    def extend(self, items: Array, lengths: Array) -> None:
        self._starts.extend(self._items.count + lengths.cumsum())
        self._items.extend(items)


class KeyTable:
    """Keys are rows of int64 words."""

    def __init__(self, words: int) -> None:
        self._keys = Growing(np.int64, words)
        self._slots = np.full(256, _FREE, np.int32)

    def __len__(self) -> int:
        return self._keys.count

    @property
    def keys(self) -> Array:
        return self._keys.array

    def number(self, keys: Array) -> Array:
        """Each key's number. New keys are added."""
        self._keys.reserve(len(keys))
        if 2 * (len(self) + len(keys)) > len(self._slots):
            self._rehash(len(self) + len(keys))
        numbers = np.empty(len(keys), np.int32)
        keys = np.ascontiguousarray(keys)
        self._keys.count = _number(self._slots, self._keys.space, len(self), keys, numbers)
        return numbers

    def _rehash(self, capacity: int) -> None:
        self._slots = np.full(1 << (2 * capacity).bit_length(), _FREE, np.int32)
        _refill(self._slots, self.keys)


@rule
def _home(slots: Array, keys: Any, row: int) -> int:
    mixed = 0
    for word in range(keys.shape[1]):
        mixed = scramble(mixed ^ keys[row, word])
    return mixed & (len(slots) - 1)


@kernel
def _number(slots: Array, known: Any, count: int, keys: Any, numbers: Array) -> int:
    # A pass of its own, so that the processor can wait for many cache misses at once.
    for row in range(len(keys)):
        numbers[row] = slots[_home(slots, keys, row)]
    for row in range(len(keys)):
        if numbers[row] != _FREE and _equal(known, numbers[row], keys, row):
            continue
        slot = _home(slots, keys, row)
        while slots[slot] != _FREE and not _equal(known, slots[slot], keys, row):
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] == _FREE:
            slots[slot] = count
            for word in range(keys.shape[1]):
                known[count, word] = keys[row, word]
            count += 1
        numbers[row] = slots[slot]
    return count


@rule
def _equal(known: Any, number: int, keys: Any, row: int) -> bool:
    differences = 0
    for word in range(keys.shape[1]):
        differences |= known[number, word] ^ keys[row, word]
    return differences == 0


@kernel
def _refill(slots: Array, keys: Any) -> None:
    for row in range(len(keys)):
        slot = _home(slots, keys, row)
        while slots[slot] != _FREE:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = row
