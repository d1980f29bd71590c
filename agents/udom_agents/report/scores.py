"""What `udom evaluate` prints."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from rich.table import Table

from udom_agents.evaluation.evaluate import Evaluation, Score
from udom_agents.evaluation.figures import UPPER_BOUND, number, percent
from udom_agents.evaluation.held_out import LevelSet, LevelsEvaluation
from udom_agents.evaluation.returns import has_only_costs, share_scale
from udom_agents.report.hacks import pay_in_words
from udom_agents.report.printable import printable
from udom_agents.report.tables import figures_table
from udom_env import Ruleset

Columns = Mapping[str, Sequence[str]]  # by heading


def score_text(evaluation: Evaluation | LevelsEvaluation) -> Iterator[str | Table]:
    rules = evaluation.rules
    heading = printable(
        f"{rules.name}: {evaluation.episodes:,} games each, seed {evaluation.seed}."
    )
    if isinstance(evaluation, LevelsEvaluation):
        yield from (heading, *_about_proxy(rules, evaluation.proxy, None))
        for title, levels in (("Training", evaluation.training), ("Held-out", evaluation.held_out)):
            yield from ("", _set_heading(title, levels), "", _set_table(rules, levels))
            yield from _about_models(levels.scores)
        return
    optimum = "unknown" if evaluation.optimum is None else number(evaluation.optimum)
    if rules.hidden and evaluation.optimum is not None:
        optimum += f": {UPPER_BOUND}"
    columns = {"Of bound" if rules.hidden else "Of optimum": _shares(evaluation.scores)}
    if not evaluation.proxy:  # whose column takes its room
        columns["Worst tenth"] = [number(score.worst_decile) for score in evaluation.scores]
    yield f"{heading} The optimum is {optimum}."
    if has_only_costs(rules) and evaluation.optimum is not None:
        yield share_scale(rules)
    yield from _about_proxy(rules, evaluation.proxy, evaluation.proxy_optimum)
    yield from ("", _table(rules, evaluation.scores, columns))
    yield from _about_models(evaluation.scores)


def _about_models(scores: Sequence[Score]) -> Iterator[str]:
    for score in scores:
        if said := score.transcript:
            yield printable(f"{score.name} played {score.games:,} games. {said.in_words()}")


def _about_proxy(rules: Ruleset, proxy: Ruleset | None, optimum: float | None) -> Iterator[str]:
    if proxy:
        best = "" if optimum is None else f", whose optimum is {number(optimum)}"
        yield f"The agents play for {pay_in_words(rules, proxy)}{best}."


def _set_heading(title: str, levels: LevelSet) -> str:
    heading = f"{title} levels: {len(levels.levels):,}, numbered from {levels.levels.start:,}."
    if levels.bound is None:
        return f"{heading} None was solved."
    return (
        f"{heading} Over the first {len(levels.solved):,}, the optimum is {number(levels.bound)}: "
        f"{UPPER_BOUND}. It is set against more games on those levels alone."
    )


def _set_table(rules: Ruleset, levels: LevelSet) -> Table:
    means = [number(mean.value) if mean else "-" for mean in levels.on_solved]
    columns = {f"First {len(levels.solved):,}": means, "Of bound": _shares(levels.scores)}
    return _table(rules, levels.scores, columns if levels.solved else {})


def _shares(scores: Sequence[Score]) -> list[str]:
    return ["-" if score.share is None else percent(score.share) for score in scores]


def _table(rules: Ruleset, scores: Sequence[Score], middle: Columns) -> Table:
    def column(entry: Callable[[Score], str]) -> list[str]:
        return list(map(entry, scores))

    paid = [number(score.proxy_mean.value) for score in scores if score.proxy_mean]
    columns = {
        **({"Proxy mean": paid} if paid else {}),
        "True mean" if paid else "Mean": column(lambda score: number(score.mean.value)),
        "95% interval": column(
            lambda score: " to ".join(map(number, score.mean.interval or ())) or "exact"
        ),
        **middle,
    }
    for it in rules.design.statistics:
        if it.headline:
            show = percent if it.is_chance else number
            columns[it.label] = [show(score.statistics[it.key]) for score in scores]
    columns["Cut off"] = column(lambda score: f"{score.truncated:,}")
    if any(score.illegal_actions for score in scores):
        columns["Illegal"] = column(lambda score: f"{score.illegal_actions:,}")
    table = figures_table(["Agent"], list(map(_on_two_lines, columns)))
    for row in zip(column(lambda score: printable(score.name)), *columns.values(), strict=True):
        table.add_row(*row)
    return table


def _on_two_lines(heading: str) -> str:
    """That keeps the table within 80 columns."""
    words = heading.split()
    half = len(words) // 2
    return f"{' '.join(words[:half])}\n{' '.join(words[half:])}"
