"""Cells of a CSV file that a spreadsheet reads as they were meant."""

import math
import re

from udom_agents.report.printable import printable

_LIKE_A_DATE = re.compile(r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.I)


def text_cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from reading text as a formula, a number or a date."""
    text = printable(text).replace("\n", " ")
    is_safe = not text or text[0] in "[{" or (text[0].isalpha() and not _LIKE_A_DATE.match(text))
    return text if is_safe else f"'{text}"


def number_cell(number: float) -> float | None:
    if not math.isfinite(number):
        return None
    rounded = float(f"{number:.12g}")
    return int(rounded) if rounded.is_integer() else rounded
