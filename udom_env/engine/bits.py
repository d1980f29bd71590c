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
from numba.np.numpy_support import as_dtype

from udom_env.engine.jit import rule
from udom_env.engine.lanes import either
from udom_env.engine.memory import unsigned
from udom_env.engine.records import I64, Array, Vec

WORDS = 4
Bits = Annotated[Vec[I64], WORDS]
Word = Annotated[Vec[I64], 1]  # a set of at most 64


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
    """Write `count` flags from `row[first]` on: if `shown` is 1, a one for each member."""
    if count <= 64:
        spread_word(either(shown == 1, bits[0], 0), count, row, first)
        return
    for done in range(0, count - 8, 8):
        _store_eight(row, first + done, (bits[unsigned(done >> 6)] >> (done & 63)) & -shown)
    for member in range(count - 8, count):
        row[unsigned(first + member)] = has(bits, member) & shown


@rule
def spread_word(word: int, count: int, row: Vec[Any], first: int) -> None:
    """As `spread`, for a set that is held in one number.

    The stores overlap, so as to end at the last flag. A masked store would be simpler, but it is
    slow without AVX-512, and a loop over the bits would be the slowest part of a step.
    """
    if count >= 8:
        _store_eight(row, first, word)
        _store_eight(row, first + count - 8, word >> (count - 8))
        if count > 16:
            for done in range(8, count - 8, 8):
                _store_eight(row, first + done, word >> done)
    elif count >= 4:
        _store_four(row, first, word)
        _store_four(row, first + count - 4, word >> (count - 4))
    elif count:
        row[unsigned(first)] = word & 1
        row[unsigned(first + (count >> 1))] = (word >> (count >> 1)) & 1
        row[unsigned(first + count - 1)] = (word >> (count - 1)) & 1


@rule
def lowest(word: int) -> int:
    """The least member of a set that is held in one number, and is not empty."""
    member: int = trailing_zeros(word)
    return member


if TYPE_CHECKING:

    def assign(bits: Bits, other: Bits) -> None: ...
    def include(bits: Bits, other: Bits) -> None: ...
    def exclude(bits: Bits, other: Bits) -> None: ...
    def _store_four(row: Vec[Any], first: int, word: int) -> None: ...
    def _store_eight(row: Vec[Any], first: int, word: int) -> None: ...
    def _count_ones(word: int) -> int: ...

else:

    def _load_words(context, builder, kind, array, count):
        vector = ir.VectorType(context.get_data_type(kind.dtype), count)
        data = context.make_array(kind)(context, builder, array).data
        place = builder.bitcast(data, vector.as_pointer())
        return place, builder.load(place, align=1, typ=vector)

    def _in_place(combine):
        """Changes a record's set by another's, as one vector: a loop would test for overlap."""

        def typed(typing_context, bits, other):
            def generate(context, builder, signature, arguments):
                (place, these), (_, those) = (
                    _load_words(context, builder, kind, it, other.shape[0])
                    for kind, it in zip(signature.args, arguments, strict=True)
                )
                if bits.dtype != other.dtype:
                    resize = builder.sext if bits.dtype > other.dtype else builder.trunc
                    those = resize(those, these.type)
                builder.store(combine(builder, these, those), place, align=1)

            assert bits.dtype.signed
            assert other.dtype.signed
            assert bits.shape >= other.shape
            return types.void(bits, other), generate

        return intrinsic(typed)

    assign = _in_place(lambda builder, bits, other: other)
    include = _in_place(lambda builder, bits, other: builder.or_(bits, other))
    exclude = _in_place(lambda builder, bits, other: builder.and_(bits, builder.not_(other)))

    @intrinsic
    def _count_ones(typing_context, word):
        return types.int64(types.int64), lambda context, builder, _, words: builder.ctpop(words[0])

    def _flag_store(width):
        """Writes a word's lowest bits as one vector, which it looks up."""
        flags = np.arange(2**width)[:, None] >> np.arange(width) & 1

        def typed(typing_context, row, first, word):
            def generate(context, builder, signature, arguments):
                table = flags.astype(as_dtype(row.dtype))
                name = f"flags_{width}_{table.dtype}"
                text = cgutils.make_bytearray(table.tobytes())
                constant = context.insert_unique_const(builder.module, name, text)
                constant.align = 32
                vector = ir.VectorType(context.get_data_type(row.dtype), width).as_pointer()
                low_bits = builder.and_(arguments[2], arguments[2].type(len(table) - 1))
                entry = builder.gep(builder.bitcast(constant, vector), [low_bits])
                data = context.make_array(row)(context, builder, arguments[0]).data
                place = builder.bitcast(builder.gep(data, [arguments[1]]), vector)
                builder.store(builder.load(entry, typ=vector.pointee), place, align=1)

            assert row.layout == "C"
            return types.void(row, types.int64, types.int64), generate

        return intrinsic(typed)

    _store_four, _store_eight = _flag_store(4), _flag_store(8)
