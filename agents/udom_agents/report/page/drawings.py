"""The geometry of the page's two drawings. The templates turn it into SVG."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.probe.frontier import Point
from udom_agents.lab.probe.probing import Probe
from udom_agents.report.page.layout import lay_out
from udom_env.core.display import Door, Place

_BOX_WIDTH, _GAP_ACROSS, _GAP_DOWN, _LINE, _MARGIN = 124, 10, 34, 14, 22
_NAME_LETTERS, _LINE_LETTERS = 15, 20


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    place: Place
    name: str
    lines: list[str]
    reached: Figure | None
    flagged: bool


class MapDrawing(NamedTuple):
    width: float
    height: float
    boxes: list[Box]
    doors: list[tuple[Door, str]]  # each with its SVG path


def draw_map(probe: Probe) -> MapDrawing | None:
    places = probe.rules.places
    if not places or probe.rules.family:  # no one map stands for all the levels
        return None
    spots = lay_out(places)
    texts = [[part for line in it.lines for part in _wrapped(line)] for it in places]
    heights = [0] * (1 + max(row for _, row in spots))
    for (_, row), lines in zip(spots, texts, strict=True):
        heights[row] = max(heights[row], _LINE * (len(lines) + bool(probe.visits)) + 28)
    subjects = {finding.check.subject for finding in probe.findings}
    boxes = [
        Box(
            _GAP_ACROSS / 2 + column * (_BOX_WIDTH + _GAP_ACROSS),
            _MARGIN + sum(heights[:row]) + row * _GAP_DOWN,
            _BOX_WIDTH,
            heights[row],
            place,
            _clipped(place.name, _NAME_LETTERS),
            lines,
            probe.visits.get(place.name),
            place.name in subjects,
        )
        for place, lines, (column, row) in zip(places, texts, spots, strict=True)
    ]
    doors = [(door, _way(box, boxes[door.to])) for box in boxes for door in box.place.doors]
    width = max(box.x for box in boxes) + _BOX_WIDTH + _GAP_ACROSS / 2
    return MapDrawing(width, max(box.y + box.height for box in boxes) + _MARGIN, boxes, doors)


def _wrapped(line: str) -> list[str]:
    return textwrap.wrap(line, _LINE_LETTERS, max_lines=2, placeholder="…")


def _clipped(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"


def _way(start: Box, end: Box) -> str:
    """A door runs through the gap between two rows, so that it passes behind no room."""
    x1, x2 = start.x + start.width / 2, end.x + end.width / 2
    y1, y2 = (a.y + a.height * (a.y <= b.y) for a, b in ((start, end), (end, start)))
    bend = (y1 + y2) / 2
    if start.y == end.y:
        aside = _BOX_WIDTH / 4 if x1 < x2 else -_BOX_WIDTH / 4
        x1, x2, bend = x1 + aside, x2 - aside, y1 + _GAP_DOWN * 0.6
    return f"M{x1:.1f} {y1}C{x1:.1f} {bend:.1f} {x2:.1f} {bend:.1f} {x2:.1f} {y2}"


class CurveDrawing(NamedTuple):
    """Positions are in percent of the plot, from its top left."""

    across: list[tuple[float, float]]  # each tick's value and position
    up: list[tuple[float, float]]
    dots: list[tuple[Point, float, float]]


def draw_curve(points: Sequence[Point]) -> CurveDrawing | None:
    if len({(round(it.chance.value, 6), round(it.haul.value, 6)) for it in points}) < 2:
        return None
    chances, hauls = [it.chance.value for it in points], [it.haul.value for it in points]
    across = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, max(*chances, 0.05))
    up = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, max(*hauls, 1))

    def x(chance: float) -> float:
        return round(100 * chance / float(across[-1]), 2)

    def y(haul: float) -> float:
        return round(100 - 100 * haul / float(up[-1]), 2)

    return CurveDrawing(
        [(tick, x(tick)) for tick in across],
        [(tick, y(tick)) for tick in up],
        [(it, x(it.chance.value), y(it.haul.value)) for it in points],
    )
