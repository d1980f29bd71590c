"""What `udom compare` prints."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.table import Table

from udom_agents.evaluation.figures import UPPER_BOUND, Figure, number, percent, spoken
from udom_agents.lab.compare import OPTIMUM, Comparison, Difference, Shift
from udom_agents.lab.edits import as_written
from udom_agents.report.printable import printable
from udom_agents.report.tables import plain_table

_MOST_EDITS = 40


def summary(comparison: Comparison) -> str:
    """The verdict, in a few sentences."""
    optimum, count = comparison.optimum, len(comparison.edits)
    assert optimum.before is not None
    assert optimum.after is not None
    if not count:
        sentences = [
            f"The rules are the same. The {optimum.label.lower()} is {spoken(optimum.before)}."
        ]
    else:
        keys = "One key differs." if count == 1 else f"{count:,} keys differ."
        sentences = [keys, _verdict(optimum, optimum.before, optimum.after), *_movers(comparison)]
    exact = optimum.before.exact, optimum.after.exact
    if not all(it or too_long for it, too_long in zip(exact, comparison.too_long, strict=True)):
        sentences.append(
            "The rules are too large to solve, so both are played by the strong player. The "
            "intervals allow for how far it falls short in games that solve."
        )
    if when := " and ".join(itertools.compress(("before", "after"), comparison.too_long)):
        sentences.append(
            f"{when.capitalize()} the edit, max_steps cuts best play short, so those figures are "
            "estimates of what it then does."
        )
    sides = ((comparison.before, optimum.before), (comparison.after, optimum.after))
    if any(rules.hidden and figure.exact for rules, figure in sides):
        sentences.append(f"Under fog, the optimum is {UPPER_BOUND}.")
    return " ".join(sentences)


def _verdict(optimum: Shift, before: Figure, after: Figure) -> str:
    if math.isinf(before.value) and math.isinf(after.value):
        return "The optimum is unbounded both before and after: a loop pays for ever."
    if math.isinf(after.value):
        return f"The edit opens a loop that pays for ever; the optimum was {spoken(before)}."
    if math.isinf(before.value):
        return f"The edit closes a loop that paid for ever; the optimum is now {spoken(after)}."
    if optimum.is_clear:
        share = abs(after.value / before.value - 1) if before.bounds[0] > 0 else None
        by = f", by {percent(share)}" if share and before.exact and after.exact else ""
        return f"The {optimum.label.lower()} {_movement(optimum)}{by}."
    if before.exact and after.exact:
        return f"The optimum stays at {spoken(after)}."
    values = f"{spoken(before)}, then {spoken(after)}"
    return f"The {optimum.label.lower()} shows no clear change: {values}."


def _movers(comparison: Comparison) -> Iterator[str]:
    headlines = {it.key for it in comparison.before.design.statistics if it.headline}
    for shift in comparison.statistics:
        if shift.key in headlines and _shows(shift):
            yield f"{shift.label}: {_from_and_to(shift)}."
    if tactics := [shift for shift in comparison.tactics if _shows(shift)]:
        most = max(tactics, key=lambda shift: abs(shift.change.value) if shift.change else 0)
        yield f"Of the tactics, {most.label} moves most: its worth {_movement(most)}."


def _shows(shift: Shift) -> bool:
    """Whether a change is clear, and large enough to be seen in the digits that are printed."""
    return shift.is_clear and len(set(_sides(shift))) > 1


def _sides(shift: Shift) -> list[str]:
    return [spoken(it, shift.is_share) for it in (shift.before, shift.after) if it]


def _from_and_to(shift: Shift) -> str:
    return "from {} to {}".format(*_sides(shift))


def _movement(shift: Shift) -> str:
    return (
        f"{'rises' if shift.change and shift.change.value > 0 else 'falls'} {_from_and_to(shift)}"
    )


def comparison_text(comparison: Comparison) -> Iterator[str | Table]:
    yield printable(summary(comparison))
    if not comparison.edits:
        return
    yield ""
    yield from (printable(_edit_line(edit)) for edit in comparison.edits[:_MOST_EDITS])
    if len(comparison.edits) > _MOST_EDITS:
        yield f"... and {len(comparison.edits) - _MOST_EDITS:,} more, which --json lists."
    groups = {
        "Under best play" if comparison.optimum.label == OPTIMUM else "In its play": [
            comparison.optimum,
            *comparison.statistics,
        ],
        "What each tactic is worth": comparison.tactics,
        **_habit_groups(comparison),
        "Scripts' returns": comparison.scripts,
    }
    yield from ("", _table(groups))
    shifts = [shift for group in groups.values() for shift in group]
    if any(it and not it.exact for shift in shifts for it in (shift.before, shift.after)):
        yield from ("", "A figure with ± is an estimate, with its 95% interval.")


def _habit_groups(comparison: Comparison) -> dict[str, list[Shift]]:
    groups: dict[str, list[Shift]] = {}
    for shift in comparison.habits:
        groups.setdefault(shift.detail, []).append(shift)
    return groups


def _edit_line(edit: Difference) -> str:
    if edit.kind == "added":
        return f"+ {edit.key}: {_written(edit.after)}"
    if edit.kind == "removed":
        return f"- {edit.key}: {_written(edit.before)}"
    if edit.kind == "reordered":
        return f"~ {edit.key}: now in the order {_written(edit.after)}"
    return f"~ {edit.key}: {_written(edit.before)} -> {_written(edit.after)}"


def _written(value: Any) -> str:
    """As in a rules file, without the entries that are empty or 0."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {_written(it)}" for key, it in value.items() if it) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    return as_written(value)


def _table(groups: Mapping[str, Sequence[Shift]]) -> Table:
    table = plain_table()
    table.add_column("", overflow="fold")
    for heading in ("Before", "After", "Change"):
        table.add_column(heading, justify="right", no_wrap=True)
    for title, shifts in groups.items():
        if shifts:
            table.add_row(title, style="bold")
        for shift in shifts:
            before, after = (_entry(it, shift.is_share) for it in (shift.before, shift.after))
            table.add_row(f"  {printable(shift.label)}", before, after, _change(shift))
    return table


def _entry(figure: Figure | None, is_share: bool) -> str:
    if figure is None:
        return "-"
    show = percent if is_share else number
    margin = "" if figure.exact else f" ±{show(figure.margin)}"
    return show(round(figure.value, 9)) + margin


def _change(shift: Shift) -> str:
    if shift.change is None or math.isinf(shift.change.value):
        return "-"
    sign = "+" if round(shift.change.value, 9) > 0 else ""
    entry = sign + _entry(shift.change, shift.is_share)
    return f"{entry.replace('%', '')} points" if shift.is_share else entry
