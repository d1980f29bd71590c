"""Stopping a solve that is too large, well before memory runs out."""

import psutil

from udom_env.errors import TooLargeError
from udom_env.ruleset import Ruleset

# Listing may take this share of the free memory; solving needs as much again.
_SHARE_OF_FREE_MEMORY = 0.35
_WORTH_CHECKING = 10**7  # bytes
_MOST_NODES = 2**30  # node numbers are int32
# An estimate must be this far over the limit before it alone refuses a game.
_ESTIMATE_SLACK = 5


def check_free_memory(size_in_bytes: int) -> None:
    """Before making room for the equations of a game's loops."""
    if size_in_bytes > _WORTH_CHECKING and size_in_bytes > psutil.virtual_memory().available:
        raise TooLargeError(
            f"the game is too large to solve exactly: its loops need {size_in_bytes / 1e9:.1f} GB, "
            "which is more than the free memory"
        )


class Budget:
    def __init__(self, rules: Ruleset, max_states: int) -> None:
        self._name = rules.name
        self._max_states = min(max_states, _MOST_NODES)
        self._max_bytes = _SHARE_OF_FREE_MEMORY * psutil.virtual_memory().available
        self.spent = 0  # states in graphs that are already listed

    def check_estimate(self, states: float) -> None:
        if states > _ESTIMATE_SLACK * max(self._max_states, 1_000_000):
            raise self._refusal(f"it has about {states:.1e} states, and the limit")

    def check(self, states: int, size_in_bytes: int = 0) -> None:
        if self.spent + states > self._max_states:
            raise self._refusal("it has more states than the limit, which")
        if size_in_bytes > self._max_bytes:
            raise TooLargeError(
                f"{self._name} is too large to solve exactly: its first {self.spent + states:,} "
                f"states take {size_in_bytes / 1e9:.1f} GB, and going on could use up the free "
                "memory"
            )

    def _refusal(self, cause: str) -> TooLargeError:
        return TooLargeError(
            f"{self._name} is too large to solve exactly: {cause} is {self._max_states:,}. "
            "Raise --max-states, or make the game smaller"
        )
