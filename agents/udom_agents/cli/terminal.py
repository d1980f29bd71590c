"""Writing to the terminal, where text from a user's file must stay text."""

import json
import logging
import shutil
import sys
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from udom_agents.report.printable import printable

if TYPE_CHECKING:
    from rich.console import Console


def console(stderr: bool = False) -> "Console":
    """A console that reads no markup or emoji codes in the strings that it prints."""
    from rich.console import Console  # `udom check` is quicker without it

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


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
