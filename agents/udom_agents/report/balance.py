"""A balanced file, before and after."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType
from rich.table import Table

from udom_agents.evaluation.figures import Figure, number, percent, spoken
from udom_agents.lab.balance.balancing import Balanced
from udom_agents.lab.balance.goals import TARGET
from udom_agents.lab.edits import as_written
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.drafts import Draft
from udom_agents.report.printable import printable
from udom_agents.report.tables import plain_table
from udom_env.files.rewriting import differences

FORMAT = 1


def changes_in(result: Balanced) -> dict[str, tuple[Any, Any]]:
    old, new = (it.rules.to_dict() for it in (result.before, result.after))
    return {".".join(path): (was, now) for path, was, now in differences(old, new)}


def renderables(result: Balanced) -> Iterator[RenderableType]:
    before, after, changes = result.before, result.after, changes_in(result)
    if changes:
        rows = {key: [as_written(it) for it in both] for key, both in changes.items()}
        yield from (_table("Key", rows), "")
    figures = [_figures(it) for it in (before, after)]
    yield _table("Figure", {k: [it.get(k, "-") for it in figures] for k in figures[0] | figures[1]})
    yield ""
    for label, draft in (("before", before), ("after", after)):
        kinds = dict.fromkeys(it.detector for it in _findings(draft))
        yield printable(f"Findings {label}: {'; '.join(kinds) or 'none'}.")
    if not result.unmet:
        yield "Every goal is met." if changes else "The rules meet every goal as they are."
        return
    yield f"After {result.tries} tries, these goals are not met:"
    for check in result.unmet:
        shortfall = f"it is {_measured(check)}" if check.kind == TARGET else check.sentence
        yield printable(f"  {check.subject if check.kind == TARGET else check.kind}: {shortfall}")


def _table(corner: str, rows: dict[str, list[str]]) -> Table:
    table = plain_table()
    for heading in (corner, "Before", "After"):
        table.add_column(heading, overflow="fold")
    for label, cells in rows.items():
        table.add_row(*map(printable, (label, *cells)))
    return table


def _findings(draft: Draft) -> list[Check]:
    return [it for it in draft.checks if it.status == "found" and it.kind != TARGET]


def _target_figure(check: Check) -> Figure:
    return next(iter(check.numbers.values()))


def _measured(check: Check) -> str:
    return spoken(_target_figure(check), check.limit.is_share)


def _figures(draft: Draft) -> dict[str, str]:
    figures = {f"Target: {it.subject}": _measured(it) for it in draft.checks if it.kind == TARGET}
    player = "best play" if draft.best.exact else "the strong player"
    figures[f"Return of {player}"] = number(draft.best.value)
    for it in draft.rules.design.statistics:
        if it.headline and it.key in draft.statistics:
            show = percent if it.is_chance else number
            figures[f"{it.label}, for {player}"] = show(draft.statistics[it.key].value)
    return figures


def balance_json(result: Balanced) -> dict[str, Any]:
    def side(draft: Draft) -> dict[str, Any]:
        targets = (it for it in draft.checks if it.kind == TARGET)
        return {
            "best_play": draft.best.to_json(),
            "targets": {it.subject: _target_figure(it).to_json() for it in targets},
            "findings": [_named(it) for it in _findings(draft)],
        }

    return {
        "format": FORMAT,
        "met": not result.unmet,
        "unmet": [_named(it) for it in result.unmet],
        "changes": {k: {"before": a, "after": b} for k, (a, b) in changes_in(result).items()},
        "before": side(result.before),
        "after": side(result.after),
        "tries": result.tries,
    }


def _named(check: Check) -> dict[str, Any]:
    return {"kind": check.kind, "subject": check.subject, "sentence": check.sentence}
