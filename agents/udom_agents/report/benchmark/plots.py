"""Learning curves: a line for the median seed, in a band from the worst seed to the best."""

import math
import textwrap
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Page
from matplotlib.ticker import FuncFormatter, MaxNLocator

from udom_agents.lab.benchmark.records import Run
from udom_agents.lab.benchmark.results import Benchmark, Board, Standing
from udom_agents.lab.benchmark.schema import MAX_TACTICS
from udom_agents.lab.benchmark.suite import OPTIMAL
from udom_agents.report.benchmark.text import RESTORES, marked, short_count
from udom_agents.report.pictures import INK, MUTED, plot_style, png
from udom_agents.report.printable import printable
from udom_env.compile.records import Array

_PANEL_INCHES = (4.0, 2.9)
_HEAD_AND_FOOT_INCHES = 0.9
_LETTERS_IN_A_TITLE = 38
_COLOURS = ("#2166ac", "#d9480f", "#2b8a3e", "#862e9c", "#c99700", "#0c8599", "#a61e4d", "#795548")
_DASHES = ((0, (4, 2)), (0, (1, 1.5)), (0, (6, 2, 1, 2)), (0, (9, 3)))
_LINEAR_SHARE = 0.01  # of the way from best to random play; regret is logarithmic beyond it


def curves(benchmark: Benchmark) -> bytes | None:
    """Regret against steps, or return where there is no optimum. None without a learner."""
    if not (boards := _trained_boards(benchmark)):
        return None
    across = min(len(boards), 2 if len(boards) == 4 else 4 if len(boards) > 6 else 3)
    with plot_style():
        page = _new_page(math.ceil(len(boards) / across), across)
        for panel, board in zip(page.axes, boards, strict=False):
            _draw_returns(panel, benchmark, board)
        return _finished(page, f"{benchmark.suite.name}: learning curves")


def tactics(benchmark: Benchmark) -> bytes | None:
    """A row for each environment: how much of each tactic there is in a game, against steps."""
    rows = [(board, _tactics_of(board)) for board in _trained_boards(benchmark)]
    if not rows:
        return None
    across = max(len(names) for _, names in rows)
    with plot_style():
        page = _new_page(len(rows), across)
        for index, (board, names) in enumerate(rows):
            for panel, name in zip(page.axes[index * across :], names, strict=False):
                _draw_tactic(panel, benchmark, board, name)
        return _finished(page, f"{benchmark.suite.name}: tactics while learning")


def _trained_boards(benchmark: Benchmark) -> list[Board]:
    homes = (board for board in benchmark.boards if board.environment.home is None)
    return [board for board in homes if any(standing.runs for standing in board.standings)]


def _tactics_of(board: Board) -> Sequence[str]:
    """Unless the suite names some: the game's headline figures, and what the probe suspects."""
    design = board.environment.rules.design
    usual = [it.key for it in design.statistics if it.headline] + [*design.measured_habits()]
    figures = next(run for it in board.standings for run in it.runs).curve[0].figures
    counted = [name for name in dict.fromkeys(usual) if f"tactics/{name}" in figures]
    return board.environment.tactics or counted[:MAX_TACTICS]


def _draw_returns(panel: Axes, benchmark: Benchmark, board: Board) -> None:
    def height(returns: Array | float) -> Array | float:
        return returns if board.optimum is None else board.optimum - returns

    for standing in board.standings:
        if standing.runs:
            steps, returns = _series(standing.runs, "return")
            _draw_learner(panel, benchmark, standing, steps, np.asarray(height(returns)))
        elif standing.scores:
            level = float(height(fmean(score.value for score in standing.scores)))
            _draw_level(panel, benchmark, standing, level)
    least, most = panel.dataLim.intervaly
    if board.scale and most > 100 * least:  # a narrower span would have too few powers of ten
        floor, ceiling = board.scale
        linear = 10 ** round(math.log10(_LINEAR_SHARE * (ceiling - floor)))
        panel.set_yscale("symlog", linthresh=linear, linscale=0.7)
        panel.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    _label(panel, board, "Return" if board.optimum is None else "Regret")


