"""Finding the settings that come nearest to a figure that the designer wants."""

import math
from typing import NamedTuple

from udom_agents.lab.sweep.errors import SweepError
from udom_agents.lab.sweep.plan import Plan
from udom_agents.lab.sweep.running import Row, Sweep
from udom_env.core.design import Statistic
from udom_env.files.names import fold, suggest
from udom_env.files.values import parse_number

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
