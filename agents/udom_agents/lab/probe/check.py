"""A figure set against a limit, with all that it takes to report it."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal, NamedTuple

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.probe.stories import Story
from udom_env.core.design import Limit, Yardstick

Status = Literal["found", "clear", "undecided"]
Fault = tuple[str, str | None, str | None]  # a kind, a subject, and a part of that

_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def judge(figure: Figure, limit: Limit) -> Status:
    """An estimate decides nothing while its interval holds the limit."""
    holds = _RELATIONS[limit.relation]
    # A figure that is at its limit but for rounding counts as being there.
    bounds = (limit.default if math.isclose(it, limit.default) else it for it in figure.bounds)
    low, high = (holds(bound, limit.default) for bound in bounds)
    return "found" if low and high else "undecided" if low or high else "clear"


def meaning(limit: Limit) -> str:
    return limit.meaning.format(
        f"{100 * limit.default:g}%" if limit.is_share else f"{limit.default:g}"
    )


class Table(NamedTuple):
    """Figures by row and then by column."""

    corner: str
    rows: Mapping[str, Mapping[str, Figure]]
    marked: Sequence[str]  # the rows that the check is about
    yardstick: Yardstick
    notes: Mapping[str, str]  # for rows


@dataclass(frozen=True, eq=False)
class Check:
    figure: Figure
    limit: Limit
    sentence: str  # what it would mean to be found
    _: KW_ONLY
    subject: str | None = None
    tell: Callable[[], Story] | None = None  # a game that shows it; by default, a typical one
    numbers: dict[str, Figure] = field(default_factory=dict)  # others behind the figure
    table: Table | None = None
    parts: frozenset[str] = frozenset()  # of the subject, if only some are at fault
    worth: float | None = None  # the share of the return that is at stake
    hints: tuple[str, ...] = ()  # keys, names and words, with which the search for a cause begins
    is_of_play: bool = True  # and not of trials apart from the game itself
    # Its detector fills in the rest.
    kind: str = ""
    title: str = ""
    detector: str = ""
    story: Story | None = None

    @property
    def status(self) -> Status:
        return judge(self.figure, self.limit)

    @property
    def leans_to_found(self) -> bool:
        return judge(Figure(self.figure.value), self.limit) == "found"

    @property
    def faults(self) -> set[Fault]:
        """What is wrong, if its figure is on the wrong side of the limit."""
        parts: Sequence[str | None] = sorted(self.parts) or [None]
        return {(self.kind, self.subject, part) for part in parts if self.leans_to_found}

    @property
    def excess(self) -> float:
        """How far the figure is past the limit, from 0 to 1."""
        value, limit = self.figure.value, self.limit.default
        if not self.leans_to_found or value == limit:
            return 0
        return abs(value - limit) / (abs(value) + abs(limit)) if math.isfinite(value) else 1

    def settled(self, with_story: bool = True) -> "Check":
        """So that it no longer holds the play behind it. Only a finding keeps a story."""
        story = self.tell() if with_story and self.tell and self.status == "found" else None
        return replace(self, tell=None, story=story or self.story)