def _draw_tactic(panel: Axes, benchmark: Benchmark, board: Board, name: str) -> None:
    for standing in board.standings:
        if standing.runs:
            _draw_learner(panel, benchmark, standing, *_series(standing.runs, f"tactics/{name}"))
    if board.reference and board.reference.best_play:
        level = board.reference.best_play.tactics[name]
        panel.axhline(level, color=INK, linewidth=0.9, label="optimal")
    panel.update_datalim([(0, 0)])  # so that a small change looks small
    _label(panel, board, printable(name))


def _series(runs: Sequence[Run], figure: str) -> tuple[list[int], Array]:
    """One row a seed, from the first checkpoint by which all had reported a policy."""
    first = -min(len(run.curve) for run in runs)
    values = np.array([[point.figures[figure] for point in run.curve[first:]] for run in runs])
    return [point.steps for point in runs[0].curve[first:]], values


def _draw_learner(
    panel: Axes, benchmark: Benchmark, standing: Standing, steps: list[int], values: Array
) -> None:
    colour = _COLOURS[_place_among_like(benchmark, standing) % len(_COLOURS)]
    name = printable(marked(standing.entrant.label, standing.restores_states))
    panel.plot(steps, np.median(values, axis=0), ".-", color=colour, markersize=4, label=name)
    panel.fill_between(steps, values.min(0), values.max(0), color=colour, alpha=0.18, linewidth=0)


def _draw_level(panel: Axes, benchmark: Benchmark, standing: Standing, level: float) -> None:
    name = printable(standing.entrant.label)
    if standing.entrant.player == OPTIMAL:
        panel.axhline(level, color=INK, linewidth=0.9, label=name)
    else:
        dashes = _DASHES[_place_among_like(benchmark, standing) % len(_DASHES)]
        panel.axhline(level, color=MUTED, linewidth=1.1, linestyle=dashes, label=name)


def _place_among_like(benchmark: Benchmark, standing: Standing) -> int:
    """Among the suite's learners, or its fixed players, so that each looks the same everywhere."""
    learns = bool(standing.entrant.trials)
    alike = (it for it in benchmark.suite.entrants if bool(it.trials) == learns)
    return list(dict.fromkeys(it.label for it in alike)).index(standing.entrant.label)


def _label(panel: Axes, board: Board, measure: str) -> None:
    title = textwrap.fill(printable(board.environment.label), _LETTERS_IN_A_TITLE, max_lines=2)
    panel.set(title=title, xlabel="Steps", ylabel=measure)
    panel.set_xlim(left=0)
    panel.xaxis.set_major_locator(MaxNLocator(5))
    panel.xaxis.set_major_formatter(FuncFormatter(lambda steps, _: short_count(steps)))
    panel.grid()


def _new_page(down: int, across: int) -> Page:
    width, height = _PANEL_INCHES
    size = max(across, 1.5) * width, down * height + _HEAD_AND_FOOT_INCHES
    page = Page(size, layout="constrained")
    page.subplots(down, across)
    return page


def _finished(page: Page, title: str) -> bytes:
    lines = {str(line.get_label()): line for panel in page.axes for line in panel.lines}
    for panel in page.axes:
        panel.set_visible(bool(panel.lines))
    is_marked = any(name.endswith(RESTORES) for name in lines)
    note = f"; {RESTORES} restores states" if is_marked else ""
    page.suptitle(f"{printable(title)} (median seed, and the range of all{note})", fontsize=11)
    names = [textwrap.fill(name, _LETTERS_IN_A_TITLE, max_lines=2) for name in lines]
    columns = int(page.get_figwidth() / 1.5)
    page.legend(list(lines.values()), names, loc="outside lower center", ncols=columns)
    return png(page)
