"""The look that all plots share."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure as Page

INK, MUTED, BLUE, ACCENT = "#1f2630", "#5b6470", "#2166ac", "#d9480f"
_STYLE: Any = {
    "text.parse_math": False,  # a name may hold a dollar sign
    "text.usetex": False,
    "font.size": 9.5,
    "text.color": INK,
    "axes.titlesize": 11,
    "axes.titlepad": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#aab0b8",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e8eb",
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
}


@contextmanager
def plot_style() -> Iterator[None]:
    """Pages are both drawn and saved within this."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the CSV has the name in full
        yield


def png(page: Page) -> bytes:
    content = io.BytesIO()
    page.savefig(content, format="png", dpi=120)
    return content.getvalue()
