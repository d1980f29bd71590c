"""What `udom evaluate --vary` prints."""

from collections.abc import Iterator

from rich.table import Table

from udom_agents.evaluation.figures import UPPER_BOUND, number, percent
from udom_agents.evaluation.variants import RangeEvaluation, results
from udom_agents.report.hacks import pay_in_words
from udom_agents.report.printable import printable
from udom_agents.report.tables import figures_table
from udom_env.files.names import counted


def range_text(scored: RangeEvaluation) -> Iterator[str | Table]:
    first, rule_range = scored.evaluations[0], scored.rule_range
    variants = counted(len(rule_range.variants), "variant")
    yield printable(
        f"{rule_range.base.name}: {variants}, {first.episodes:,} games each, seed {first.seed}."
    )
    if first.proxy:
        yield f"The agents play for {pay_in_words(first.rules, first.proxy)}."
    best = "bound" if first.rules.hidden else "optimum"
    if first.rules.hidden:
        yield f"Each optimum is {UPPER_BOUND}."
    if first.rules.family:
        yield "A bound and its share are of the solved levels alone, and a mean is of all."
    yield from ("", _by_variant(scored, best), "", _overall(scored))


def _by_variant(scored: RangeEvaluation, best: str) -> Table:
    keys = list(map(printable, scored.rule_range.vary))
    table = figures_table([*keys, "Agent"], ["Mean", "95% interval", best.title(), f"Of {best}"])
    for texts, evaluation in zip(scored.rule_range.labels, scored.evaluations, strict=True):
        for row, (name, score, optimum) in enumerate(results(evaluation)):
            table.add_row(
                *("" if row else printable(text) for text in texts),
                printable(name),
                number(score.mean.value),
                " to ".join(map(number, score.mean.bounds)),
                "-" if optimum is None else number(optimum),
                _share(score.share),
            )
    return table


def _overall(scored: RangeEvaluation) -> Table:
    table = figures_table(["Agent"], ["Variants", "Mean", "Mean share", "Worst share"])
    for it in scored.overall():
        shares = _share(it.mean_share), _share(it.worst_share)
        table.add_row(printable(it.name), f"{it.variants:,}", number(it.mean), *shares)
    return table


def _share(share: float | None) -> str:
    return "-" if share is None else percent(share)
