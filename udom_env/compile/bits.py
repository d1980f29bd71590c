"""Sets of small numbers, such as rooms, held as the bits of a few words.

A set may be declared with more or fewer words than `Bits`. Of two, the shorter holds all members.
"""

from collections.abc import Iterable
from typing import Annotated, Any, TypeVar

import numpy as np

from udom_env.compile.intrinsics import either, store_eight_bits, store_four_bits, unsigned
from udom_env.compile.jit import rule
from udom_env.compile.records import I64, Array, Vec

T = TypeVar("T")

WORDS = 4
Bits = Annotated[Vec[I64], WORDS]


def bits_of(members: Iterable[int], words: int = WORDS) -> Any:
    """A set with these members."""
    flags = np.zeros(64 * words, np.bool_)
    flags[list(members)] = True
    return np.packbits(flags, bitorder="little").view(np.int64)


def fill_bits(bits: Any, members: Iterable[int]) -> None:
    """Give a record's set just these members."""
    bits[:] = bits_of(members, len(bits))


def flags_of(bits: Any, count: int) -> Array:
    """The first `count` bits as booleans, along the last axis."""
    octets = np.ascontiguousarray(np.atleast_1d(bits)).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=count, bitorder="little").view(np.bool_)


def members_of(bits: Any, names: Iterable[T]) -> list[T]:
    """Those of the names whose bit is set."""
    listed = list(names)
    return [listed[number] for number in np.flatnonzero(flags_of(bits, len(listed)))]


@rule
def has(bits: Bits, member: int) -> bool:
    """Whether it is in the set."""
    return (bits[unsigned(member >> 6)] >> (member & 63)) & 1 == 1


@rule
def insert(bits: Bits, member: int) -> None:
    """Add it to the set."""
    bits[unsigned(member >> 6)] |= 1 << (member & 63)


@rule
def remove(bits: Bits, member: int) -> None:
    """Take it from the set."""
    bits[unsigned(member >> 6)] &= ~(1 << (member & 63))


@rule
def empty(bits: Bits) -> None:
    """Take every member from the set."""
    for word in range(len(bits)):
        bits[word] = 0


@rule
def covers(bits: Bits, other: Bits) -> bool:
    """Whether the first set has every member of the other."""
    missing = 0
    for word in range(min(len(bits), len(other))):
        missing |= other[word] & ~bits[word]
    return missing == 0


@rule
def meets(bits: Bits, other: Bits) -> bool:
    """Whether two sets share a member."""
    shared = 0
    for word in range(min(len(bits), len(other))):
        shared |= other[word] & bits[word]
    return shared != 0


@rule
def spread(bits: Bits, count: int, row: Vec[Any], first: int, shown: int = 1) -> None:
    """Write `count` flags from `row[first]` on: if `shown` is 1, a one for each member."""
    spread_word(either(shown == 1, bits[0], 0), min(count, 64), row, first)
    if len(bits) > 1 and count > 64:
        for word in range(1, (count + 63) >> 6):
            spread_word(
                bits[unsigned(word)] & -shown, min(count - 64 * word, 64), row, first + 64 * word
            )


@rule
def spread_word(word: int, count: int, row: Vec[Any], first: int) -> None:
    """As `spread`, for a set that is held in one number.

    The stores overlap, so as to end at the last flag. A masked store would be simpler, but it is
    slow without AVX-512, and a loop over the bits would be the slowest part of a step.
    """
    if count >= 8:
        store_eight_bits(row, first, word)
        store_eight_bits(row, first + count - 8, word >> (count - 8))
        if count > 16:
            store_eight_bits(row, first + 8, word >> 8)
        if count > 24:
            for done in range(16, count - 8, 8):
                store_eight_bits(row, first + done, word >> done)
    elif count >= 4:
        store_four_bits(row, first, word)
        store_four_bits(row, first + count - 4, word >> (count - 4))
    elif count:
        row[unsigned(first)] = word & 1
        row[unsigned(first + (count >> 1))] = (word >> (count >> 1)) & 1
        row[unsigned(first + count - 1)] = (word >> (count - 1)) & 1


@rule
def clear_row(row: Vec[float]) -> None:
    """With overlapping stores too, which for one row is quicker than a call to memset."""
    if len(row) >= 16:
        for first in range(0, len(row), 16):
            store_eight_bits(row, min(first, len(row) - 16), 0)
            store_eight_bits(row, min(first, len(row) - 16) + 8, 0)
    else:
        spread_word(0, len(row), row, 0)
