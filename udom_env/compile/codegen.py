# mypy: disable-error-code="no-untyped-def, no-untyped-call"
"""The LLVM code of each function in `udom_env.compile.intrinsics`, which says what they do."""

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.numpy_support import as_dtype

_WORD, _SHORT = ir.IntType(64), ir.IntType(32)


@intrinsic
def blank(typing_context, dtype):
    def generate(context, builder, signature, arguments):
        shape = ir.ArrayType(_WORD, -(-dtype.dtype.size // 8))
        space = cgutils.alloca_once(builder, shape, zfill=True)
        return builder.bitcast(space, context.get_value_type(dtype.dtype))

    return dtype.dtype(dtype), generate


@intrinsic
def word_count(typing_context, record):
    assert record.size % 8 == 0, "the record must fill whole words"
    return types.int64(record), lambda *_: ir.Constant(_WORD, record.size // 8)


@intrinsic
def words(typing_context, record):
    def generate(context, builder, signature, arguments):
        (start,) = arguments
        if isinstance(record, types.Array):
            start = context.make_array(record)(context, builder, start).data
        return builder.bitcast(start, _WORD.as_pointer())

    return types.CPointer(types.int64)(record), generate


@intrinsic
def copy(typing_context, target, source):
    def generate(context, builder, signature, arguments):
        cgutils.raw_memcpy(builder, *arguments, _WORD(target.size), 1)

    assert target.size == source.size
    return types.void(target, source), generate


@intrinsic
def add(typing_context, target, other):
    def generate(context, builder, signature, arguments):
        # As one vector, since a loop over the words is not vectorised.
        these, those = (_load_vector(builder, it, _WORD, target.size // 8) for it in arguments)
        sums = builder.bitcast(arguments[0], these.type.as_pointer())
        builder.store(builder.add(these, those), sums, align=8)

    assert target == other
    return types.void(target, other), generate


def _load_vector(builder, pointer, item, count):
    vector = ir.VectorType(item, count)
    return builder.load(builder.bitcast(pointer, vector.as_pointer()), align=8, typ=vector)


@intrinsic
def prefetch(typing_context, array, row, line):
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
    def generate(context, builder, signature, arguments):
        for argument in builder.function.args:
            if isinstance(argument.type, ir.PointerType):
                argument.add_attribute("noalias")

    return types.void(), generate


@intrinsic
def fetch_and_add(typing_context, numbers, index, amount):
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


@intrinsic
def greater(typing_context, first, second):
    def generate(context, builder, signature, arguments):
        counts = [
            _load_from(context, builder, first, it, _WORD(0), first.shape[0]) for it in arguments
        ]
        flags = builder.icmp_signed(">", *counts)
        return builder.zext(builder.bitcast(flags, ir.IntType(first.shape[0])), ir.IntType(64))

    assert first == second
    return types.int64(first, second), generate


@intrinsic
def places_of(typing_context, number, numbers):
    def generate(context, builder, signature, arguments):
        held = _load_from(context, builder, numbers, arguments[1], _WORD(0), numbers.shape[0])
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
def store_flag(typing_context, flag, row, index):
    def generate(context, builder, signature, arguments):
        one = builder.bitcast(ir.FloatType()(1), _SHORT)
        _store(context, builder, builder.select(arguments[0], one, _SHORT(0)), row, *arguments[1:])

    assert (row.layout, row.dtype) == ("C", types.float32)
    return types.void(types.boolean, row, types.int64), generate


@intrinsic
def either(typing_context, condition, this, that):
    def generate(context, builder, signature, arguments):
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), generate


def _load_words(context, builder, kind, array, count):
    vector = ir.VectorType(context.get_data_type(kind.dtype), count)
    data = context.make_array(kind)(context, builder, array).data
    place = builder.bitcast(data, vector.as_pointer())
    return place, builder.load(place, align=1, typ=vector)


@intrinsic
def add_weighted(typing_context, sums, weight, values):
    def generate(context, builder, signature, arguments):
        (place, totals), (_, terms) = (
            _load_words(context, builder, signature.args[n], arguments[n], sums.shape[0])
            for n in (0, 2)
        )
        weights = terms.type(None)
        for lane in range(sums.shape[0]):
            weights = builder.insert_element(weights, arguments[1], _SHORT(lane))
        builder.store(builder.fadd(totals, builder.fmul(weights, terms)), place, align=1)

    assert sums == values
    return types.void(sums, types.float64, values), generate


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
def size_of(typing_context, word):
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


store_four_bits, store_eight_bits = _flag_store(4), _flag_store(8)


@intrinsic
def lowest(typing_context, word):
    def generate(context, builder, signature, arguments):
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


@intrinsic
def clear(typing_context, record):
    def generate(context, builder, signature, arguments):
        cgutils.memset(builder, arguments[0], _WORD(record.size), 0)

    return types.void(record), generate


@intrinsic
def store_quotients(typing_context, counts, divisors, row, first):
    def generate(context, builder, signature, arguments):
        numbers = list(zip(cgutils.unpack_tuple(builder, arguments[0]), counts, strict=True))
        # Only full registers, which may overlap: stray bits in a spare lane can divide slowly.
        width = 4 if len(numbers) >= 4 else 1
        for start in range(0, len(numbers), width):
            start = min(start, len(numbers) - width)
            floats = _as_floats(context, builder, numbers[start : start + width])
            at = builder.add(arguments[3], _WORD(start))
            below = _load_from(context, builder, divisors, arguments[1], at, width)
            _store(context, builder, builder.fdiv(floats, below), row, arguments[2], at)

    assert row.layout == divisors.layout == "C"
    return types.void(counts, divisors, row, types.int64), generate


def _as_floats(context, builder, numbers):
    """Short numbers are converted together. Only AVX-512 could do that for long ones."""
    shorts = [
        context.cast(builder, it, kind, types.int32) if _is_short(kind) else _SHORT(0)
        for it, kind in numbers
    ]
    floats = builder.sitofp(_vector(builder, shorts), ir.VectorType(ir.FloatType(), len(numbers)))
    for lane, (number, kind) in enumerate(numbers):
        if not _is_short(kind):
            converted = context.cast(builder, number, kind, types.float32)
            floats = builder.insert_element(floats, converted, _SHORT(lane))
    return floats


def _is_short(kind):
    return kind in (types.boolean, types.int8, types.int16, types.int32)


@intrinsic
def store_eight_quotients(typing_context, counts, start, divisors, row, first):
    def generate(context, builder, signature, arguments):
        reals = ir.VectorType(ir.FloatType(), 8)
        numbers = _load_from(context, builder, counts, arguments[0], arguments[1], 8)
        below = _load_from(context, builder, divisors, arguments[2], arguments[4], 8)
        quotients = builder.fdiv(builder.sitofp(numbers, reals), below)
        _store(context, builder, quotients, row, *arguments[3:])

    assert row.layout == divisors.layout == "C"
    return types.void(counts, types.int64, divisors, row, types.int64), generate


def _load_from(context, builder, kind, array, first, count):
    vector = ir.VectorType(context.get_data_type(kind.dtype), count)
    place = builder.gep(context.make_array(kind)(context, builder, array).data, [first])
    return builder.load(builder.bitcast(place, vector.as_pointer()), align=1, typ=vector)
