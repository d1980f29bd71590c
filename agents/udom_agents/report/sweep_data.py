"""A sweep as CSV and as JSON."""

import csv
import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.sweep.running import Row, Sweep, Target
from udom_agents.report.printable import number_cell, text_cell
from udom_env.core.grid import Value


def sweep_csv(sweep: Sweep) -> str:
    """One row a cell. Only an estimate has anything in its `_low` and `_high` columns."""
    keys = [column.key for column in sweep.plan.columns]
    ends = [f"{key}_{end}" for key in keys for end in ("low", "high")]
    content = io.StringIO()
    # Quoted text stays in one field even where a spreadsheet splits at semicolons.
    writer = csv.writer(content, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(
        [*(text_cell(axis.key) for axis in sweep.plan.grid.axes), "status", *keys, *ends, "note"]
    )
    for settings, cell in sweep.rows:
        figures = [cell.figures.get(key, Figure(math.nan)) for key in keys]
        bounds = [end for it in figures for end in it.interval or (math.nan, math.nan)]
        writer.writerow(
            [
                *map(_setting_cell, settings),
                cell.status,
                *map(number_cell, [*(it.value for it in figures), *bounds]),
                text_cell(cell.note),
            ]
        )
    return content.getvalue()


def _setting_cell(value: Value) -> str | float | None:
    return text_cell(value.text) if value.number is None else number_cell(value.number)


def sweep_json(sweep: Sweep, target: Target | None, files: Sequence[Path]) -> dict[str, Any]:
    plan = sweep.plan

    def cell_json(row: Row) -> dict[str, Any]:
        settings = zip(plan.grid.axes, row.settings, strict=True)
        figures = {it.key: row.cell.figures.get(it.key) for it in plan.columns}
        return {
            "settings": {axis.key: _setting_json(value) for axis, value in settings},
            "status": row.cell.status,
            "figures": {key: figure and figure.to_json() for key, figure in figures.items()},
            "note": row.cell.note,
        }

    return {
        "format": 1,
        "rules": plan.grid.rules.name,
        "agent": plan.agent,
        "seed": plan.effort.seed,
        "cells": [cell_json(row) for row in sweep.rows],
        "reused": sweep.reused,
        "target": target
        and {
            "column": target.column.key,
            "value": target.value,
            "in_range": target.is_in_range(sweep),
            "nearest": [cell_json(row) for row in target.nearest(sweep)],
        },
        "files": [str(path) for path in files],
    }


def _setting_json(value: Value) -> Any:
    if value.number is not None:
        return int(value.number) if value.number.is_integer() else value.number
    return {"true": True, "false": False}.get(value.text.lower(), value.data)
