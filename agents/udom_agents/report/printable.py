"""Keeping a user's text from acting on a terminal or a spreadsheet."""

import math
import re

# The last two ranges would reverse the text around them.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub(lambda match: repr(match.group())[1:-1], text)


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
