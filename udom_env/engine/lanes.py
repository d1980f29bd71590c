"""Small counts. A short array of them is handled as one vector, where Numba would loop."""

from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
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

else:

    def _load(context, builder, kind, array):
        vector = ir.VectorType(context.get_data_type(kind.dtype), kind.shape[0])
        data = context.make_array(kind)(context, builder, array).data
        return builder.load(builder.bitcast(data, vector.as_pointer()), align=1, typ=vector)

    @intrinsic
    def store_scaled(typing_context, counts, factor, row, first):
        """Write every count of a record's array, times the factor, from `row[first]` on."""

        def generate(context, builder, signature, arguments):
            floats = ir.VectorType(ir.FloatType(), counts.shape[0])
            factors = floats(None)
            for lane in range(floats.count):
                factors = builder.insert_element(factors, arguments[1], ir.IntType(32)(lane))
            values = builder.sitofp(_load(context, builder, counts, arguments[0]), floats)
            data = context.make_array(row)(context, builder, arguments[2]).data
            place = builder.bitcast(builder.gep(data, [arguments[3]]), floats.as_pointer())
            builder.store(builder.fmul(values, factors), place, align=4)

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
