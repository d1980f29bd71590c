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
    def word_count(record: object) -> int: ...
    def words(record: object) -> Vec[int]: ...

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


@rule
def clear(record: object) -> None:
    for index in range(word_count(record)):
        words(record)[index] = 0


@rule
def copy(target: R, source: R) -> None:
    for index in range(word_count(target)):
        words(target)[index] = words(source)[index]


@rule
def add(target: R, source: R) -> None:
    """Add field by field, for records whose fields are all I64."""
    for index in range(word_count(target)):
        words(target)[index] += words(source)[index]


@rule
def same(first: R, second: R) -> bool:
    differences = 0
    for index in range(word_count(first)):
        differences |= words(first)[index] ^ words(second)[index]
    return differences == 0
