"""Records: annotated classes that derive the NumPy dtype which compiled code works on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    NamedTuple,
    ParamSpec,
    Protocol,
    TypeAlias,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import numpy as np
from numpy.typing import NDArray

from udom_env.compile.jit import CompileFlag
from udom_env.errors import GameError

Flag = Annotated[bool, "?"]
I8 = Annotated[int, "i1"]
I16 = Annotated[int, "i2"]
I32 = Annotated[int, "i4"]
I64 = Annotated[int, "i8"]
F32 = Annotated[float, "f4"]
F64 = Annotated[float, "f8"]

Array: TypeAlias = NDArray[Any]

P = ParamSpec("P")
R = TypeVar("R")
T_co = TypeVar("T_co", covariant=True)


def memoised(function: Callable[P, R]) -> Callable[P, R]:
    """`functools.cache`, whose own signature would not take a record's class."""
    return cast(Callable[P, R], cache(function))


class Vec(Protocol[T_co]):
    """An array in a record, declared as `Annotated[Vec[I16], length]`."""

    @overload
    def __getitem__(self, index: int, /) -> T_co: ...
    @overload
    def __getitem__(self, index: slice | str, /) -> Array: ...
    def __setitem__(self, index: int | slice | str, value: Any, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T_co]: ...
    def tolist(self) -> list[Any]: ...


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """What a field is given in its class, as in `found: Bits = only(DOORS)`."""

    only: CompileFlag | None = None  # without it, the record lacks the field
    flags: frozenset[CompileFlag] | None = None  # for a record within, in place of the outer one's


class ByFlag(NamedTuple):
    """An array's length, as in `Annotated[Vec[I64], ByFlag(WIDE, 4, 1)]`."""

    flag: CompileFlag
    on: int
    off: int


class Member(NamedTuple):
    name: str
    hint: Any
    declared: Declaration
    flags: frozenset[CompileFlag]


class _Dtype:
    def __get__(self, _: object, record: "type[Record]") -> np.dtype[np.void]:
        return dtype_of(record)


class Record:
    """Subclass it and annotate fields, which may be other records or arrays.

    Rules and Python code alike get rows of NumPy arrays, whose fields are attributes.
    """

    dtype = _Dtype()  # with no flag on
    small_fields_first: ClassVar[bool] = False

    if TYPE_CHECKING:

        def __getitem__(self, name: str) -> Any: ...
        def __setitem__(self, name: str, value: Any) -> None: ...


def is_record(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Record)


def array_of(hint: Any, flags: frozenset[CompileFlag] = frozenset()) -> tuple[Any, int] | None:
    """The item and the length, if it is an array."""
    if get_origin(hint) is Annotated and get_origin(kind := get_args(hint)[0]) is Vec:
        if isinstance(length := get_args(hint)[1], ByFlag):
            length = length.on if length.flag in flags else length.off
        return get_args(kind)[0], length
    return None


@memoised
def members(record: type[Record], flags: frozenset[CompileFlag]) -> tuple[Member, ...]:
    """The fields that it has under these flags."""
    found = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        if get_origin(hint) is ClassVar:
            continue
        declared = getattr(record, name, Declaration())
        if not isinstance(declared, Declaration):
            raise GameError(f"{record.__name__}.{name} cannot have a default; fields start at 0")
        if not _is_field_type(hint):
            kinds = "Flag, I8 to I64, F32, F64, a Record, or Annotated[Vec[...], length]"
            raise GameError(f"{record.__name__}.{name} must be {kinds}, not {hint!r}")
        if declared.only is None or declared.only in flags:
            inner = flags if declared.flags is None else declared.flags
            found.append(Member(name, hint, declared, inner))
    return tuple(found)


def _is_field_type(hint: Any) -> bool:
    if array := array_of(hint):
        return _is_field_type(array[0])
    return is_record(hint) or hint in (Flag, I8, I16, I32, I64, F32, F64)


@memoised
def dtype_of(hint: Any, flags: frozenset[CompileFlag] = frozenset()) -> np.dtype[Any]:
    if array := array_of(hint, flags):
        item = I8 if array[0] == Flag else array[0]  # Numba has no arrays of bool within records
        return np.dtype((dtype_of(item, flags), (array[1],)))
    if not is_record(hint):
        scalar: np.dtype[Any] = np.dtype(get_args(hint)[1])
        return scalar
    fields = [(it.name, dtype_of(it.hint, it.flags)) for it in members(hint, flags)]
    if hint.small_fields_first:  # so that what every step reads lies close together
        fields.sort(key=lambda field: field[1].itemsize)
    return np.dtype(fields, align=True)


def row_of(records: Array, index: int = 0) -> Any:
    """A live view of one record, whose fields are attributes."""
    return records.view(np.recarray)[index]


def scalar_fields(
    dtype: np.dtype[Any], at: int = 0, path: str = ""
) -> Iterator[tuple[str, int, int]]:
    """The dotted name, byte offset and size of every number in a record."""
    if dtype.fields is not None:
        for name, (field, offset, *_) in dtype.fields.items():
            yield from scalar_fields(field, at + offset, f"{path}.{name}".lstrip("."))
    elif dtype.subdtype is not None:
        item, (length,) = dtype.subdtype
        for index in range(length):
            yield from scalar_fields(item, at + index * item.itemsize, path)
    else:
        yield path, at, dtype.itemsize


def in_whole_words(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The same layout with a field in each gap and up to the next word, as a state needs.

    States are compared and hashed by their bytes, and NumPy does not copy those in a gap.
    """
    return _without_gaps(dtype, -(-dtype.itemsize // 8) * 8)


def _without_gaps(dtype: np.dtype[Any], size: int = 0) -> np.dtype[Any]:
    if dtype.subdtype is not None:
        return np.dtype((_without_gaps(dtype.subdtype[0]), dtype.subdtype[1]))
    if dtype.fields is None:
        return dtype
    fields: list[tuple[str, Any]] = []
    starts = [offset for _, offset, *_ in dtype.fields.values()]
    stops = [*starts[1:], size or dtype.itemsize]
    for name, start, stop in zip(dtype.fields, starts, stops, strict=True):
        fields.append((name, _without_gaps(dtype[name])))
        if gap := stop - start - dtype[name].itemsize:
            fields.append((f"after_{name}", ("i1", (gap,))))
    return np.dtype(fields, align=True)


def fit(target: Any, source: Any) -> None:
    """Copy the fields that two records share. The target's arrays may be shorter."""
    for name in set(source.dtype.names) & set(target.dtype.names):
        value = source[name]
        if shape := target.dtype[name].shape:
            value = value[..., : shape[0]]
        if value.dtype.names:
            fit(target[name], value)
        else:
            target[name] = value


def as_words(records: Array) -> Array:
    """A view of contiguous records with one row of int64 words each."""
    return records.view(np.int64).reshape(len(records), records.itemsize // 8)


def take(records: Array, rows: Array) -> Array:
    """`records[rows]`, without NumPy's slow copy field by field."""
    chosen: Array = records.view((np.void, records.itemsize))[rows]
    return chosen.view(records.dtype)


def joined_rows(parts: Sequence[Array]) -> Array:
    """As `np.concatenate`, without that slow copy too."""
    return np.concatenate([it.view(np.uint8) for it in parts]).view(parts[0].dtype)
