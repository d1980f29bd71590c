"""The look of a table in the terminal."""

from functools import partial

from rich import box
from rich.table import Table

plain_table = partial(Table, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
narrow_table = partial(plain_table, collapse_padding=True)
