"""From a plan to its cells, and to those that come nearest to a target."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from udom_agents.errors import SweepError
from udom_agents.lab.jobs import pack_agent
from udom_agents.lab.sweep.cells import OPTIMUM, Cell, Job
from udom_agents.lab.sweep.folder import Folder
from udom_agents.lab.sweep.plan import Plan
from udom_env import RulesError
from udom_env.core.design import Statistic
from udom_env.core.grid import Settings, cause_of
from udom_env.files.names import fold, suggest
from udom_env.files.values import parse_number

# Gives each job's number and cell, in any order. Only the caller touches the folder.
Runner = Callable[[Sequence[Job]], Generator[tuple[int, Cell], None, None]]


class Row(NamedTuple):
    settings: Settings
    cell: Cell


@dataclass(frozen=True)
class Sweep:
    plan: Plan
    rows: list[Row]  # in the grid's order
    reused: int  # cells that an earlier run had finished

    @property
    def has_unsolved_cells(self) -> bool:
        return any(row.cell.is_by_the_strong_player for row in self.rows)

    def label_of(self, column: Statistic) -> str:
        """An estimate is not called the optimum."""
        return "Best found" if column == OPTIMUM and self.has_unsolved_cells else column.label

    @cached_property
    def failed(self) -> list[Row]:
        return [row for row in self.rows if row.cell.status == "failed"]


class Work:
    """Building this checks every cell's rules, and refuses a grid that has no valid cell."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._settings = plan, plan.grid.settings()
        self._jobs: list[Job] = []
        self._invalid: dict[int, Cell] = {}
        agent = pack_agent(plan.agent) if plan.agent else None
        for number, settings in enumerate(self._settings):
            try:
                rules, proxy = plan.grid.rules_at(settings), plan.grid.proxy_at(settings)
                self._jobs.append(Job(number, rules, agent, plan.effort, proxy, (plan.grid.rules,)))
            except RulesError as error:
                self._invalid[number] = Cell("failed", note=cause_of(plan.grid.rules, error))
        if not self._jobs:
            first = plan.grid.describe(self._settings[0])
            raise SweepError(f"no cell has valid rules. With {first}: {self._invalid[0].note}")

    def run(
        self, folder: Folder, runner: Runner, watcher: Callable[[int, int], None] = lambda *_: None
    ) -> Sweep:
        """`watcher` is told how many cells are done, of how many. Failed cells are not kept."""
        kept = {job.number: cell for job in self._jobs if (cell := folder.load(job.number))}
        cells = self._invalid | kept
        watcher(len(cells), len(self._settings))
        with closing(runner([job for job in self._jobs if job.number not in kept])) as results:
            for number, cell in results:
                if cell.status != "failed" and not cell.short_of_memory:
                    folder.save(number, cell)
                cells[number] = cell
                watcher(len(cells), len(self._settings))
        rows = [Row(settings, cells[number]) for number, settings in enumerate(self._settings)]
        return Sweep(self._plan, rows, len(kept))


NEAREST = 3


class Target(NamedTuple):
    column: Statistic
    value: float

    def nearest(self, sweep: Sweep) -> list[Row]:
        """Nearest first. Ties keep the grid's order."""
        return sorted(self._candidates(sweep), key=self.miss)[:NEAREST]

    def miss(self, row: Row) -> float:
        # Rounded, so that the solver's last digits do not decide a tie.
        return round(abs(self._value_in(row) - self.value), 9)

    def is_in_range(self, sweep: Sweep) -> bool:
        """Whether the sweep has cells on both sides of the target, or on it."""
        gaps = [round(self._value_in(row) - self.value, 9) for row in self._candidates(sweep)]
        return bool(gaps) and min(gaps) <= 0 <= max(gaps)

    def _candidates(self, sweep: Sweep) -> list[Row]:
        measured = (row for row in sweep.rows if self.column.key in row.cell.figures)
        return [row for row in measured if math.isfinite(self._value_in(row))]

    def _value_in(self, row: Row) -> float:
        return row.cell.figures[self.column.key].value


def parse_target(text: str, plan: Plan) -> Target:
    key, _, wanted = text.partition("=")
    if (value := parse_number(wanted)) is None:
        raise SweepError(f"--target {text!r} must have the form column=number, such as optimum=5")
    columns = {column.key: column for column in plan.columns}
    if (column := columns.get(fold(key))) is None:
        raise SweepError(f"--target: there is no column {key!r}; {suggest(key, columns)}")
    if column in plan.grid.rules.design.statistics and column.is_chance and not 0 <= value <= 1:
        raise SweepError(f"--target: {column.key} is a chance, such as 0.25 or 25%, not {wanted}")
    return Target(column, float(value))
