"""Stopping a solve that is too large, well before memory runs out."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from udom_env.core.ruleset import Ruleset
from udom_env.errors import TooLargeError
from udom_env.machine import free_bytes

# Listing may take this share of the free memory; solving needs as much again.
_SHARE_OF_FREE_MEMORY = 0.35
_WORTH_CHECKING = 10**7  # bytes
_MOST_NODES = 2**30  # node numbers are int32
# An estimate must be this far over a limit before it alone refuses a game.
_ESTIMATE_SLACK = 3
_LEAST_BYTES_A_STATE, _A_HEAVY_STATE = 64, 500
_ENOUGH_TO_PROJECT = 0.03  # of the memory for listing
_SHORTAGES = ContextVar[list[str]]("shortages")


def check_free_memory(size_in_bytes: int) -> None:
    """Before making room for the equations of a game's loops."""
    if size_in_bytes > _WORTH_CHECKING and size_in_bytes > free_bytes():
        raise _no_room("the game", f"its loops, which need {size_in_bytes / 1e9:.1f} GB,")


@contextmanager
def refusing_when_full(rules: Ruleset) -> Iterator[None]:
    """For what no estimate foresees, such as another program that takes the memory meanwhile."""
    try:
        yield
    except MemoryError:
        raise _no_room(rules.name, "its states") from None


@contextmanager
def noting_shortages() -> Iterator[list[str]]:
    """Lists what is refused for lack of memory meanwhile. Another time, it might be solved."""
    noted: list[str] = []
    token = _SHORTAGES.set(noted)
    try:
        yield noted
    finally:
        _SHORTAGES.reset(token)


def _no_room(name: str, what: str) -> TooLargeError:
    _SHORTAGES.get([]).append(name)
    return TooLargeError(
        f"{name} is too large to solve exactly: {what} do not fit in the free memory"
    )


class Budget:
    def __init__(self, rules: Ruleset, max_states: int, expected_states: float = 0) -> None:
        self._name, self._expected_states = rules.name, expected_states
        self._max_states = min(max_states, _MOST_NODES)
        self._max_bytes = _SHARE_OF_FREE_MEMORY * free_bytes()
        self.spent = 0  # states in graphs that are already listed

    def check_estimate(self, states: float) -> None:
        if states > _ESTIMATE_SLACK * max(self._max_states, 1_000_000):
            raise self._refusal(f"it has about {states:.1e} states, and the limit")
        if states / _ESTIMATE_SLACK * _LEAST_BYTES_A_STATE > self._max_bytes:
            raise _no_room(self._name, f"its states, about {states:.1e} of them,")

    def check(self, states: int, size_in_bytes: int = 0) -> None:
        if self.spent + states > self._max_states:
            raise self._refusal("it has more states than the limit, which")
        if self.spent + states and size_in_bytes > _ENOUGH_TO_PROJECT * self._max_bytes:
            # Project the bytes that a state has taken so far. Light ones are soon listed, so their
            # estimate gets the benefit of the doubt.
            is_heavy = size_in_bytes > _A_HEAVY_STATE * (self.spent + states)
            expected = int(self._expected_states / (1 if is_heavy else 2))
            size_in_bytes *= max(expected // (self.spent + states), 1)
        if size_in_bytes > self._max_bytes:
            raise _no_room(self._name, f"its first {self.spent + states:,} states and those beyond")

    def _refusal(self, cause: str) -> TooLargeError:
        return TooLargeError(
            f"{self._name} is too large to solve exactly: {cause} is {self._max_states:,}. "
            "Raise --max-states, or make the game smaller"
        )
