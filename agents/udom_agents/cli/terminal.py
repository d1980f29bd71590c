"""Writing to the terminal, where text from a user's file must stay text."""

import json
import logging
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console

# The last two ranges would reverse the text around them.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def console(stderr: bool = False) -> "Console":
    """A console that reads no markup or emoji codes in the strings that it prints."""
    from rich.console import Console  # `udom check` is quicker without it

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub(lambda match: repr(match.group())[1:-1], text)


def print_pairs(pairs: Iterable[tuple[str, str]], indent: int = 2) -> None:
    """Labels in a column, each with its text wrapped beside it."""
    rows = [(printable(label), printable(text)) for label, text in pairs]
    margin = indent + max((len(label) for label, _ in rows), default=0) + 2
    width = max(shutil.get_terminal_size((100, 24)).columns - margin, 30)
    for label, text in rows:
        lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
        print((" " * indent + label).ljust(margin) + ("\n" + " " * margin).join(lines))


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


class NoticeHandler(logging.Handler):
    """Sends log messages to standard error, which leaves standard output to results."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + printable(record.getMessage()), file=sys.stderr)
