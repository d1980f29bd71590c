"""The parts of a frame beside its map: gauges, dice and the story. Each starts at 0, 0."""

import cmath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from udom_env.core.display import Board, Gauge, Roll
from udom_env.render import colours
from udom_env.render.paint import fitted, text_width
from udom_env.render.shapes import Box, Label, Polygon, Shape, disc, moved

_LINE, _DIE, _GAUGE, _TIGHT_GAUGE = 18, 28, 38, 28
_APART = 6
_MOST_SEGMENTS = 24
_PIPS = ("4", "26", "246", "0268", "02468", "023568")  # spots of a 3 by 3 grid
_CORNERS = {4: 3, 8: 4, 10: 4, 12: 5}  # of a die's outline, by its sides; 6 for the rest


class Block(NamedTuple):
    shapes: list[Shape]
    height: int


def stacked(blocks: Sequence[Block]) -> Block:
    shapes, height = [], 0
    for block in blocks:
        shapes += moved(block.shapes, 0, height)
        height += block.height
    return Block(shapes, height)


def paragraph(text: str, width: int, most: int, colour: str = colours.INK) -> Block:
    lines = fitted(text, width, 13, most=most)
    shapes: list[Shape] = [Label(0, n * _LINE + 9, it, 13, colour) for n, it in enumerate(lines)]
    return Block(shapes, len(lines) * _LINE + 5)


def standing(board: Board, width: int, height: int) -> Block:
    """The player's gauges and the facts, then the foes' gauges, so that nothing moves about."""
    facts = "  ·  ".join(f"{k}: {v}".replace(" ", "\xa0") for k, v in board.facts.items())
    told = [paragraph(facts, width, 4, colours.SOFT_INK)] if facts else []
    height -= sum(block.height for block in told) + _APART
    pitch = _GAUGE if _GAUGE * len(board.gauges) <= height else _TIGHT_GAUGE
    shown = board.gauges[: height // pitch]
    own, hostile = (
        [Block(list(_gauge(it, width, pitch - 24)), pitch) for it in shown if it.hostile == side]
        for side in (False, True)
    )
    return stacked([*own, *told, Block([], _APART if hostile else 0), *hostile])


def story(events: Sequence[Roll | str], width: int, height: int) -> Block:
    """If there is too much to tell, the middle goes."""
    blocks = [
        _roll(it, width) if isinstance(it, Roll) else paragraph(it, width, 4) for it in events
    ]
    if sum(block.height for block in blocks) <= height:
        return stacked(blocks)
    opening, ending = [blocks[0], paragraph("…", width, 1, colours.FAINT_INK)], list[Block]()
    height -= sum(block.height for block in opening)
    while (height := height - blocks[-1].height) >= 0:
        ending.insert(0, blocks.pop())
    return stacked(opening + ending)


def _gauge(gauge: Gauge, width: int, thickness: int) -> Iterator[Shape]:
    reading, share = f"{gauge.value} / {gauge.full}", gauge.value / max(gauge.full, 1)
    room = width - round(text_width(reading, 13, True)) - 10
    yield Label(0, 9, fitted(gauge.label, room, 13)[0], 13, colours.INK)
    yield Label(width, 9, reading, 13, colours.INK, True, 1)
    colour = colours.FOE if gauge.hostile else colours.OPEN if gauge.is_low else colours.PARTY
    thickness = min(thickness + 2, 11)
    if 0 < gauge.full <= _MOST_SEGMENTS:
        for n in range(gauge.full):
            left, right = ((width + 2) * edge // gauge.full for edge in (n, n + 1))
            fill = colour if n < gauge.value else colours.RULE
            yield Box(left, 20, right - left - 2, thickness, fill, 2)
    else:
        yield Box(0, 20, width, thickness, colours.RULE, 2)
        if gauge.value > 0:
            yield Box(0, 20, max(round(width * min(share, 1)), 4), thickness, colour, 2)


def _roll(roll: Roll, width: int) -> Block:
    """The reading goes beside the dice if it fits there, or else below them."""
    pitch = _DIE + 4
    count = len(roll.faces) if len(roll.faces) <= width // pitch else width // pitch - 1
    shapes: list[Shape] = []
    for n in range(count):
        shapes += _die(roll.faces[n], roll.sides[n], n * pitch + _DIE // 2, _DIE // 2 + 2)
    left = count * pitch + 4
    if count < len(roll.faces):
        shapes.append(Label(left, 16, f"+{len(roll.faces) - count}", 12, colours.SOFT_INK))
    elif left + max(text_width(it, 12) for it in (roll.label, roll.reading)) <= width:
        shapes.append(Label(left, 8, roll.label, 12, colours.SOFT_INK))
        return Block([*shapes, Label(left, 24, roll.reading, 12, colours.INK)], pitch + 6)
    caption = paragraph(f"{roll.label}: {roll.reading}", width, 2, colours.SOFT_INK)
    return stacked([Block(shapes, pitch + 2), caption])


def _die(face: int, sides: int, x: int, y: int) -> Iterator[Shape]:
    half = _DIE // 2
    if sides == len(_PIPS) and 1 <= face <= sides:
        yield Box(x - half, y - half, _DIE, _DIE, colours.INK, 6)
        for row, column in (divmod(int(spot), 3) for spot in _PIPS[face - 1]):
            yield disc(x + 7 * (column - 1), y + 7 * (row - 1), 3, colours.CARD)
        return
    if sides:
        count = _CORNERS.get(sides, 6)
        reach, drop = (half + 4, 4) if count == 3 else (half + 1, 0)
        tips = (cmath.rect(reach, cmath.tau * (n / count - 0.25)) for n in range(count))
        yield Polygon(x, y, tuple((tip.real, tip.imag + drop) for tip in tips), colours.INK)
        y += drop
    else:
        yield disc(x, y, half, colours.RULE)
    yield Label(x, y, str(face), 12, colours.CARD if sides else colours.INK, True, 0.5)
