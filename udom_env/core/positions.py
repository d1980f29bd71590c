"""Checking a position: a state as plain data, which compiled code will trust."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from udom_env.errors import RulesError
from udom_env.files.document import Document, KeyPath
from udom_env.files.fields import FaultAt, Names, S, validate


@contextmanager
def position_faults() -> Iterator[None]:
    """A FaultAt in the block becomes a RulesError."""
    try:
        yield
    except FaultAt as fault:
        raise RulesError(f"position: {'.'.join(map(str, fault.path))}: {fault}") from None


@contextmanager
def reading(schema: type[S], data: Mapping[str, Any]) -> Iterator[S]:
    """The position as the schema reads it. A FaultAt in the block becomes a RulesError."""
    position = validate(schema, Document(data, "position"))
    with position_faults():
        yield position


def within(value: int | None, least: int, most: int, *path: str, default: int | None = None) -> int:
    """The value, which must be in range. One that is left out is the default, or else `most`."""
    if value is None:
        value = most if default is None else default
    if not least <= value <= most:
        raise FaultAt(path, f"must be from {least} to {most} under these rules, not {value}")
    return value


def place_of(name: str, names: Sequence[str], kind: str, path: KeyPath) -> int:
    return names.index(Names(kind, names).resolve(name, path))
