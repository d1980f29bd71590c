"""Whole-record operations for compiled code, which Numba lacks."""

from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from udom_env.engine.jit import rule
from udom_env.engine.records import Vec

R = TypeVar("R")
_WORD = ir.IntType(64)

if TYPE_CHECKING:

    def blank(dtype: np.dtype[np.void]) -> Any: ...
    def trailing(record: object, dtype: np.dtype[np.void]) -> Any: ...
    def as_record(row: Vec[int], dtype: np.dtype[np.void]) -> Any: ...
    def word_count(record: object) -> int: ...
    def words(record: object) -> Vec[int]: ...
    def copy(target: R, source: R) -> None: ...
    def subtract(target: R, later: R, earlier: R) -> None: ...
    def dot(record: object, weights: Vec[float]) -> float: ...
    def prefetch(array: Any, row: int, line: int) -> None: ...
    def clear_rows(array: Any, first: int, stop: int) -> None: ...
    def copy_rows(target: Any, source: Any, first: int, stop: int) -> None: ...
    def assume_no_overlap() -> None: ...
    def fetch_and_add(numbers: Any, index: int, amount: int) -> int: ...
    def read_shared(numbers: Any, index: int) -> int: ...

else:
    from numba import types

    @intrinsic
    def blank(typing_context, dtype):
        """A zeroed record on the stack. It lasts as long as the function that asked for it."""

        def generate(context, builder, signature, arguments):
            shape = ir.ArrayType(_WORD, -(-dtype.dtype.size // 8))
            space = cgutils.alloca_once(builder, shape, zfill=True)
            return builder.bitcast(space, context.get_value_type(dtype.dtype))

        return dtype.dtype(dtype), generate

    @intrinsic
    def trailing(typing_context, record, dtype):
        """A view of a record's last fields, which must be just those of the other type."""
        skipped = record.size - dtype.dtype.size

        def generate(context, builder, signature, arguments):
            kind = context.get_value_type(dtype.dtype)
            return cgutils.pointer_add(builder, arguments[0], skipped, kind)

        for name, field in dtype.dtype.fields.items():
            assert record.fields[name] == field._replace(offset=skipped + field.offset)
        return dtype.dtype(record, dtype), generate

    @intrinsic
    def as_record(typing_context, row, dtype):
        """A view of a row of words, which must be as long as the record."""

        def generate(context, builder, signature, arguments):
            data = context.make_array(row)(context, builder, arguments[0]).data
            return builder.bitcast(data, context.get_value_type(dtype.dtype))

        assert row.layout == "C"
        return dtype.dtype(row, dtype), generate

    @intrinsic
    def word_count(typing_context, record):
        """The record's size in 64-bit words, as a constant."""
        assert record.size % 8 == 0, "the record must fill whole words"
        return types.int64(record), lambda *_: ir.Constant(_WORD, record.size // 8)

    @intrinsic
    def words(typing_context, record):
        """A pointer to the record's 64-bit words."""

        def generate(context, builder, signature, arguments):
            return builder.bitcast(arguments[0], _WORD.as_pointer())

        return types.CPointer(types.int64)(record), generate

    @intrinsic
    def copy(typing_context, target, source):
        def generate(context, builder, signature, arguments):
            cgutils.raw_memcpy(builder, *arguments, _WORD(target.size), 1)

        assert target == source
        return types.void(target, source), generate

    @intrinsic
    def subtract(typing_context, target, later, earlier):
        """Field by field, for records whose fields are all I64."""

        def generate(context, builder, signature, arguments):
            # As one vector, since a loop over the words is not vectorised.
            new, old = (_load_vector(builder, it, _WORD, later.size // 8) for it in arguments[1:])
            gains = builder.bitcast(arguments[0], old.type.as_pointer())
            builder.store(builder.sub(new, old), gains, align=8)

        assert target == later == earlier
        return types.void(target, later, earlier), generate

    @intrinsic
    def dot(typing_context, record, weights):
        """The weighted sum of a record of I64 fields, added in the same order on any machine."""

        def generate(context, builder, signature, arguments):
            count, real = record.size // 8, ir.DoubleType()
            factors = context.make_array(weights)(context, builder, arguments[1]).data
            numbers = _as_reals(builder, _load_vector(builder, arguments[0], _WORD, count))
            terms = builder.fmul(numbers, _load_vector(builder, factors, real, count))
            while count > 1:
                half = 1 << (count - 1).bit_length() - 1
                places = ir.VectorType(ir.IntType(32), half)
                lower, upper = (
                    builder.shuffle_vector(
                        terms, terms.type(None), places(list(range(at, at + half)))
                    )
                    for at in (0, half)
                )
                terms, count = builder.fadd(lower, upper), half
            return builder.extract_element(terms, _WORD(0))

        assert weights.shape[0] * 8 >= record.size
        return types.float64(record, weights), generate

    def _as_reals(builder, numbers):
        """Exact below 2**51. Only AVX-512 can convert a vector of 64-bit numbers directly."""
        reals, offset = ir.VectorType(ir.DoubleType(), numbers.type.count), 1.5 * 2**52
        offsets = reals([offset] * reals.count)
        shifted = builder.add(numbers, builder.bitcast(offsets, numbers.type))
        return builder.fsub(builder.bitcast(shifted, reals), offsets)

    def _load_vector(builder, pointer, item, count):
        vector = ir.VectorType(item, count)
        return builder.load(builder.bitcast(pointer, vector.as_pointer()), align=8, typ=vector)

    @intrinsic
    def prefetch(typing_context, array, row, line):
        """Start fetching one cache line of a row. Past the array's end it does nothing."""

        def generate(context, builder, signature, arguments):
            rows = context.make_array(array)(context, builder, arguments[0])
            offset = builder.mul(arguments[1], builder.extract_value(rows.strides, 0))
            offset = builder.add(offset, builder.mul(arguments[2], _WORD(64)))
            place = builder.gep(builder.bitcast(rows.data, cgutils.voidptr_t), [offset])
            options = [ir.IntType(32)(option) for option in (1, 3, 1)]  # to write, soon, data
            kind = ir.FunctionType(ir.VoidType(), [part.type for part in (place, *options)])
            fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
            builder.call(fetch, [place, *options])

        return types.void(array, types.int64, types.int64), generate

    @intrinsic
    def clear_rows(typing_context, array, first, stop):
        def generate(context, builder, signature, arguments):
            cgutils.memset(builder, *_span(context, builder, array, *arguments), 0)

        return types.void(array, types.int64, types.int64), generate

    @intrinsic
    def copy_rows(typing_context, target, source, first, stop):
        def generate(context, builder, signature, arguments):
            (to, size), (start, _) = (
                _span(context, builder, target, it, *arguments[2:]) for it in arguments[:2]
            )
            cgutils.raw_memcpy(builder, to, start, size, 1)

        assert target == source
        return types.void(target, source, types.int64, types.int64), generate

    def _span(context, builder, kind, array, first, stop):
        """Where some rows start, and how many bytes they take."""
        assert kind.layout == "C"
        rows = context.make_array(kind)(context, builder, array)
        stride = builder.extract_value(rows.strides, 0)
        data = builder.bitcast(rows.data, cgutils.voidptr_t)
        size = builder.mul(builder.sub(stop, first), stride)
        return builder.gep(data, [builder.mul(first, stride)]), size

    @intrinsic
    def assume_no_overlap(typing_context):
        """Promise that no two arguments of the calling function share memory that it writes.

        The compiler can then keep the rules' numbers in registers across a loop over games.
        """

        def generate(context, builder, signature, arguments):
            for argument in builder.function.args:
                if isinstance(argument.type, ir.PointerType):
                    argument.add_attribute("noalias")

        return types.void(), generate

    @intrinsic
    def fetch_and_add(typing_context, numbers, index, amount):
        """Add to a number that threads share, and return what it was."""

        def generate(context, builder, signature, arguments):
            data = context.make_array(numbers)(context, builder, arguments[0]).data
            place = builder.gep(data, [arguments[1]])
            return builder.atomic_rmw("add", place, arguments[2], "acq_rel")

        return types.int64(numbers, types.int64, types.int64), generate

    @intrinsic
    def read_shared(typing_context, numbers, index):
        def generate(context, builder, signature, arguments):
            data = context.make_array(numbers)(context, builder, arguments[0]).data
            return builder.load_atomic(builder.gep(data, [arguments[1]]), "acquire", 8)

        return types.int64(numbers, types.int64), generate


@rule
def unsigned(index: int) -> int:
    """An index that Numba need not test for counting from the end."""
    return np.uint64(index)  # type: ignore[return-value]


@rule
def clear(record: object) -> None:
    for index in range(word_count(record)):
        words(record)[index] = 0


@rule
def same(first: R, second: R) -> bool:
    differences = 0
    for index in range(word_count(first)):
        differences |= words(first)[index] ^ words(second)[index]
    return differences == 0
