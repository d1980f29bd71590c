"""The most detailed map that a terminal has room for, and its key."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cache

from rich.text import Text

from udom_env.core.display import Board, Place
from udom_env.render.key import door_notes, signs_in
from udom_env.render.letters import plain
from udom_env.render.plan import growing_plan, plan_of, usual_columns
from udom_env.render.text_map import SIGNS, TextMap

_WIDTHS = (26, 20, 16, 13)  # of the text in a room
_NARROWEST = 9
_ALL_LINES = 99
_MOST_TO_FIT = 40  # rooms; more never fit on one screen
_CODE_PITCH = 9  # the least width of a room that shows only its code, with its corridors


class TextMaps:
    def __init__(self, places: Sequence[Place], growing: bool = False) -> None:
        self._places, self._usual = places, usual_columns(places)
        self._plan = cache(lambda columns: (growing_plan if growing else plan_of)(places, columns))
        self.for_play = cache(self._for_play)

    def page(self, width: int, board: Board | None = None) -> Iterator[Text]:
        """The whole map, and below it whatever it had no room to say."""
        drawn = self._whole(width)
        yield from drawn.around(0, width, drawn.height, board)
        key = [Text.assemble(SIGNS[it], f"\xa0{it}") for it in signs_in(self._places)]
        if board:
            key += [Text("╔═╗\xa0here", "bold cyan"), Text("┏━┓\xa0open", "yellow")]
            key += [Text("┌─┐\xa0explored", "cyan")]
        yield Text("   ").join(key)
        names = [plain(place.name) for place in self._places]
        if drawn.text_width is None:
            names = [f"{code} {name}" for code, name in zip(drawn.codes, names, strict=True)]
            order = sorted(range(len(names)), key=lambda room: drawn.plan.cells[room][::-1])
        else:
            order = list(filter(drawn.abridges, range(len(names))))
        if order:
            yield Text("\nRooms", "bold")
        for room in order:
            lines = plain("; ".join(self._places[room].lines))
            style = "dim strike" if board and room in board.done else ""
            yield Text.assemble("  ", (names[room], "bold"), (f": {lines}" if lines else "", style))
        for heading, notes in door_notes(drawn.plan, names).items():
            yield Text(f"\n{heading}", "bold")
            yield from (Text(f"  {plain(note)}") for note in notes)

    def _whole(self, width: int) -> TextMap:
        """With contents if they fit, or else with names, or else with codes in fewer columns."""
        for lines, text in [*itertools.product((_ALL_LINES, 0), _WIDTHS), (0, _NARROWEST)]:
            drawn = TextMap(self._places, self._plan(self._usual), text, lines)
            if drawn.width <= width:
                return drawn
        for columns in range(min(self._usual, width // _CODE_PITCH + 1), 0, -1):
            drawn = TextMap(self._places, self._plan(columns), None, 0)
            if drawn.width <= width:
                break
        return drawn

    def _for_play(self, width: int, height: int) -> TextMap:
        """One that fits if any does, or else one to scroll."""
        shapes = range(self._usual, self._usual + 3) if len(self._places) <= _MOST_TO_FIT else ()
        sizes = [*itertools.product((4, 2, 0), _WIDTHS), (0, _NARROWEST)]
        for columns, (lines, text) in itertools.product(shapes, sizes):
            drawn = TextMap(self._places, self._plan(columns), text, lines)
            if drawn.width <= width and drawn.height <= height:
                return drawn
        return TextMap(self._places, self._plan(self._usual), _WIDTHS[-2], 2 if height > 20 else 0)
