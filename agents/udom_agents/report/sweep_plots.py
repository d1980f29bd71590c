"""A sweep's pictures: which ones to draw, and how each page is laid out."""

import itertools
import math
import textwrap
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Page

from udom_agents.lab.sweep.cells import OPTIMUM, PROXY_RETURN, RETURN, TIES, TRUE_RETURN
from udom_agents.lab.sweep.running import Sweep, Target
from udom_agents.report import sweep_panels as panels
from udom_agents.report.pictures import BLUE, MUTED, plot_style, png
from udom_agents.report.sweep_panels import Readings, label
from udom_agents.report.sweep_text import has_ties, player_of
from udom_env.core.grid import Axis

_MOST_LINES = 8
_MOST_FACETS = 24
_PANEL_INCHES = (4.4, 3.3)
_LETTERS_AN_INCH = 14
_PROXY_COLOUR = "#b8860b"


def sweep_plots(sweep: Sweep, target: Target | None) -> list[tuple[str, bytes]]:
    """Each PNG with its file name."""
    with plot_style():
        return [(name, png(page)) for name, page in _Painter(sweep, target).pages()]


class _Painter:
    def __init__(self, sweep: Sweep, target: Target | None) -> None:
        self._sweep, self._target = sweep, target
        axes = sweep.plan.grid.axes
        # The key with the most values runs across. One with a single value is no dimension.
        by_length = sorted(range(len(axes)), key=lambda index: -len(axes[index].values))
        order = [index for index in by_length if len(axes[index].values) > 1] or [0]
        self._axes = [axes[index] for index in order]
        self._fixed = [axis for index, axis in enumerate(axes) if index not in order]
        self._columns = {
            column: panels.readings_of(sweep, column, target, by_length, len(order))
            for column in sweep.plan.columns
        }
        self._readings = [it for column, it in self._columns.items() if column not in TIES]

    def pages(self) -> Iterator[tuple[str, Page]]:
        if len(self._axes) == 1 and self._sweep.plan.grid.has_proxy:
            yield "proxy.png", self._proxy()
        if len(self._axes) <= 2:
            yield "lines.png", self._lines()
        if len(self._axes) == 2:
            yield "heatmaps.png", self._heat_maps()
        if len(self._axes) > 2:
            yield "effects.png", self._effects()
            if math.prod(len(axis.values) for axis in self._axes[2:]) <= _MOST_FACETS:
                for readings in self._readings:
                    yield f"heatmaps-{readings.column.key}.png", self._facets(readings)

    def _proxy(self) -> Page:
        (across,), shows_ties = self._axes, has_ties(self._sweep)
        notes = ["A bar spans all the ways of breaking the proxy's ties."] if shows_ties else []
        page, (both, close) = self._page(2, notes + self._line_notes() + self._target_note("ring"))
        paid, earned = self._columns[PROXY_RETURN], self._columns[TRUE_RETURN]
        panels.draw_line(both, across, paid, _PROXY_COLOUR, PROXY_RETURN.label)
        self._draw_optimum(close, across)
        if shows_ties:
            panels.draw_spans(close, across, *(self._columns[it] for it in TIES))
        for plot, title, subject in ((both, "Both returns", paid), (close, "What is lost", earned)):
            panels.draw_line(plot, across, earned, BLUE, TRUE_RETURN.label)
            panels.frame_lines(plot, across, subject, self._target)
            plot.set_title(title)
            plot.legend()
        return page

    def _draw_optimum(self, plot: Axes, across: Axis) -> None:
        optimum = self._columns[OPTIMUM]
        unringed = optimum._replace(nearest=np.zeros_like(optimum.nearest))
        panels.draw_line(plot, across, unringed, "#aab0b8", self._sweep.label_of(OPTIMUM))

    def _line_notes(self) -> list[str]:
        notes = {
            "Hollow points are estimates, with 95% intervals.": self._has_estimates(),
            "A triangle marks an unbounded optimum, where no play is best.": self._has("unbounded"),
            "A cross marks a failed cell.": self._has("failed"),
        }
        return [note for note in notes if notes[note]]

    def _lines(self) -> Page:
        across, *others = self._axes
        series = panels.spread(len(others[0].values), _MOST_LINES) if others else []
        notes = self._line_notes()
        if others and len(series) < len(others[0].values):
            notes += [f"{len(series)} of {len(others[0].values)} lines are drawn."]
        page, plots = self._page(len(self._readings), notes + self._target_note("ring"))
        for plot, readings in zip(plots, self._readings, strict=True):
            if readings.column.key == RETURN.key and not others:
                self._draw_optimum(plot, across)
                plot.legend()
            for index, colour in zip(series, panels.colours(len(series)), strict=True):
                name = label(others[0].values[index].text)
                panels.draw_line(plot, across, readings.part((slice(None), index)), colour, name)
            if not others:
                panels.draw_line(plot, across, readings, BLUE)
            panels.frame_lines(plot, across, readings, self._target)
            plot.set_title(self._sweep.label_of(readings.column))
        if others:
            # Handles and names are given outright, since a name that starts with _ is skipped.
            lines = [line for line in plots[0].lines if line.get_gid() == panels.SERIES]
            names = [label(others[0].values[index].text) for index in series]
            title = label(others[0].key, 40).replace(".", ".\n")
            page.legend(lines, names, title=title, loc="outside right center")
        return page

    def _heat_maps(self) -> Page:
        page, plots = self._page(len(self._readings), self._heat_notes())
        for plot, readings in zip(plots, self._readings, strict=True):
            panels.draw_heat_map(plot, self._axes[0], self._axes[1], readings, readings)
            plot.set_title(self._sweep.label_of(readings.column))
        return page

    def _facets(self, readings: Readings) -> Page:
        across, up, *others = self._axes
        places = list(itertools.product(*(range(len(axis.values)) for axis in others)))
        page, plots = self._page(
            len(places), self._heat_notes(), f"{self._sweep.label_of(readings.column)} in "
        )
        for plot, place in zip(plots, places, strict=True):
            part = readings.part((slice(None), slice(None), *place))
            panels.draw_heat_map(plot, across, up, part, readings)
            settings = map(_setting, others, place)
            plot.set_title("\n".join(settings), fontsize=9.5)
        return page

    def _effects(self) -> Page:
        notes = ["Each line is the mean over the other keys; its band spans their least and most."]
        if self._has_estimates():
            notes.append("Hollow points include estimates.")
        if self._has("failed") or self._has("unbounded"):
            notes.append("Failed cells and unbounded figures are left out.")
        count = len(self._axes)
        page, plots = self._page(count * len(self._readings), notes, columns=count, height=2.2)
        pairs = itertools.product(self._readings, enumerate(self._axes))
        for plot, (readings, (index, axis)) in zip(plots, pairs, strict=True):
            panels.draw_effect(plot, axis, readings, index)
            panels.frame_lines(plot, axis, readings, self._target)
            if index:
                plot.sharey(plots[plots.index(plot) - index])
                plot.autoscale(axis="y")
            else:
                plot.set_title(self._sweep.label_of(readings.column))
        return page

    def _page(
        self,
        count: int,
        notes: Sequence[str],
        subject: str = "",
        columns: int | None = None,
        height: float = _PANEL_INCHES[1],
    ) -> tuple[Page, list[Axes]]:
        columns = columns or (count if count <= 3 else 2 if count == 4 else 3 if count <= 9 else 4)
        rows, width = math.ceil(count / columns), _PANEL_INCHES[0] * columns
        page = Page(figsize=(width, height * rows + 0.8), layout="constrained")
        page.get_layout_engine().set(h_pad=0.1, w_pad=0.1)  # type: ignore[union-attr,call-arg]
        name = label(self._sweep.plan.grid.rules.name, 40)
        title = f"{subject}{name}, {label(player_of(self._sweep), 50)}"
        page.suptitle(title, x=0.01, ha="left", fontsize=14, fontweight="bold")
        fixed = [f"{_setting(axis, 0)} throughout." for axis in self._fixed]
        if caption := textwrap.fill(" ".join([*fixed, *notes]), int(width * _LETTERS_AN_INCH)):
            page.supxlabel(caption, x=0.01, ha="left", fontsize=9, color=MUTED)
        return page, [page.add_subplot(rows, columns, index + 1) for index in range(count)]

    def _heat_notes(self) -> list[str]:
        unbounded = "\N{INFINITY} marks an unbounded optimum, where no play is best."
        notes = {
            "~ marks an estimate; the CSV has its 95% interval.": self._has_estimates(),
            unbounded: self._has("unbounded"),
            "\N{MULTIPLICATION SIGN} marks a failed cell.": self._has("failed"),
        }
        return [note for note in notes if notes[note]] + self._target_note("box")

    def _target_note(self, mark: str) -> list[str]:
        if not (self._target and self._target.nearest(self._sweep)):
            return []
        return [
            f"The {mark} is the cell nearest to {self._target.column.key} = {self._target.value:g}."
        ]

    def _has(self, status: str) -> bool:
        return any(row.cell.status == status for row in self._sweep.rows)

    def _has_estimates(self) -> bool:
        return any(readings.estimated.any() for readings in self._readings)


def _setting(axis: Axis, index: int) -> str:
    return f"{label(axis.key, 30)} = {label(axis.values[index].text)}"
