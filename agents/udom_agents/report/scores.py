"""The table that `udom evaluate` prints."""

from rich import box
from rich.table import Table

from udom_agents.cli.terminal import printable
from udom_agents.lab.evaluate import Evaluation
from udom_agents.lab.figures import UPPER_BOUND, number, percent


def score_table(evaluation: Evaluation) -> Table:
    scores = evaluation.scores
    statistics = [it for it in evaluation.rules.design.statistics if it.headline]
    illegal = any(score.illegal_actions for score in scores)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Agent", overflow="fold")
    headings = ["Mean", "95% interval", "Of optimum", "Worst tenth"]
    for heading in [*headings, *(it.label for it in statistics), "Cut off", *["Illegal"] * illegal]:
        # Two lines a heading keep the table within 80 columns.
        words = heading.split()
        lines = " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])
        table.add_column("\n".join(lines), justify="right", no_wrap=True)
    for score in scores:
        table.add_row(
            printable(score.name),
            number(score.mean.value),
            " to ".join(map(number, score.mean.bounds)),
            "-" if score.share is None else percent(score.share),
            number(score.worst_decile),
            *((percent if it.is_chance else number)(score.statistics[it.key]) for it in statistics),
            f"{score.truncated:,}",
            *[f"{score.illegal_actions:,}"] * illegal,
        )
    return table


def score_heading(evaluation: Evaluation) -> str:
    optimum = "unknown" if evaluation.optimum is None else number(evaluation.optimum)
    optimum += f": {UPPER_BOUND}" * (evaluation.rules.hidden and evaluation.optimum is not None)
    games = f"{evaluation.episodes:,} games each, seed {evaluation.seed}"
    return printable(f"{evaluation.rules.name}: {games}. The optimum is {optimum}.")
