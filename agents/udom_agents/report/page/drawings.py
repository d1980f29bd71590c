"""The geometry of the page's two drawings. The templates turn it into SVG."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.probe.frontier import Point
from udom_agents.lab.probe.probing import Probe
from udom_env.core.display import Door, Place
from udom_env.render.plan import ACROSS, DOWN, plan_of

_BOX_WIDTH, _GAP, _TRACK, _LINE = 124, 26, 8, 14
_NAME_LETTERS, _LINE_LETTERS = 15, 20

Spot = tuple[float, float]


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
    plan = plan_of(places)
    texts = [_lines_in(it) for it in places]
    heights = [0] * plan.count(DOWN)
    for (_, row), lines in zip(plan.cells, texts, strict=True):
        heights[row] = max(heights[row], _LINE * (len(lines) + bool(probe.visits)) + 28)
    across = plan.measure(ACROSS, [_BOX_WIDTH] * plan.count(ACROSS), _TRACK, _GAP)
    down = plan.measure(DOWN, heights, _TRACK, _GAP)
    checks = [it for finding in probe.findings for it in finding.checks]
    subjects = {name for it in checks for name in (it.subject, *it.parts)}
    boxes = [
        Box(
            across.starts[column],
            down.starts[row],
            _BOX_WIDTH,
            heights[row],
            place,
            _clipped(place.name, _NAME_LETTERS),
            lines,
            probe.visits.get(place.name),
            place.name in subjects,
        )
        for place, lines, (column, row) in zip(places, texts, plan.cells, strict=True)
    ]
    ways: list[tuple[int, Door, list[Spot]]] = [
        (it.source, it.door, [(across.nodes[x], down.nodes[y]) for x, y in it.corners])
        for it in plan.corridors
    ]
    ways += [(room, it, [_middle(boxes[room]), _middle(boxes[it.to])]) for room, it in plan.undrawn]
    doors = [(door, _path(boxes[room], boxes[door.to], way)) for room, door, way in ways]
    return MapDrawing(across.length, down.length, boxes, doors)


def _lines_in(place: Place) -> list[str]:
    lines = ["entrance"] if place.entrance else []
    for line in place.lines:
        lines += textwrap.wrap(line, _LINE_LETTERS, max_lines=2, placeholder="…")
    return lines


def _clipped(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"


def _middle(box: Box) -> Spot:
    return box.x + box.width / 2, box.y + box.height / 2


def _path(start: Box, end: Box, corners: Sequence[Spot]) -> str:
    """From wall to wall."""
    spots = [_nearest(start, corners[1]), *corners[1:-1], _nearest(end, corners[-2])]
    return "M" + "L".join(f"{x:g} {y:g}" for x, y in spots)


def _nearest(box: Box, spot: Spot) -> Spot:
    x, y = spot
    return min(max(x, box.x), box.x + box.width), min(max(y, box.y), box.y + box.height)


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
