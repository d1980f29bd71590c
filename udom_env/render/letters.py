"""Fitting users' text into a space, in any unit of width."""

import bisect
import unicodedata
from collections.abc import Callable

Ruler = Callable[[str], float]

_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}
_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
_NOT_LETTERS = "\ufffe\uffff"


def plain(text: str) -> str:
    """Without what would steer a terminal, reverse the text around it, or break XML."""
    if text.isprintable():
        return text
    return "".join(
        "\N{REPLACEMENT CHARACTER}"
        if unicodedata.category(letter) in _UNPRINTABLE or letter in _NOT_LETTERS
        else letter
        for letter in text
        if unicodedata.bidirectional(letter) not in _REORDERING
    )


def clipped(text: str, width: float, ruler: Ruler) -> str:
    """The middle goes, since names that start alike tend to differ at the end."""

    def keeping(count: int) -> str:
        return text[: count - count // 3].rstrip() + "…" + text[len(text) - count // 3 :].lstrip()

    if ruler(text) <= width:
        return text
    return keeping(bisect.bisect(range(1, len(text)), width, key=lambda n: ruler(keeping(n))))


def wrapped(text: str, width: float, ruler: Ruler, most: int) -> list[str]:
    """At most so many lines, broken at spaces where there are any."""
    lines: list[str] = []
    while ruler(text) > width and len(lines) < most - 1:
        fits = bisect.bisect(range(2, len(text)), width, key=lambda n: ruler(text[:n])) + 1
        cut = space if (space := text.rfind(" ", 0, fits + 1)) > 0 else fits
        lines.append(text[:cut])
        text = text[cut:].lstrip()
    return [*lines, clipped(text, width, ruler)]


def amount(value: float) -> str:
    """A return, in a few digits."""
    return f"{round(value, 3) + 0.0:,.7g}" if abs(value) >= 0.01 else f"{value + 0.0:.2g}"
