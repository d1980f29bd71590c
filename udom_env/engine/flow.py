"""Moves in bulk, for counting what a way of playing does."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from udom_env.engine.records import Array


class Flow(NamedTuple):
    """One row a move: either a whole step, or one `act` or `proceed` of it.

    `before`, `events` and `after` are record arrays, whose fields are attributes.
    """

    before: Any
    action: Array  # the legal one that was played, or NO_ACTION
    events: Any
    after: Any
    notes: Any = None  # flags that a measure keeps for each game, if it asked for any
    chosen: Any = None  # for whole steps, the action that the agent chose, which may be masked


@dataclass(frozen=True)
class Measure:
    """Things to count over a game."""

    names: tuple[str, ...]
    count: Callable[[Flow], Array]  # one row a move, one column a name
    notes: int = 0  # a measure that needs to remember the past can only be estimated
    # Where a whole game's counters tell its counts: one row a game. It saves watching each step.
    of_totals: Callable[[Mapping[str, Array]], Array] | None = None


def first_times(names: tuple[str, ...], happens: Callable[[Flow], Array]) -> Measure:
    """Counts each thing only the first time that it happens in a game."""

    def count(flow: Flow) -> Array:
        first: Array = happens(flow) & ~flow.notes
        flow.notes[:] |= first
        return first

    return Measure(names, count, notes=len(names))
