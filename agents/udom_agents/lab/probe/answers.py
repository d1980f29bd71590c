"""Answers to the questions that a game declares."""

from dataclasses import dataclass

import numpy as np

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.returns import score_floor
from udom_agents.lab.play import Play, is_cut_short
from udom_agents.lab.probe.context import ProbeContext
from udom_env import View, load_rules
from udom_env.compile.records import Array
from udom_env.core.design import Breakdown, Chart, Contrast, Guide, Panel, Position
from udom_env.runtime.snapshots import states_of

_SAME, _ENOUGH_TIMES = 1e-9, 10


@dataclass(frozen=True)
class Grid:
    """By row, then column. A cell with no position is None."""

    title: str
    columns: list[str]
    rows: list[str]
    best: list[list[str | None]]  # "either" on a tie
    margins: list[list[float | None]]  # over the next best kind of action, if there is one


@dataclass(frozen=True)
class RuleOfThumb:
    name: str
    summary: str
    cost: Figure  # as a share of best play's return
    by_setting: dict[str, Figure]


@dataclass(frozen=True)
class ChartAnswer:
    chart: Chart
    grids: list[Grid]
    exact: bool
    rule_of_thumb: RuleOfThumb | None


@dataclass(frozen=True)
class ContrastAnswer:
    contrast: Contrast
    answer: str
    sides: dict[str, dict[str, Figure | None]]


@dataclass(frozen=True)
class BreakdownAnswer:
    breakdown: Breakdown
    player: str
    rows: dict[str, dict[str, Figure | None]]  # None where there is too little to go by


def answer_breakdown(context: ProbeContext, breakdown: Breakdown) -> BreakdownAnswer:
    play = context.blind_play
    totals, games = play.sample.expect(breakdown.measure), len(play.sample.seeds)

    def ratio(row: str, above: str, below: str, is_chance: bool) -> Figure | None:
        if (whole := totals[f"{below}/{row}"]).value * games < _ENOUGH_TIMES:
            return None
        return totals[f"{above}/{row}"].share_of(whole).within(0, 1 if is_chance else np.inf)

    rows = {
        row: {label: ratio(row, *column) for label, column in breakdown.columns.items()}
        for row in breakdown.rows
    }
    return BreakdownAnswer(breakdown, play.player, rows)


def answer_chart(context: ProbeContext, chart: Chart) -> ChartAnswer:
    best_player = context.fresh_best()

    def values_at(*positions: Position) -> Array:
        states = states_of(context.rules, [{"position": position} for position in positions])
        return best_player.action_values(View(context.rules, states))

    def grid(panel: Panel) -> Grid:
        cells = [position for row in panel.positions for position in row if position is not None]
        verdicts = (_verdict(chart, values) for values in values_at(*cells))
        rows = [[next(verdicts) if it else (None, None) for it in row] for row in panel.positions]
        best = [[choice for choice, _ in row] for row in rows]
        margins = [[margin if context.exact else None for _, margin in row] for row in rows]
        return Grid(panel.title, list(panel.columns), list(panel.rows), best, margins)

    guide = Guide(lambda it: values_at(it)[0], lambda kind: context.best.sample.openings(kind))
    grids = [grid(panel) for panel in chart.panels(guide)]
    return ChartAnswer(chart, grids, context.exact, _rule_of_thumb(context, chart.rule_of_thumb))


def _verdict(chart: Chart, values: Array) -> tuple[str, float | None]:
    worth = {name: float(values[list(actions)].max()) for name, actions in chart.choices.items()}
    first, second, *_ = sorted(worth, key=worth.__getitem__, reverse=True)
    margin = worth[first] - worth[second] if worth[first] > -np.inf else 0
    return first if margin > _SAME else "either", margin if np.isfinite(margin) else None


def _rule_of_thumb(context: ProbeContext, script: str | None) -> RuleOfThumb | None:
    values = {
        name: play.value for name, play in context.scripts.items() if name.startswith(f"{script}:")
    }
    if not values or is_cut_short(context.best):
        return None
    name = max(values, key=lambda name: values[name].value)
    cost = Figure(1.0).minus(values[name].share_of(context.best.value, score_floor(context.rules)))
    by_setting = {name.partition(":")[2]: value for name, value in values.items()}
    return RuleOfThumb(name, context.summaries[name], cost, by_setting)


def answer_contrast(context: ProbeContext, contrast: Contrast) -> ContrastAnswer:
    variants = {label: load_rules(context.rules, it) for label, it in contrast.sides.items()}
    plays = {label: context.best_under(rules) for label, rules in variants.items()}
    if len({play.player for play in plays.values()}) > 1:  # both sides need the same player
        plays = {label: context.strong_under(rules) for label, rules in variants.items()}
    sides = {label: _side(contrast, play) for label, play in plays.items()}
    if any(play.value.value == np.inf for play in plays.values()):
        return ContrastAnswer(contrast, "One side has a loop that pays for ever.", sides)
    means = [{name: it and it.value for name, it in side.items()} for side in sides.values()]
    first, second = (play.value for play in plays.values())
    low, high = first.minus(second).bounds
    means[0]["Margin"] = (high - low) / 2
    estimated = any(it and not it.exact for side in sides.values() for it in side.values())
    play = next(iter(plays.values()))
    answer = play.naming(contrast.answer(*means))
    if estimated:
        answer += f" (Estimated, for {play.player}.)"
    return ContrastAnswer(contrast, answer, sides)


def _side(contrast: Contrast, play: Play) -> dict[str, Figure | None]:
    totals = play.expect(contrast.measure)
    figures: dict[str, Figure | None] = {"Best return": play.value}
    for label, (above, below) in contrast.figures.items():
        if below is None:
            figures[label] = totals[above]
        else:
            common = totals[below].value > 1e-3  # a ratio of next to nothing means nothing
            figures[label] = totals[above].share_of(totals[below]) if common else None
    return figures
