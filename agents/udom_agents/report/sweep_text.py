"""What `udom sweep` prints."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table

from udom_agents.evaluation.figures import Figure, number, percent, spoken
from udom_agents.lab.sweep.cells import OPTIMUM, RETURN, TIES, TRUE_RETURN
from udom_agents.lab.sweep.running import Row, Sweep, Target
from udom_agents.report.printable import printable
from udom_agents.report.tables import narrow_table
from udom_env.core.design import Statistic

_MOST_ROWS = 60
_MOST_NOTES = 10
_ANY_WIDTH = 10_000
_LEAST_TIE = 0.005  # a smaller one would not show


def sweep_text(
    sweep: Sweep, target: Target | None, files: Sequence[Path], terminal: Console
) -> Iterator[str | Table]:
    yield printable(_heading(sweep))
    if len(sweep.rows) <= _MOST_ROWS:
        yield from ("", _fitted_table(sweep, terminal))
        if any(not it.exact for row in sweep.rows for it in row.cell.figures.values()):
            yield "A figure with ± under it is an estimate, with its 95% interval."
    else:
        yield from ("", *map(printable, _ranges(sweep)))
    for lines in (list(_notes(sweep)), list(_nearest(sweep, target)) if target else []):
        yield from map(printable, ["", *lines] if lines else [])
    yield ""
    yield printable(f"Wrote {', '.join(path.name for path in files)} in {files[0].parent}")


def player_of(sweep: Sweep) -> str:
    usual = "by the strongest player to be had" if sweep.has_unsolved_cells else "under best play"
    player = f"played by {sweep.plan.agent}" if sweep.plan.agent else usual
    return f"{player} for a proxy" if sweep.plan.grid.has_proxy else player


def has_ties(sweep: Sweep) -> bool:
    """Whether it ever matters how a proxy's ties are broken."""
    ends = ([row.cell.figures.get(it.key) for it in TIES] for row in sweep.rows)
    return any(worst and best and best.value - worst.value > _LEAST_TIE for worst, best in ends)


def _heading(sweep: Sweep) -> str:
    counts = Counter(row.cell.status for row in sweep.rows)
    kinds = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    cells = f"{len(sweep.rows):,} cells" if len(sweep.rows) > 1 else "1 cell"
    reused = f" {sweep.reused:,} kept from an earlier run." if sweep.reused else ""
    return f"{sweep.plan.grid.rules.name}, {player_of(sweep)}: {cells} ({kinds}).{reused}"


def _fitted_table(sweep: Sweep, terminal: Console) -> Table:
    """Rather than cut digits off, leave the lesser columns to the CSV."""
    columns = [it for it in sweep.plan.columns if it not in TIES or has_ties(sweep)]
    spare = [it for it in reversed(columns) if not it.headline and it not in (OPTIMUM, RETURN)]
    unbounded = terminal.options.update_width(_ANY_WIDTH)
    while True:
        table = _table(sweep, columns)
        if not spare or terminal.measure(table, options=unbounded).maximum <= terminal.width:
            return table
        columns.remove(spare.pop())


def _table(sweep: Sweep, columns: Sequence[Statistic]) -> Table:
    table = narrow_table()
    for axis in sweep.plan.grid.axes:
        table.add_column(".\n".join(printable(axis.key).rsplit(".", 1)), overflow="fold")
    for column in columns:
        words = sweep.label_of(column).split()
        lines = " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])
        table.add_column("\n".join(lines), justify="right", no_wrap=True)
    for settings, cell in sweep.rows:
        entries = [_entry(cell.figures.get(it.key), it) for it in columns]
        shown = ["failed"] if cell.status == "failed" else entries
        table.add_row(*(printable(value.text) for value in settings), *shown)
    return table


def _entry(figure: Figure | None, column: Statistic) -> str:
    if figure is None:
        return "-"
    show = percent if column.is_chance else number
    margin = "" if figure.exact else f"\n±{show(figure.margin)}"
    return show(figure.value) + margin


def _ranges(sweep: Sweep) -> Iterator[str]:
    for column in sweep.plan.columns:
        figures = [it for row in sweep.rows if (it := row.cell.figures.get(column.key))]
        if figures:
            figures.sort(key=lambda figure: figure.value)
            least, most = (spoken(figures[end], column.is_chance) for end in (0, -1))
            yield f"{sweep.label_of(column)}: from {least} to {most}"


def _notes(sweep: Sweep) -> Iterator[str]:
    """Failures come first. Cells with the same note share a line."""
    alike: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in sorted(sweep.rows, key=lambda row: row.cell.status != "failed"):
        if row.cell.note:
            alike[row.cell.status, row.cell.note].append(row)
    for (status, note), rows in list(alike.items())[:_MOST_NOTES]:
        more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        word = "Note" if status == "exact" else status.capitalize()
        yield f"{word} at {sweep.plan.grid.describe(rows[0].settings)}{more}: {note}"
    if len(alike) > _MOST_NOTES:
        yield f"The CSV has {len(alike) - _MOST_NOTES:,} more notes."


def _nearest(sweep: Sweep, target: Target) -> Iterator[str]:
    column, rows = target.column, target.nearest(sweep)
    wanted = f"{column.key} = {spoken(Figure(target.value), column.is_chance)}"
    if not rows:
        yield f"No cell has a figure to set against {wanted}."
        return
    yield f"Nearest to {wanted}:"
    beside = [
        it for it in (RETURN, TRUE_RETURN, OPTIMUM) if it in sweep.plan.columns and it != column
    ]
    for settings, cell in rows:
        known = (it for it in (column, *beside) if it.key in cell.figures)
        figures = (f"{it.key} {spoken(cell.figures[it.key], it.is_chance)}" for it in known)
        yield f"  {sweep.plan.grid.describe(settings)}: {', '.join(figures)}"
    if not target.is_in_range(sweep):
        side = "above" if rows[0].cell.figures[column.key].value > target.value else "below"
        yield f"Every cell is {side} the target: try other values."
