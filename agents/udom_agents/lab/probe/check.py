"""A figure set against a limit, with all that it takes to report it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from udom_agents.lab.figures import Figure
from udom_agents.lab.probe.limits import Status, judge
from udom_agents.lab.probe.stories import Story
from udom_env.core.design import Change, Limit, Yardstick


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
