"""Small counts and flags, handled as one vector or without a branch, where Numba would not."""

from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from udom_env.engine.jit import rule
from udom_env.engine.records import Vec


@rule
def scaled(count: int, scale: float) -> Any:
    """As an observation shows it."""
    return np.float32(count) / np.float32(scale)


if TYPE_CHECKING:

    def store_scaled(counts: Vec[int], factor: float, row: Vec[float], first: int) -> None: ...
    def greater(first: Vec[int], second: Vec[int]) -> int: ...
    def places_of(number: int, numbers: Vec[int]) -> int: ...
    def store_quotients(pairs: Any, row: Vec[float], first: int) -> None: ...
    def store_flag(flag: bool, row: Vec[float], index: int) -> None: ...
    def either(condition: bool, this: int, that: int) -> int: ...

else:

    def _load(context, builder, kind, array):
        vector = ir.VectorType(context.get_data_type(kind.dtype), kind.shape[0])
        data = context.make_array(kind)(context, builder, array).data
        return builder.load(builder.bitcast(data, vector.as_pointer()), align=1, typ=vector)

    @intrinsic
    def store_scaled(typing_context, counts, factor, row, first):
        """Write every count of a record's array, times the factor, from `row[first]` on."""

        def generate(context, builder, signature, arguments):
            factors = _vector(builder, [arguments[1]] * counts.shape[0])
            values = builder.sitofp(_load(context, builder, counts, arguments[0]), factors.type)
            _store(context, builder, builder.fmul(values, factors), row, *arguments[2:])

        assert row.layout == "C"
        return types.void(counts, types.float32, row, types.int64), generate

    @intrinsic
    def greater(typing_context, first, second):
        """A bit for each place at which the first of two such arrays has the larger count."""

        def generate(context, builder, signature, arguments):
            counts = [_load(context, builder, first, it) for it in arguments]
            flags = builder.icmp_signed(">", *counts)
            return builder.zext(builder.bitcast(flags, ir.IntType(first.shape[0])), ir.IntType(64))

        assert first == second
        return types.int64(first, second), generate

    @intrinsic
    def places_of(typing_context, number, numbers):
        """A bit for each place at which a record's array of 64 holds the number."""

        def generate(context, builder, signature, arguments):
            held = _load(context, builder, numbers, arguments[1])
            flags = builder.icmp_signed("==", held, _vector(builder, [arguments[0]] * 64))
            return builder.bitcast(flags, ir.IntType(64))

        assert numbers.shape == (64,)
        return types.int64(numbers.dtype, numbers), generate

    def _vector(builder, values):
        vector = ir.VectorType(values[0].type, len(values))(None)
        for lane, value in enumerate(values):
            vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
        return vector

    def _store(context, builder, value, kind, row, first):
        data = context.make_array(kind)(context, builder, row).data
        place = builder.bitcast(builder.gep(data, [first]), value.type.as_pointer())
        builder.store(value, place, align=4)

    @intrinsic
    def store_quotients(typing_context, pairs, row, first):
        """`scaled` for each of a tuple of (count, scale) pairs, from `row[first]` on."""

        def generate(context, builder, signature, arguments):
            each = cgutils.unpack_tuple(builder, arguments[0])
            numbers, divisors = ([builder.extract_value(it, at) for it in each] for at in (0, 1))
            # Short numbers are converted together. Only AVX-512 could do that for long ones.
            short, count = ir.IntType(32), len(numbers)
            shorts = [short(0) if it.type.width > 32 else builder.sext(it, short) for it in numbers]
            floats = builder.sitofp(_vector(builder, shorts), ir.VectorType(ir.FloatType(), count))
            for lane, number in enumerate(numbers):
                if number.type.width > 32:
                    converted = builder.sitofp(number, ir.FloatType())
                    floats = builder.insert_element(floats, converted, short(lane))
            quotients = builder.fdiv(floats, _vector(builder, divisors))
            _store(context, builder, quotients, row, *arguments[1:])

        assert row.layout == "C"
        assert all(count.signed and scale == types.float32 for count, scale in pairs)
        return types.void(pairs, row, types.int64), generate

    @intrinsic
    def store_flag(typing_context, flag, row, index):
        """`row[index] = flag`, which the compiler would turn into a branch."""

        def generate(context, builder, signature, arguments):
            word = ir.IntType(32)
            one = builder.bitcast(ir.FloatType()(1), word)
            _store(
                context, builder, builder.select(arguments[0], one, word(0)), row, *arguments[1:]
            )

        assert (row.layout, row.dtype) == ("C", types.float32)
        return types.void(types.boolean, row, types.int64), generate

    @intrinsic
    def either(typing_context, condition, this, that):
        """`this if condition else that` without a branch, for what cannot be predicted."""

        def generate(context, builder, signature, arguments):
            chosen = builder.select(*arguments)
            chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
            return chosen

        return types.int64(types.boolean, types.int64, types.int64), generate
