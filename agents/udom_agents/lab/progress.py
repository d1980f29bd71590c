"""How a long piece of work tells whoever is watching that it has got further."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LISTENER = ContextVar[Callable[[float], None]]("listener")


def advance(trainings: float) -> None:
    """By this share of one whole training of the strong player."""
    _LISTENER.get(lambda _: None)(trainings)


@contextmanager
def listening(listener: Callable[[float], None]) -> Iterator[None]:
    token = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(token)
