# mypy: disable-error-code="empty-body"
"""Operations for compiled code that Numba lacks: on whole records, on vectors, and for threads."""

from typing import Any, TypeVar

import numpy as np

from udom_env.compile.jit import intrinsic, rule
from udom_env.compile.records import Vec

R = TypeVar("R")


@intrinsic
def blank(kind: type[R]) -> R:
    """A zeroed record on the stack. It lasts as long as the function that asked for it."""


@intrinsic
def clear(record: object) -> None:
    """Set every field to zero."""


@intrinsic
def copy(target: R, source: R) -> None:
    """Copy one record into another."""


@intrinsic
def word_count(record: object) -> int:
    """The record's size in 64-bit words, as a constant."""


@intrinsic
def words(record: object) -> Vec[int]:
    """A pointer to the 64-bit words of a record, or of a whole array."""


@intrinsic
def add(target: R, other: R) -> None:
    """Add to each field, for records whose fields are all I64."""


@intrinsic
def add_weighted(sums: Vec[float], weight: float, values: Vec[float]) -> None:
    """`sums += weight * values` for arrays in records, as one vector."""


@intrinsic
def either(condition: bool, this: int, that: int) -> int:
    """`this if condition else that` without a branch, for what cannot be predicted."""


@intrinsic
def greater(first: Vec[int], second: Vec[int]) -> int:
    """A bit for each place at which the first of two arrays in records has the larger number."""


@intrinsic
def places_of(number: int, numbers: Vec[int]) -> int:
    """A bit for each place at which a record's array of 64 holds the number."""


@intrinsic
def assign(bits: Vec[int], other: Vec[int]) -> None:
    """Make a set equal to another."""


@intrinsic
def include(bits: Vec[int], other: Vec[int]) -> None:
    """Add another set's members to a set."""


@intrinsic
def exclude(bits: Vec[int], other: Vec[int]) -> None:
    """Take another set's members from a set."""


@intrinsic
def size_of(word: int) -> int:
    """How many members a set has that is held in one number."""


@intrinsic
def lowest(word: int) -> int:
    """The least member of a set that is held in one number, and is not empty."""


@intrinsic
def store_quotients(counts: tuple[Any, ...], divisors: Any, row: Vec[float], first: int) -> None:
    """Write the counts from `row[first]` on, each divided by the divisor at the same place."""


@intrinsic
def store_eight_quotients(counts: Any, start: int, divisors: Any, row: Any, first: int) -> None:
    """As `store_quotients`, for eight counts of an array."""


@intrinsic
def store_flag(flag: bool, row: Vec[float], index: int) -> None:
    """`row[index] = flag`, which the compiler would turn into a branch."""


@intrinsic
def store_four_bits(row: Vec[Any], first: int, word: int) -> None: ...


@intrinsic
def store_eight_bits(row: Vec[Any], first: int, word: int) -> None: ...


@intrinsic
def prefetch(array: Any, row: int, line: int) -> None:
    """Start fetching one cache line of a row. Past the array's end it does nothing."""


@intrinsic
def clear_rows(array: Any, first: int, stop: int) -> None: ...


@intrinsic
def copy_rows(target: Any, source: Any, first: int, stop: int) -> None: ...


@intrinsic
def assume_no_overlap() -> None:
    """Promise that no two arguments of the calling function share memory that it writes.

    The compiler can then keep the rules' numbers in registers across a loop over games.
    """


@intrinsic
def fetch_and_add(numbers: Any, index: int, amount: int) -> int:
    """Add to a number that threads share, and return what it was."""


@intrinsic
def read_shared(numbers: Any, index: int) -> int: ...


@rule
def unsigned(index: int) -> int:
    """An index that Numba need not test for counting from the end."""
    return np.uint64(index)  # type: ignore[return-value]


@rule
def dot(record: object, weights: Vec[float]) -> float:
    """The weighted sum of a record of I64 fields, added in their order, as a step's reward is."""
    total = 0.0
    for index in range(word_count(record)):
        total += weights[index] * words(record)[index]
    return total


@rule
def same(first: R, second: R) -> bool:
    differences = 0
    for index in range(word_count(first)):
        differences |= words(first)[index] ^ words(second)[index]
    return differences == 0
