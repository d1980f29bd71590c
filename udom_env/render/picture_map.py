"""A map as shapes: on its own with a key, or as the ground of a game's frames."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from udom_env.core.display import Place
from udom_env.files.names import counted
from udom_env.render import colours
from udom_env.render.key import door_notes, signs_in
from udom_env.render.paint import fitted, has_glyph, text_width
from udom_env.render.plan import ACROSS, DOWN, Corridor, Node, Plan, plan_of
from udom_env.render.shapes import Box, Label, Polygon, Shape, disc, moved

_MARGIN, _KEY_LINE, _TRACK = 28, 22, 16


class Scale(NamedTuple):
    width: int  # of a room
    text: int  # the size of its contents
    lines: int  # the most that it shows of them
    gap: int
    name_lines: int = 1
    airing: int = 0  # more height for each room, and for each gap between rows


class Look(NamedTuple):
    fill: str
    edge: str
    weight: int
    name: str
    contents: str
    emptied: str = colours.FAINT_INK


PLAIN = Look(colours.CARD, colours.CORRIDOR, 1, colours.INK, colours.SOFT_INK)
_IN_FULL = Scale(176, 12, 12, 40, name_lines=3)


class Floor:
    """A plan, measured out in pixels."""

    def __init__(self, places: Sequence[Place], plan: Plan, scale: Scale) -> None:
        self.places, self.plan, self._scale = places, plan, scale
        self._undrawn = plan.undrawn_at()
        self._leading = scale.text + 3
        self._texts = [self._text(room) for room in range(len(places))]
        heights = [0] * plan.count(DOWN)
        for (_, row), (name, contents) in zip(plan.cells, self._texts, strict=True):
            heights[row] = max(heights[row], self._leading * max(len(name + contents), 2) + 18)
        heights = [height + scale.airing for height in heights]
        self._across = plan.measure(ACROSS, [scale.width] * plan.count(ACROSS), _TRACK, scale.gap)
        self._down = plan.measure(DOWN, heights, _TRACK, scale.gap + scale.airing)
        self.width, self.height = self._across.length, self._down.length
        self.boxes = [
            Box(self._across.starts[column], self._down.starts[row], scale.width, heights[row], "")
            for column, row in plan.cells
        ]

    def corridors(self) -> list[Shape]:
        lines = [shape for it in self.plan.corridors for shape in self._lines(it)]
        return lines + [shape for it in self.plan.corridors for shape in self._signs(it)]

    def room(self, room: int, look: Look, emptied: bool = False) -> Iterator[Shape]:
        (x, y, width, height, *_), (name, contents) = self.boxes[room], self._texts[room]
        yield Box(x, y, width, height, look.edge, 8)
        rim = look.weight
        yield Box(x + rim, y + rim, width - 2 * rim, height - 2 * rim, look.fill, 8 - rim)
        middle, size = x + width // 2, self._scale.text
        first = y + (height - self._leading * (len(name + contents) - 1)) // 2
        heights = itertools.count(first, self._leading)
        for line in name:
            yield Label(middle, next(heights) - 1, line, size + 1, look.name, True, 0.5)
        for line, level in zip(contents, heights, strict=False):
            ink = look.emptied if emptied else look.contents
            yield Label(middle, level + 1, line, size, ink, False, 0.5)
            if emptied:
                length = round(text_width(line, size))
                yield Box(middle - length // 2, level + 1, length, 1, ink)
        if self.places[room].entrance:
            yield from sign("entrance", x + 2, y + 2)
        if self.places[room].goal:
            yield from sign("goal", x + width - 2, y + 2)
        if more := self._undrawn[room]:
            yield Box(x + width - 84, y + height - 6, 80, 15, colours.SOFT_INK, 7)
            doors = f"+{counted(more, 'door')}"
            yield Label(x + width - 44, y + height + 1, doors, 10, colours.CARD, True, 0.5)

    def _text(self, room: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        place, (width, size, most, _, name_lines, _) = self.places[room], self._scale
        # Names that the font lacks would all look alike.
        name = place.name if all(map(has_glyph, place.name)) else f"{room + 1}. {place.name}"
        lines = [part for line in place.lines for part in fitted(line, width - 10, size, most=3)]
        if len(lines) > most:
            lines = [fitted(line, width - 10, size)[0] for line in place.lines]
        if len(lines) > most:
            lines[most - 1 :] = fitted("; ".join(place.lines[most - 1 :]), width - 10, size)
        return fitted(name, width - 16, size + 1, True, name_lines), tuple(lines)

    def _at(self, node: Node) -> tuple[int, int]:
        return self._across.nodes[node[ACROSS]], self._down.nodes[node[DOWN]]

    def _lines(self, corridor: Corridor) -> Iterator[Shape]:
        """The wide stroke of paper makes a crossing look like a bridge."""
        ink = colours.GOOD if corridor.door.kind == "overland" else colours.CORRIDOR
        for half, colour in ((4, colours.PAPER), (1, ink)):
            for ends in itertools.pairwise(map(self._at, corridor.corners)):
                (x, y), (last_x, last_y) = sorted(ends)
                line = Box(x - half, y - half, 2 * half + 1, 2 * half + 1, colour)
                if colour == ink and corridor.door.kind in ("secret", "overland"):
                    for dot in itertools.product(range(x, last_x + 1, 6), range(y, last_y + 1, 6)):
                        yield line._replace(x=dot[0] - half, y=dot[1] - half)
                else:
                    yield line._replace(
                        width=line.width + last_x - x, height=line.height + last_y - y
                    )

    def _signs(self, corridor: Corridor) -> Iterator[Shape]:
        if corridor.badge:
            yield from sign(corridor.door.kind, *self._at(corridor.badge))
        if corridor.arrow:
            yield _arrow(*self._at(corridor.arrow[0]), corridor.arrow[1], colours.INK, 6)


def sign(meaning: str, x: int, y: int) -> Iterator[Shape]:
    white = colours.CARD
    match meaning:
        case "locked":
            yield disc(x, y, 9, colours.OPEN)
            yield disc(x, y - 2, 3, white)
            yield Polygon(x, y, ((-1, -1), (1, -1), (2.5, 5), (-2.5, 5)), white)
        case "secret":
            yield disc(x, y, 9, colours.SECRET)
            yield Label(x, y, "S", 12, white, True, 0.5)
        case "barred":
            yield disc(x, y, 9, colours.FOE)
            yield from (Box(x + bar, y - 5, 2, 10, white) for bar in (-5, -1, 3))
        case "overland":
            yield disc(x, y, 9, colours.GOOD)
            yield Polygon(x, y, ((-6, 4), (-2, -5), (1, 0), (3, -2), (6, 4)), white)
        case "entrance":
            yield disc(x, y, 9, colours.INK)
            yield _arrow(x + 1, y, (1, 0), white, 4)
        case "goal":
            yield disc(x, y, 9, colours.INK)
            yield Label(x, y, "★", 14, white, False, 0.5)
        case "one-way":
            yield Box(x - 10, y - 1, 20, 3, colours.CORRIDOR)
            yield _arrow(x, y, (1, 0), colours.INK, 6)


def _arrow(x: int, y: int, heading: Node, colour: str, size: int) -> Polygon:
    tips = (complex(*heading) * size * tip for tip in (1, -1 + 1j, -1 - 1j))
    return Polygon(x, y, tuple((tip.real + 0.5, tip.imag + 0.5) for tip in tips), colour)


def draw_map(places: Sequence[Place], title: str) -> tuple[list[Shape], int, int]:
    """The whole map with its key, and the width and height of that."""
    floor = Floor(places, plan_of(places), _IN_FULL)
    width = max(floor.width, 600)
    rooms = [shape for room in range(len(places)) for shape in floor.room(room, PLAIN)]
    shapes: list[Shape] = [Label(0, 8, fitted(title, width, 20, True)[0], 20, colours.INK, True)]
    x = 0
    for meaning in signs_in(places):
        shapes += [*sign(meaning, x + 9, 40), Label(x + 23, 40, meaning, 12, colours.SOFT_INK)]
        x += round(text_width(meaning, 12)) + 38
    shapes += moved(floor.corridors() + rooms, (width - floor.width) // 2, 76)
    y, columns = 76 + floor.height, max(width // 480, 1)
    for heading, lines in door_notes(floor.plan, [place.name for place in places]).items():
        shapes.append(Label(0, y + 36, heading, 14, colours.INK, True))
        rows = -(-len(lines) // columns)
        for n, line in enumerate(lines):
            spot = n // rows * (width // columns), y + 60 + n % rows * _KEY_LINE
            text = fitted(line, width // columns - 12, 12)[0]
            shapes.append(Label(*spot, text, 12, colours.SOFT_INK))
        y += 48 + rows * _KEY_LINE
    size = width + 2 * _MARGIN, y + 2 * _MARGIN
    return [Box(0, 0, *size, colours.PAPER), *moved(shapes, _MARGIN, _MARGIN)], *size
