"""A floor plan in letters."""

import itertools
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from rich.cells import cell_len
from rich.text import Text

from udom_env.core.display import Board, Place
from udom_env.render.letters import clipped, plain, wrapped
from udom_env.render.plan import ACROSS, DOWN, Corridor, Node, Plan

SIGNS = {
    "entrance": ("»", "bold"),
    "goal": ("*", "bold"),
    "locked": ("L", "bold yellow"),
    "secret": ("S", "bold magenta"),
    "barred": ("#", "bold red"),
    "overland": ("~", "bold green"),
    "one-way": (">", "bold"),
}
_ARROWS = {(1, 0): ">", (-1, 0): "<", (0, 1): "v", (0, -1): "^"}
_BENDS = {(1, 1): "╭", (-1, 1): "╮", (1, -1): "╰", (-1, -1): "╯"}  # by where their two arms point
# The corners, the two sides, and the doorways at top, bottom, left and right.
_THIN, _HEAVY, _DOUBLE = "┌┐└┘─│┴┬┤├", "┏┓┗┛━┃┷┯┨┠", "╔╗╚╝═║╧╤╢╟"
_LOOKS = {
    "here": (_DOUBLE, "bold cyan"),
    "open": (_HEAVY, "yellow"),
    "explored": (_THIN, "cyan"),
    None: (_THIN, "dim"),
}


class TextMap:
    """`lines` is how many of a room's contents to show. With no `width`, rooms show a code."""

    def __init__(self, places: Sequence[Place], plan: Plan, width: int | None, lines: int) -> None:
        self.places, self.plan, self.lines, self.text_width = places, plan, lines, width
        self.codes = [f"{ascii_uppercase[column]}{row + 1}" for column, row in plan.cells]
        self._texts = [self._text(room, width) for room in range(len(places))]
        widths, heights = [5] * plan.count(ACROSS), [3] * plan.count(DOWN)
        for (column, row), text in zip(plan.cells, self._texts, strict=True):
            widths[column] = max(widths[column], max(map(cell_len, text)) + (4 if width else 2))
            heights[row] = max(heights[row], len(text) + 2)
        self._across = plan.measure(ACROSS, widths, 2 if width else 1, 3)
        self._down = plan.measure(DOWN, heights, 1, 1)
        self.width, self.height = self._across.length, self._down.length
        self._boxes = [
            (self._across.starts[column], self._down.starts[row], widths[column], heights[row])
            for column, row in plan.cells
        ]

    def abridges(self, room: int) -> bool:
        """Whether any of a room's name or contents is left out."""
        name, contents, *_ = self.places[room]
        shown, whole = "".join(self._texts[room]), plain("".join([name, *contents]))
        return shown.replace(" ", "") != whole.replace(" ", "")

    def around(self, room: int, width: int, height: int, board: Board | None = None) -> list[Text]:
        """The part that fits, with this room as near its middle as can be."""
        grid = [[(" ", "")] * self.width for _ in range(self.height)]
        for x, y, letter, style in self._letters(board):
            grid[y][x] = letter, style
        x, y, wide, high = self._boxes[room]
        left = max(min(x + (wide - width) // 2, self.width - width), 0)
        top = max(min(y + (high - height) // 2, self.height - height), 0)
        return [_line(row[left : left + width]) for row in grid[top : top + height]]

    def _text(self, room: int, width: int | None) -> list[str]:
        if width is None:
            return [self.codes[room]]
        name, contents = plain(self.places[room].name), map(plain, self.places[room].lines)
        lines = [part for line in contents for part in wrapped(line, width, cell_len, 3)]
        if len(lines) > self.lines > 0:
            lines[self.lines - 1 :] = [clipped("; ".join(lines[self.lines - 1 :]), width, cell_len)]
        return [clipped(name, width, cell_len), *lines[: self.lines]]

    def _at(self, node: Node) -> Node:
        return self._across.nodes[node[ACROSS]], self._down.nodes[node[DOWN]]

    def _letters(self, board: Board | None) -> Iterator[tuple[int, int, str, str]]:
        """Later ones cover earlier ones."""
        doorways: set[Node] = set()
        for corridor in self.plan.corridors:
            for spot, letter in self._course(corridor):
                doorways.add(spot)
                yield *spot, letter, ""
        for corridor in self.plan.corridors:
            if corridor.badge:
                yield *self._at(corridor.badge), *SIGNS[corridor.door.kind]
            if corridor.arrow:
                yield *self._at(corridor.arrow[0]), _ARROWS[corridor.arrow[1]], "bold"
        for room, more in enumerate(self.plan.undrawn_at()):
            pen, style = _LOOKS[board.mark_of(room)] if board else (_THIN, "")
            yield from ((*it, style) for it in self._walls(room, pen, doorways))
            x, y, width, height = self._boxes[room]
            for n, line in enumerate(self._texts[room]):
                gone = board and room in board.done
                ink = f"bold {style}" if n == 0 else "dim strike" if gone else style
                cells = _cells(line)
                for offset, cell in enumerate(cells, start=(width - len(cells)) // 2):
                    yield x + offset, y + 1 + n, cell, ink
            if self.places[room].entrance:
                yield x, y, *SIGNS["entrance"]
            if self.places[room].goal:
                yield x + width - 1, y, *SIGNS["goal"]
            if more:
                yield x + width - 1, y + height - 1, "+", "bold"

    def _course(self, corridor: Corridor) -> Iterator[tuple[Node, str]]:
        corners = list(map(self._at, corridor.corners))
        level, upright = "╌╎" if corridor.door.kind in ("secret", "overland") else "─│"
        for ends in itertools.pairwise(corners):
            (x, y), (last_x, last_y) = sorted(ends)
            for spot in itertools.product(range(x, last_x + 1), range(y, last_y + 1)):
                yield spot, level if y == last_y else upright
        for before, (x, y), after in zip(corners, corners[1:], corners[2:], strict=False):
            across, down = before[0] + after[0] - 2 * x, before[1] + after[1] - 2 * y
            yield (x, y), _BENDS[1 if across > 0 else -1, 1 if down > 0 else -1]

    def _walls(self, room: int, pen: str, doorways: set[Node]) -> Iterator[tuple[int, int, str]]:
        left, top, width, height = self._boxes[room]
        right, bottom = left + width - 1, top + height - 1
        for x, y in itertools.product(range(left, right + 1), range(top, bottom + 1)):
            side, end = x in (left, right), y in (top, bottom)
            if side and end:
                yield x, y, pen[(x == right) + 2 * (y == bottom)]
            elif (side or end) and (x, y) in doorways:
                yield x, y, pen[8 + (x == right) if side else 6 + (y == bottom)]
            else:
                yield x, y, pen[4 + side] if side or end else " "


def _cells(text: str) -> list[str]:
    """One string for each column: a wide letter is followed by an empty one."""
    cells: list[str] = []
    for letter in text:
        if width := cell_len(letter):
            cells += [letter, ""][:width]
        elif cells and letter not in "\u200d\ufe0f":  # terminals disagree on what these do to width
            cells[-1 if cells[-1] else -2] += letter
    return cells


def _line(cells: list[tuple[str, str]]) -> Text:
    if not cells[0][0]:
        cells[0] = " ", ""
    if cell_len(cells[-1][0]) > 1:
        cells[-1] = " ", ""
    line = Text(no_wrap=True)
    for style, run in itertools.groupby(cells, key=lambda cell: cell[1]):
        line.append("".join(letter for letter, _ in run), style)
    line.rstrip()
    return line
