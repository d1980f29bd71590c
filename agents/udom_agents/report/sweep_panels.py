"""Drawing one column of a sweep on one pair of axes."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter
from matplotlib.transforms import offset_copy

from udom_agents.evaluation.figures import Figure, number
from udom_agents.lab.sweep.running import Sweep, Target
from udom_agents.report.pictures import ACCENT, BLUE, INK
from udom_agents.report.printable import printable
from udom_env.compile.records import Array
from udom_env.core.design import Statistic
from udom_env.core.grid import Axis

SERIES = "series"
_MOST_TICKS = 12
_LETTERS_ACROSS = 48  # of small print, in one panel
_MOST_WRITTEN = (12, 12)  # a heat map with more cells than this across or up has a colour bar
_MOST_MARKED = 60


class Readings(NamedTuple):
    """One column, with an array dimension for each key."""

    column: Statistic
    value: Array  # NaN where there is none
    below: Array  # how far its interval reaches; NaN unless it is an estimate
    above: Array
    status: Array
    nearest: Array

    @property
    def estimated(self) -> Array:
        return ~np.isnan(self.above)

    def part(self, index: tuple[Any, ...]) -> "Readings":
        return Readings(self.column, *(array[index] for array in self[1:]))


def readings_of(
    sweep: Sweep, column: Statistic, target: Target | None, order: list[int], dimensions: int
) -> Readings:
    """With the keys in the given order. Those past `dimensions` have one value, and are dropped."""
    shape = [len(axis.values) for axis in sweep.plan.grid.axes]
    figures = [row.cell.figures.get(column.key, Figure(np.nan)) for row in sweep.rows]
    nearest = target.nearest(sweep)[:1] if target else []
    fields: list[list[Any]] = [
        [round(it.value, 9) for it in figures],  # or a flat line would show the solver's noise
        [np.nan if it.exact else it.value - it.bounds[0] for it in figures],
        [np.nan if it.exact else it.bounds[1] - it.value for it in figures],
        [row.cell.status for row in sweep.rows],
        [row in nearest for row in sweep.rows],
    ]
    arrays = (np.reshape(field, shape).transpose(order) for field in fields)
    return Readings(column, *(array.reshape(array.shape[:dimensions]) for array in arrays))


def label(text: str, longest: int = 22) -> str:
    text = printable(text).replace("\n", " ")
    half = longest // 2
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"


def spread(count: int, most: int) -> list[int]:
    """At most so many indices, evenly spaced."""
    return list(range(0, count, -(-count // most)))


def colours(count: int) -> list[Any]:
    return list(colormaps["viridis"](np.linspace(0.08, 0.82, count)))


def draw_line(plot: Axes, across: Axis, readings: Readings, colour: Any, name: str = "") -> None:
    places = _places(across)
    order = np.argsort(places)
    x, line = places[order], readings.part((order,))
    y, rough = np.where(np.isfinite(line.value), line.value, np.nan), line.estimated
    size = 5 if len(x) <= _MOST_MARKED else 2
    style = "-" if any(value.number is not None for value in across.values) else ":"
    plot.plot(x, y, marker="o", ls=style, ms=size, lw=1.8, color=colour, label=name, gid=SERIES)
    plot.errorbar(
        x[rough],
        y[rough],
        (line.below[rough], line.above[rough]),
        fmt="o",
        ms=size,
        color=colour,
        mfc="white",
        zorder=3,
    )
    plot.plot(x[line.nearest], y[line.nearest], "o", ms=13, mfc="none", mec=ACCENT, mew=1.8)
    # Cells with no number sit on the frame, where they cannot be read as one.
    series_before = sum(it.get_gid() == SERIES for it in plot.lines) - 1
    nudged = offset_copy(plot.get_xaxis_transform(), plot.figure.figure, series_before / 30)
    on_frame: Any = {"transform": nudged, "clip_on": False, "color": colour}
    marks = ((np.isposinf(line.value), "^", 1), (line.status == "failed", "x", 0))
    for cells, marker, height in marks:
        if cells.any():
            plot.plot(x[cells], [height] * cells.sum(), marker, ms=6, mew=1.6, **on_frame)


def draw_spans(plot: Axes, across: Axis, least: Readings, most: Readings) -> None:
    lows, highs = (np.ma.masked_invalid(it.value) for it in (least, most))
    plot.vlines(_places(across), lows, highs, color=BLUE, alpha=0.3, lw=6)


def draw_effect(plot: Axes, across: Axis, readings: Readings, dimension: int) -> None:
    """The mean and the range, over all other keys, at each value of this one."""
    places = _places(across)
    order = np.argsort(places)
    values, rough = (
        np.moveaxis(array, dimension, 0).reshape(len(places), -1)[order]
        for array in (readings.value, readings.estimated)
    )
    known, x, hollow = np.ma.masked_invalid(values), places[order], rough.any(axis=1)
    mean = known.mean(axis=1)
    plot.fill_between(x, known.min(axis=1), known.max(axis=1), color=BLUE, alpha=0.14, lw=0)
    plot.plot(x, mean, "o-", ms=5, lw=1.8, color=BLUE)
    plot.plot(x[hollow], mean[hollow], "o", ms=5, color=BLUE, mfc="white")


def frame_lines(plot: Axes, across: Axis, readings: Readings, target: Target | None) -> None:
    places = _places(across)
    _tick_across(plot, across, places)
    margin = 0.05 * np.ptp(places) or 0.5
    plot.set_xlim(places.min() - margin, places.max() + margin)
    plot.grid(axis="y")
    if target and target.column == readings.column:
        plot.axhline(target.value, color=ACCENT, lw=1, ls="--")
    if readings.column.is_chance:
        plot.yaxis.set_major_formatter(PercentFormatter(1))


def draw_heat_map(plot: Axes, across: Axis, up: Axis, readings: Readings, whole: Readings) -> None:
    """The colours span `whole`, so that its parts can be compared."""
    finite = whole.value[np.isfinite(whole.value)]
    scale = Normalize(finite.min(), finite.max()) if len(finite) else Normalize(0, 1)
    shades = colormaps["YlGnBu"].with_extremes(bad="#e3e5e8")
    written = len(across.values) <= _MOST_WRITTEN[0] and len(up.values) <= _MOST_WRITTEN[1]
    edges = (np.arange(len(axis.values) + 1) - 0.5 for axis in (across, up))
    values = np.ma.masked_invalid(readings.value)
    mesh = plot.pcolormesh(*edges, values.T, cmap=shades, norm=scale, ec="white", lw=written)
    words = {place: _cell_text(readings.part(place), written) for place in np.ndindex(values.shape)}
    longest = max(1, *map(len, words.values())) * len(across.values)
    size = float(np.clip(8 * _LETTERS_ACROSS / (longest + len(across.values)), 4, 9.5))
    for (x, y), text in words.items():
        is_dark = np.isfinite(value := readings.value[x, y]) and scale(value) > 0.55
        if text:
            plot.text(
                x, y, text, ha="center", va="center", size=size, c="white" if is_dark else INK
            )
    for x, y in np.argwhere(readings.nearest):
        box = Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, ec=ACCENT, lw=2.2, clip_on=False)
        plot.add_patch(box)
    if not written:
        ticks = PercentFormatter(1) if readings.column.is_chance else None
        plot.figure.colorbar(mesh, ax=plot, format=ticks)
    _tick_across(plot, across, np.arange(len(across.values)))
    rows = spread(len(up.values), _MOST_TICKS)
    plot.set_yticks(rows, [label(up.values[row].text) for row in rows])
    plot.set_ylabel(label(up.key, 32))
    plot.tick_params(length=0)
    plot.spines[:].set_visible(False)


def _cell_text(cell: Readings, written: bool) -> str:
    if cell.status == "failed":
        return "\N{MULTIPLICATION SIGN}"
    if not np.isfinite(value := float(cell.value)):
        return "\N{INFINITY}" if value > 0 else ""
    if cell.column.is_chance:
        digits = f"{value:.1%}" if 0 < abs(value) < 0.0995 else f"{value:.0%}"
    else:
        digits = f"{value:.1f}" if 10 <= abs(value) < 100 else number(value)
    mark = "~" if cell.estimated else ""
    return mark + digits if written else mark


def _places(axis: Axis) -> Array:
    """To scale if every value is a number, and else evenly spaced."""
    numbers = [value.number for value in axis.values]
    return np.arange(len(numbers)) if None in numbers else np.array(numbers)


def _tick_across(plot: Axes, across: Axis, places: Array) -> None:
    ticks: list[int] = []
    least_gap = np.ptp(places) / _MOST_TICKS
    for index in np.argsort(places):
        if not ticks or places[index] - places[ticks[-1]] >= least_gap:
            ticks.append(index)
    names = [label(across.values[index].text) for index in ticks]
    widths = np.array([len(name) + 1 for name in names]) * np.ptp(places) / _LETTERS_ACROSS
    crowded = ((widths[1:] + widths[:-1]) / 2 > np.diff(places[ticks])).any()
    slant: Any = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    plot.set_xticks(places[ticks], names, **slant)
    plot.set_xlabel(label(across.key, 44))
