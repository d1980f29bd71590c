"""Gauges, dice and stories for a terminal."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from udom_env.core.display import Board, Roll
from udom_env.render.letters import clipped, plain

_LONGEST_BAR, _LONGEST_LABEL, _MOST_DICE = 24, 32, 20


def gauge_lines(board: Board, width: int) -> Iterator[Text]:
    most = min(_LONGEST_LABEL, width // 2)
    labels = [clipped(plain(gauge.label), most, cell_len) for gauge in board.gauges]
    column = max(map(cell_len, labels), default=0)
    for gauge, label in zip(board.gauges, labels, strict=True):
        reading, full = f" {gauge.value}/{gauge.full}", max(gauge.full, 1)
        length = max(min(2 * full, _LONGEST_BAR, width - column - len(reading) - 1), 1)
        length -= length % full if length > full else 0
        filled = min(max(-(-gauge.value * length // full), 0), length)
        colour = "red" if gauge.hostile else "yellow" if gauge.is_low else "green"
        yield Text.assemble(
            set_cell_size(label, column + 1),
            ("█" * filled, colour),
            ("░" * (length - filled), "dim"),
            (reading, "bold"),
        )


def story_lines(story: Sequence[Roll | str]) -> Iterator[Text]:
    for event in story:
        yield _roll(event) if isinstance(event, Roll) else Text(plain(event))


def _roll(roll: Roll) -> Text:
    """A die other than a d6 shows its sides, and a fixed number has no brackets."""
    line = Text.assemble((f"  {plain(roll.label)} ", "dim"))
    for face, sides in list(zip(roll.faces, roll.sides, strict=True))[:_MOST_DICE]:
        line.append(f"[{face}]" if sides else f"({face})", "bold")
        line.append(f"d{sides} " if sides not in (0, 6) else " ", "dim")
    more = "… " if len(roll.faces) > _MOST_DICE else ""
    return line.append(f"{more} {plain(roll.reading)}", "dim")
