"""A figure set against a limit, with all that it takes to report it."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.probe.stories import Story
from udom_env import UdomError
from udom_env.core.design import Change, Design, Limit, Yardstick
from udom_env.files.names import suggest

Status = Literal["found", "clear", "undecided"]

ONE_NOTE = Limit(
    ">=", 0.99, "Share of the best", "a fixed script gets {} of what best play does", True
)
NOT_WORTH_ENTERING = Limit("<=", 0.0, "Best return", "best play earns {} or less")
UNBOUNDED_LOOP = Limit(">", 0.0, "Gain a step", "a loop gains more than {} a step for ever")

_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def limits_of(design: Design, changed: Mapping[str, float]) -> dict[str, Limit]:
    """The limits that can be set. That on loops cannot: with a paying loop, nothing else holds."""
    limits = {"not_worth_entering": NOT_WORTH_ENTERING, **design.limits, "one_note": ONE_NOTE}
    for kind in changed.keys() - limits.keys():
        raise UdomError(f"there is no threshold called {kind!r}; {suggest(kind, limits)}")
    for kind, value in changed.items():
        if limits[kind].is_share and value >= 2:
            raise UdomError(f"the threshold {kind} is a share: did you mean {kind}={value:g}%?")
    return {kind: it._replace(default=changed.get(kind, it.default)) for kind, it in limits.items()}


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
    """The optima of trials, by row and then by column."""

    corner: str
    rows: Mapping[str, Mapping[str, Figure]]
    marked: Sequence[str]  # the rows that the check is about
    yardstick: Yardstick
    notes: Mapping[str, str]  # for rows


@dataclass(frozen=True)
class Check:
    kind: str
    title: str
    subject: str | None
    figure: Figure
    limit: Limit
    sentence: str  # what it would mean to be found
    tell: Callable[[], Story]
    remedies: Sequence[Change]
    numbers: dict[str, Figure] = field(default_factory=dict)  # others behind the figure
    table: Table | None = None
    parts: frozenset[str] = frozenset()  # of the subject, if it has several checks

    @property
    def status(self) -> Status:
        return judge(self.figure, self.limit)

    @property
    def leans_to_found(self) -> bool:
        return judge(Figure(self.figure.value), self.limit) == "found"

    def settled(self) -> "Check":
        """With its story told if it was found, so that it no longer holds the play behind it."""
        story = self.tell() if self.status == "found" else None

        def tell() -> Story:
            assert story is not None, "only a finding has a story"
            return story

        return replace(self, tell=tell)

    def overlaps(self, other: "Check") -> bool:
        same_part = not self.parts or not self.parts.isdisjoint(other.parts)
        return (self.kind, self.subject) == (other.kind, other.subject) and same_part
