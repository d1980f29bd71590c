"""Records: annotated classes that derive the NumPy dtype which compiled code works on."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Protocol, TypeAlias, TypeVar, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

Flag = Annotated[bool, "?"]
I8 = Annotated[int, "i1"]
I16 = Annotated[int, "i2"]
I32 = Annotated[int, "i4"]
I64 = Annotated[int, "i8"]
F32 = Annotated[float, "f4"]
F64 = Annotated[float, "f8"]

Array: TypeAlias = NDArray[Any]

T = TypeVar("T")


class Vec(Protocol[T]):
    """An array as compiled code sees it. As a field: `Annotated[Vec[I16], length]`."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...


class Record:
    """Subclass it and annotate fields, which may be other records."""

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        del hints["dtype"]
        cls.dtype = np.dtype([(name, _dtype_of(hint)) for name, hint in hints.items()], align=True)


def _dtype_of(hint: Any) -> np.dtype[Any]:
    if isinstance(hint, type) and issubclass(hint, Record):
        return hint.dtype
    kind, detail = get_args(hint)
    if isinstance(detail, str):
        return np.dtype(detail)
    return np.dtype((_dtype_of(get_args(kind)[0]), (detail,)))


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


def without_gaps(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The same layout with a field in each gap, as a record in a state needs."""
    if dtype.subdtype is not None:
        return np.dtype((without_gaps(dtype.subdtype[0]), dtype.subdtype[1]))
    if dtype.fields is None:
        return dtype
    fields: list[tuple[str, Any]] = []
    starts = [offset for _, offset, *_ in dtype.fields.values()]
    for name, start, stop in zip(dtype.fields, starts, [*starts[1:], dtype.itemsize], strict=True):
        fields.append((name, without_gaps(dtype[name])))
        if gap := stop - start - dtype[name].itemsize:
            fields.append((f"after_{name}", ("i1", (gap,))))
    return np.dtype(fields, align=True)


def fit(target: Any, source: Any) -> None:
    """Copy each field to that of the same name in records whose arrays may be shorter."""
    for name in source.dtype.names:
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
