"""The few shapes that pictures are made of, and the same as SVG. Units are pixels."""

from collections.abc import Iterable
from typing import NamedTuple
from xml.sax.saxutils import escape

from udom_env.render.letters import plain


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    colour: str
    radius: int = 0


class Polygon(NamedTuple):
    x: int
    y: int
    points: tuple[tuple[float, float], ...]  # from x and y
    colour: str


class Label(NamedTuple):
    x: int
    y: int  # of the middle of the line
    text: str
    size: int
    colour: str
    bold: bool = False
    align: float = 0  # 0 starts at x, 0.5 is centred on it, and 1 ends there


Shape = Box | Polygon | Label

BASELINE = 0.36  # below the middle of a line, as a share of the size
_ANCHORS = {0: "start", 0.5: "middle", 1: "end"}


def disc(x: int, y: int, radius: int, colour: str) -> Box:
    return Box(x - radius, y - radius, 2 * radius, 2 * radius, colour, radius)


def moved(shapes: Iterable[Shape], x: int, y: int) -> list[Shape]:
    return [shape._replace(x=shape.x + x, y=shape.y + y) for shape in shapes]


def to_svg(shapes: Iterable[Shape], width: int, height: int) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif">',
            *map(_element, shapes),
            "</svg>\n",
        ]
    )


def _element(it: Shape) -> str:
    if isinstance(it, Box):
        return (
            f'<rect x="{it.x}" y="{it.y}" width="{it.width}" height="{it.height}" '
            f'rx="{it.radius}" fill="{it.colour}"/>'
        )
    if isinstance(it, Polygon):
        points = " ".join(f"{it.x + x:.1f},{it.y + y:.1f}" for x, y in it.points)
        return f'<polygon points="{points}" fill="{it.colour}"/>'
    return (
        f'<text x="{it.x}" y="{it.y + round(BASELINE * it.size)}" font-size="{it.size}" '
        f'font-weight="{"bold" if it.bold else "normal"}" text-anchor="{_ANCHORS[it.align]}" '
        f'fill="{it.colour}">{escape(plain(it.text))}</text>'
    )
