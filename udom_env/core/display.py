"""What a game shows to people. Maps, frames and the terminal game are drawn from these alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, NamedTuple, TypeVar

State_co = TypeVar("State_co", covariant=True)


class Summary(NamedTuple):
    """A rules file at a glance."""

    facts: Mapping[str, str]  # by label
    cautions: Sequence[str] = ()  # allowed, but perhaps not meant


class Door(NamedTuple):
    """Listed once, by one of the two places that it joins; a one-way door, by its open side."""

    to: int
    kind: Literal["open", "locked", "secret", "barred", "overland"] = "open"
    label: str = ""  # such as the name of its key
    one_way: bool = False


class Place(NamedTuple):
    """A room, or any other spot on the map."""

    name: str
    lines: Sequence[str]  # what is in it
    doors: Sequence[Door]
    entrance: bool = False
    goal: bool = False
    at: complex | None = None  # east and south, if its file says where it lies


class Gauge(NamedTuple):
    """A number that is drawn as a bar."""

    label: str
    value: int
    full: int
    hostile: bool = False  # a foe's or a danger's, not the player's

    @property
    def is_low(self) -> bool:
        return 3 * self.value <= max(self.full, 1)


class Board(NamedTuple):
    """How a game stands. A place with no mark is out of reach for now."""

    gauges: Sequence[Gauge]  # the player's main one first
    facts: Mapping[str, str]  # by label, each a few letters
    here: int | None
    marks: Mapping[int, Literal["open", "explored"]]
    done: Sequence[int] = ()  # the places whose contents are gone
    # Where the map is hidden: the places that are known, by number, each after one that leads to
    # it. Their doors count in this order. Only these are drawn.
    known: Mapping[int, Place] | None = None
    moves: Mapping[int, str] = {}  # what an action stands for just now, if not for its name

    def mark_of(self, place: int) -> Literal["here", "open", "explored"] | None:
        return "here" if place == self.here else self.marks.get(place)


class Roll(NamedTuple):
    """Dice as they lay on the table."""

    label: str
    faces: Sequence[int]
    sides: Sequence[int]  # of each die; 0 for a fixed number
    reading: str  # what they came to, such as "7 + 2 = 9, needs 8"


@dataclass(frozen=True)
class Move(Generic[State_co]):
    """An action or a chance step, as it was played."""

    before: State_co
    action: int  # or NO_ACTION
    rolled: int  # the result of the latest roll
    events: Any  # what it added to the counters
    after: State_co
    has_rolled: bool

    def within(self, record: str) -> "Move[Any]":
        """The move as it was seen by rules that get only this record of the state."""
        return replace(self, before=getattr(self.before, record), after=getattr(self.after, record))
