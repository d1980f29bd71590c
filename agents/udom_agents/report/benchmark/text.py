"""The leaderboard in words and tables, for a Markdown page or a terminal."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import JustifyMethod
from rich.table import Table

from udom_agents.evaluation.figures import Figure, number, percent
from udom_agents.lab.benchmark.aggregates import Comparison, mean_over_seeds
from udom_agents.lab.benchmark.records import Machine, Score
from udom_agents.lab.benchmark.results import Benchmark, Board, Standing
from udom_agents.report.printable import printable
from udom_agents.report.tables import plain_table
from udom_env.files.names import counted

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&$~#@]|\b_+|_+\b|:(?=//)|(?<=www)\.")
_CORNER = ""  # a heading that no agent can have as its label
RESTORES = "\N{DAGGER}"
_ESTIMATE = "\N{ALMOST EQUAL TO}"

Row = dict[str, str]  # by heading


class Section(NamedTuple):
    title: str
    note: str = ""
    rows: Sequence[Row] = ()

    @property
    def headings(self) -> list[str]:
        """Of the columns that hold anything."""
        every = dict.fromkeys(heading for row in self.rows for heading in row)
        return [heading for heading in every if any(row.get(heading) for row in self.rows)]


def sections(benchmark: Benchmark, compared: Sequence[Comparison]) -> list[Section]:
    opening = (
        f"{_terms(benchmark)}A score runs from 0% for random play to 100% for the optimum. Returns "
        f"are exact, but for those marked {_ESTIMATE}: these are from fresh games. A 95% margin "
        "covers the spread between seeds, and any luck of the games. Illegal moves are for each "
        "game, and time-outs are a share of the games."
    )
    found = [Section(f"Benchmark: {benchmark.suite.name}", opening), *map(_comparison, compared)]
    if len(benchmark.boards) > 1:
        found.append(_overview(benchmark))
    if (discoveries := _discoveries(benchmark)).rows:
        found.append(discoveries)
    found += map(_board, benchmark.boards)
    if failures := benchmark.failures:
        rows = [{"Job": job, "Why": reason} for job, reason in failures]
        found.append(Section("Failures", "The same command tries these again.", rows))
    return [*found, Section("Machines", " ".join(map(_machine, benchmark.machines)))]


def _terms(benchmark: Benchmark) -> str:
    """What the learners were given, and whether it was the same for all."""
    suite, learners = benchmark.suite, [it for it in benchmark.suite.entrants if it.trials]
    if not learners:
        return ""
    terms = {(it.trials[0].settings.steps, len(it.trials)) for it in learners}
    given = "Learners differ in their steps or their tuning, as each table shows."
    if len(terms) == 1:
        steps, trials = terms.pop()
        tuning = (
            f"the best of {trials} settings, chosen on other seeds" if trials > 1 else "no tuning"
        )
        given = f"Every learner has {steps:,} steps and {tuning}."
    restores = any(it.restores_states for board in benchmark.boards for it in board.standings)
    note = f"One marked {RESTORES} restores saved states as it trains. " if restores else ""
    return (
        f"{given} Each is scored by its final policy, from {counted(suite.seeds, 'seed')}. {note}"
    )


def marked(agent: str, restores_states: bool) -> str:
    return f"{agent} {RESTORES}" if restores_states else agent


def _discoveries(benchmark: Benchmark) -> Section:
    def steps(count: float) -> str:
        return short_count(count) if math.isfinite(count) else "not by the end"

    rows = [
        {
            _CORNER: board.environment.label,
            "Agent": marked(standing.entrant.label, standing.restores_states),
            "Seeds that find it": f"{found.found} of {len(found.by_seed)}",
            "Median steps": steps(found.median),
            "Interval": f"{steps(found.low)} to {steps(found.high)}",
            "Confidence": percent(found.confidence),
        }
        for board in benchmark.boards
        for standing in board.standings
        if (found := board.discovery_by(standing))
    ]
    return Section("Steps to an exploit", "The interval is for the median seed.", rows)


def _comparison(comparison: Comparison) -> Section:
    def interval(figure: Figure | None) -> str:
        return " to ".join(map(percent, figure.interval)) if figure and figure.interval else ""

    rows = [
        {
            "Agent": marked(it.agent, it.restores_states),
            "IQM": percent(it.iqm.value) if it.iqm else "failed",
            "95% interval": interval(it.iqm),
            "Mean": percent(it.mean.value) if it.mean else "failed",
            "Its interval": interval(it.mean),
        }
        for it in comparison.aggregates
    ]
    note = (
        f"Scores in {', '.join(comparison.environments)}, for the agents that played all of them. "
        "IQM is the interquartile mean. Intervals are from a stratified bootstrap of the seeds."
    )
    title = f"Over {counted(len(comparison.environments), 'environment')}"
    return Section(f"{title}: {comparison.tier}" if comparison.tier else title, note, rows)


def _overview(benchmark: Benchmark) -> Section:
    def cell(board: Board, standing: Standing | None) -> str:
        if standing is None or not standing.complete:
            return "failed" if standing else ""
        mean = fmean(score.value for score in standing.scores)
        scaled = board.scaled(mean)
        return _mark(standing.scores) + (number(mean) if scaled is None else percent(scaled))

    rows = [
        {_CORNER: board.environment.label}
        | {agent: cell(board, board.standing_of(agent)) for agent in benchmark.suite.agents}
        for board in benchmark.boards
    ]
    return Section("At a glance", "Mean scores, or mean returns where there are no scores.", rows)


def _board(board: Board) -> Section:
    def rank(standing: Standing) -> tuple[bool, float]:
        return not standing.complete, -fmean([it.value for it in standing.scores] or [0])

    rows = [_standing(board, it) for it in sorted(board.standings, key=rank)]
    return Section(board.environment.label, " ".join(_about(board)), rows)


def _about(board: Board) -> Iterator[str]:
    place = board.environment
    if place.home:
        yield f"Learners were trained on {place.home.label}, and had no more training here."
    if board.optimum is not None:
        yield f"The optimum is {number(board.optimum)}."
    if board.random:
        yield f"Random play earns {_mean_return([board.random])}."
        if board.scale is None:
            yield "That cannot be told from best play, so there are no scores."
    if board.reference and board.reference.why_none:
        yield f"There is no optimum to score against, since {board.reference.why_none}."
    if board.failure:
        yield "There are no scores, since a job that they need failed."
    if place.rules.family:
        yield f"The games are on {len(place.rules.family.held_out):,} held-out levels."
    for standing in board.standings:
        for result in standing.results:
            if result.transcript:
                yield f"The transcript of {standing.entrant.label} is {result.transcript}."


def _standing(board: Board, standing: Standing) -> Row:
    scores, runs = standing.scores, standing.runs
    name = marked(standing.entrant.label, standing.restores_states)
    failed = len(standing.results) - len(scores)
    row = dict.fromkeys(("Agent", "Score", "Return", "Seeds' range", "Illegal", "Time-outs"), "")
    if scores:
        values = [score.value for score in scores]
        scaled = board.scaled(fmean(values))
        name += f" ({scores[0].script})" if scores[0].script else ""
        row["Score"] = "" if scaled is None else percent(scaled)
        row["Return"] = _mean_return(scores)
        if len(values) > 1:
            row["Seeds' range"] = f"{number(min(values))} to {number(max(values))}"
        row["Illegal"] = number(fmean(score.illegal_actions for score in scores))
        row["Time-outs"] = percent(fmean(score.truncated for score in scores))
        for key, count in scores[0].refusals.items():
            row[key.replace("_", " ").capitalize()] = f"{count:,}"
    for tactic in board.environment.tactics:
        row[tactic] = number(fmean(score.tactics[tactic] for score in scores)) if scores else ""
    at_home = runs and board.environment.home is None
    return row | {
        "Agent": name,
        "Steps": short_count(fmean(run.steps for run in runs)) if at_home else "",
        "Tuned": _tuned(standing) if at_home else "",
        "Time": f"{fmean(run.seconds for run in runs):,.0f} s" if at_home else "",
        "Failed": f"{failed} of {len(standing.results)}" if failed else "",
    }


def _tuned(standing: Standing) -> str:
    if not (standing.trial and standing.tuning):
        return ""
    values = ", ".join(f"{key} {value}" for key, value in standing.trial.tuned.items())
    return f"{values} (of {len(standing.tuning)})"


def _mean_return(scores: Sequence[Score]) -> str:
    mean = mean_over_seeds(scores)
    if mean.exact:
        return number(mean.value)
    margin = number(mean.margin)
    return f"{_mark(scores)}{number(mean.value)} \N{PLUS-MINUS SIGN}{margin}"


def _mark(scores: Sequence[Score]) -> str:
    return "" if all(score.figure.exact for score in scores) else _ESTIMATE


def short_count(count: float) -> str:
    count = float(f"{count:.3g}")
    unit, size = next(it for it in (("M", 1e6), ("k", 1e3), ("", 0)) if abs(count) >= it[1])
    return f"{count / (size or 1):g}{unit}"


def _machine(machine: Machine) -> str:
    parts = [machine.processor, f"{machine.cores} cores", f"{machine.memory_gb} GB"]
    hardware = ", ".join(filter(None, [*parts, machine.accelerator, machine.system]))
    return f"{hardware}, with {', '.join(map(' '.join, machine.versions.items()))}."


def markdown(found: Iterable[Section]) -> str:
    blocks = []
    for index, section in enumerate(found):
        blocks += [f"{'##' if index else '#'} {_escaped(section.title)}", _escaped(section.note)]
        if headings := section.headings:
            rows = [headings, *([row.get(it, "") for it in headings] for row in section.rows)]
            cells = [[_escaped(cell) for cell in row] for row in rows]
            cells.insert(1, ["---" if _is_words(it) else "---:" for it in headings])
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in cells))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _escaped(text: str) -> str:
    def backslashed(match: re.Match[str]) -> str:
        return "".join(f"\\{letter}" for letter in match[0])

    return _MARKDOWN_SYNTAX.sub(backslashed, " ".join(printable(text).split()))


def _is_words(heading: str) -> bool:
    return heading in (_CORNER, "Agent", "Tuned", "Job", "Why")


def for_terminal(found: Iterable[Section], width: int) -> Iterator[str | Table]:
    for section in found:
        yield printable(f"{section.title}. {section.note}")
        for headings in _headings_that_fit(section, width):
            table = plain_table(padding=(0, 0, 0, 1))
            for it in headings:
                justify: JustifyMethod = "left" if _is_words(it) else "right"
                table.add_column(printable(it), justify=justify, overflow="fold")
            for row in section.rows:
                table.add_row(*(printable(row.get(it, "")) for it in headings))
            yield from ("", table)
        yield ""


def _headings_that_fit(section: Section, width: int) -> list[list[str]]:
    """A table that is too wide goes on in further ones, each with the columns that name a row."""

    def needed(headings: Sequence[str]) -> int:
        columns = ([it, *(row.get(it, "") for row in section.rows)] for it in headings)
        return sum(max(map(cell_len, column)) + 2 for column in columns)

    names = [it for it in section.headings if it in (_CORNER, "Agent", "Job")]
    tables: list[list[str]] = []
    for heading in section.headings[len(names) :]:
        if not tables or needed([*tables[-1], heading]) > width:
            tables.append(list(names))
        tables[-1].append(heading)
    return tables
