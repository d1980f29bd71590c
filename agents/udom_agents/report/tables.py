"""The look of a table in the terminal."""

from collections.abc import Sequence
from functools import partial

from rich import box
from rich.table import Table

plain_table = partial(Table, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
narrow_table = partial(plain_table, collapse_padding=True)


def figures_table(words: Sequence[str], figures: Sequence[str]) -> Table:
    """With these headings: columns of words, which may fold, and then columns of figures."""
    table = narrow_table()
    for heading in words:
        table.add_column(heading, overflow="fold")
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    return table
