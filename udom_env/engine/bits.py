"""Sets of small numbers, such as rooms, held as the bits of a few words.

A set may be declared with more or fewer words than `Bits`. `other` is never the longer of two.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from udom_env.engine.jit import rule
from udom_env.engine.memory import unsigned
from udom_env.engine.records import I64, Array, Vec

WORDS = 4
Bits = Annotated[Vec[I64], WORDS]
_CHUNK = 16


def bits_of(members: Iterable[int]) -> Array:
    flags = np.zeros(64 * WORDS, np.bool_)
    flags[list(members)] = True
    return np.packbits(flags, bitorder="little").view(np.int64)


def flags_of(bits: Array, count: int) -> Array:
    """The first `count` bits as booleans, along the last axis."""
    octets = np.ascontiguousarray(bits).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=count, bitorder="little").view(np.bool_)


@rule
def has(bits: Bits, member: int) -> bool:
    return (bits[unsigned(member >> 6)] >> (member & 63)) & 1 == 1


@rule
def insert(bits: Bits, member: int) -> None:
    bits[unsigned(member >> 6)] |= 1 << (member & 63)


@rule
def remove(bits: Bits, member: int) -> None:
    bits[unsigned(member >> 6)] &= ~(1 << (member & 63))


@rule
def empty(bits: Bits) -> None:
    for word in range(len(bits)):
        bits[word] = 0


@rule
def assign(bits: Bits, other: Bits) -> None:
    for word in range(len(other)):
        bits[word] = other[word]


@rule
def include(bits: Bits, other: Bits) -> None:
    for word in range(len(other)):
        bits[word] |= other[word]


@rule
def exclude(bits: Bits, other: Bits) -> None:
    for word in range(len(other)):
        bits[word] &= ~other[word]


@rule
def covers(bits: Bits, other: Bits) -> bool:
    missing = 0
    for word in range(len(other)):
        missing |= other[word] & ~bits[word]
    return missing == 0


@rule
def meets(bits: Bits, other: Bits) -> bool:
    shared = 0
    for word in range(len(other)):
        shared |= other[word] & bits[word]
    return shared != 0


@rule
def size_of(word: int) -> int:
    return _count_ones(word)


@rule
def spread(bits: Bits, count: int, row: Vec[Any], first: int, shown: int) -> None:
    """If `shown` is 1, put a one in a zeroed row at `first + member` for each member."""
    _store_ones(row, first, bits[0] & -shown)  # most sets fit in this, the quickest, chunk
    if count > _CHUNK:
        for done in range(_CHUNK, count, _CHUNK):
            _store_ones(row, first + done, (bits[done >> 6] >> (done & 63)) & -shown)


@rule
def spread_word(word: int, count: int, row: Vec[Any], first: int) -> None:
    """As `spread`, for a set that is held in one number."""
    _store_ones(row, first, word)
    if count > _CHUNK:
        for done in range(_CHUNK, 64, _CHUNK):
            _store_ones(row, first + done, word >> done)


@rule
def lowest(word: int) -> int:
    """The least member of a set that is held in one number, and is not empty."""
    member: int = trailing_zeros(word)
    return member


if TYPE_CHECKING:

    def _store_ones(row: Vec[Any], first: int, chunk: int) -> None: ...
    def _count_ones(word: int) -> int: ...

else:

    @intrinsic
    def _count_ones(typing_context, word):
        return types.int64(types.int64), lambda context, builder, _, words: builder.ctpop(words[0])

    @intrinsic
    def _store_ones(typing_context, row, first, chunk):
        """One masked vector store: a loop over the bits would be the slowest part of a step."""

        def generate(context, builder, signature, arguments):
            item = context.get_data_type(row.dtype)
            data = context.make_array(row)(context, builder, arguments[0]).data
            place = builder.gep(data, [arguments[1]])
            ones = ir.Constant(ir.VectorType(item, _CHUNK), [1] * _CHUNK)
            low_bits = builder.trunc(arguments[2], ir.IntType(_CHUNK))
            lanes = builder.bitcast(low_bits, ir.VectorType(ir.IntType(1), _CHUNK))
            operands = [ones, place, ir.Constant(ir.IntType(32), 1), lanes]
            store = cgutils.get_or_insert_function(
                builder.module,
                ir.FunctionType(ir.VoidType(), [operand.type for operand in operands]),
                f"llvm.masked.store.v{_CHUNK}{item.intrinsic_name}.p0",
            )
            builder.call(store, operands)

        assert row.layout == "C"
        return types.void(row, types.int64, types.int64), generate
