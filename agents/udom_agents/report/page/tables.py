"""The sizes and shades of the page's tables."""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from udom_agents.evaluation.figures import Figure, number
from udom_agents.lab.probe.answers import ChartAnswer, Grid
from udom_agents.lab.probe.check import Check, Table

_MOST_OF_A_KIND = 8


class Bar(NamedTuple):
    """In percent of the track."""

    left: float
    width: float
    negative: bool


class Cell(NamedTuple):
    choice: int | None  # its place among the chart's choices; None on a tie
    letter: str
    strength: float
    hint: str


def bars(figures: Iterable[Figure]) -> list[Bar]:
    values = [it.value if math.isfinite(it.value) else 0.0 for it in figures]
    low, high = min([0.0, *values]), max([0.0, *values])
    scale = 100 / (high - low or 1)
    return [Bar((min(it, 0) - low) * scale, abs(it) * scale, it < 0) for it in values]


def shaded(grid: Grid, answer: ChartAnswer) -> list[tuple[str, list[Cell | None]]]:
    """The grid's rows, top first. The clearer a choice, the stronger its colour."""
    choices = list(answer.chart.choices)
    margins = [it for each in answer.grids for row in each.margins for it in row if it]
    widest = max(margins, default=1.0)

    def cell(best: str | None, margin: float | None) -> Cell | None:
        if best is None:
            return None
        if best not in choices:
            return Cell(None, "=", 0.0, "no difference")
        strength = 0.18 + 0.62 * math.sqrt((margin or widest) / widest)
        if margin:
            hint = f"{best}, by {number(margin)}"
        else:
            hint = f"{best}, the only choice" if answer.exact else best
        return Cell(choices.index(best), best[0].upper(), round(strength, 2), hint)

    cells = [list(map(cell, *row)) for row in zip(grid.best, grid.margins, strict=True)]
    return list(zip(grid.rows, cells, strict=True))[::-1]


def top_of(table: Table, column: str) -> float:
    return max(row[column].value for row in table.rows.values())


def check_rows(checks: Sequence[Check]) -> list[Check]:
    """A few of each kind that are not clear; if all are, the one nearest to its limit."""
    rows = []
    for _, group in itertools.groupby(checks, key=lambda check: check.kind):
        same = list(group)
        nearest = min(same, key=lambda check: abs(check.figure.value - check.limit.default))
        rows += [check for check in same if check.status != "clear"][:_MOST_OF_A_KIND] or [nearest]
    return rows
