"""What `udom explain` prints."""

from collections.abc import Iterator, Sequence

from rich.table import Table

from udom_agents.evaluation.figures import UPPER_BOUND, Figure, number, percent, spoken
from udom_agents.lab.explain.explanation import Explanation, Moment, Part, Slip, Timing
from udom_agents.report.hacks import pay_in_words
from udom_agents.report.printable import printable
from udom_agents.report.tables import figures_table

_MOST_PARTS = 10
_DOINGS = {
    "choice": "{}",
    "illegal": "{} (illegal)",
    "cut_off": "is cut off before {}",
}
_VERDICTS = {
    "early": "It {} too early",
    "late": "It {} too late",
    "both": "It {} at the wrong times, both early and late",
    "neither": "When it {} is not its trouble",
    "unclear": "These games do not show whether it {} too early or too late",
}


def explanation_text(explanation: Explanation) -> Iterator[str | Table]:
    yield printable(_heading(explanation))
    if explanation.transcript:
        yield explanation.transcript.in_words()
    if not explanation.parts:
        return
    if explanation.timing:
        yield from ("", _verdict(explanation.timing))
    if cut_off := [it for it in explanation.parts if it.slip.kind == "cut_off"]:
        yield from _time_outs(explanation, cut_off)
    yield from ("", _parts_table(explanation))
    if explanation.moments:
        yield from ("", _moments_table(explanation.moments))


def _heading(it: Explanation) -> str:
    agent = it.agent + (f", made for {pay_in_words(it.rules, it.proxy)}," if it.proxy else "")
    bound = f" ({UPPER_BOUND})" if it.rules.hidden else ""
    method = "Exact." if it.exact else f"Estimated from {it.episodes:,} games, seed {it.seed}."
    loses = f"loses {spoken(it.gap)} a game" if it.parts else "loses nothing"
    ignorance = " That includes what it loses by not knowing the key." if it.rules.hidden else ""
    earns = f"{it.rules.name}: {agent} earns {'' if it.exact else 'about '}{number(it.value.value)}"
    best = f"{number(it.optimum)}{bound}"
    if it.out_of_reach:
        return (
            f"{earns}. With no step limit best play would earn {best}. The agent's choices and "
            f"the limit together cost {spoken(it.gap)} a game.{ignorance} {method}"
        )
    return f"{earns} of the optimum's {best}, so it {loses}.{ignorance} {method}"


def _verdict(timing: Timing) -> str:
    is_lesser = timing.early.value + timing.late.value < timing.gap.value / 2
    aside = " Most of its loss lies elsewhere." if is_lesser and timing.verdict != "neither" else ""
    return (
        f"{_VERDICTS[timing.verdict].format(timing.verb)}. Going too early costs "
        f"{_short(timing.early)}, and staying too long costs {_short(timing.late)}.{aside}"
    )


def _short(figure: Figure) -> str:
    return ("" if figure.exact else "about ") + number(figure.value)


def _time_outs(explanation: Explanation, parts: Sequence[Part]) -> Iterator[str]:
    loss = sum(part.loss.value for part in parts)
    if abs(loss) >= abs(explanation.gap.value) / 100:
        yield (
            f"It reaches the limit of {explanation.rules.max_steps:,} steps, with "
            f"{number(loss)} a game still to be had."
        )


def _did(slip: Slip) -> str:
    return printable(_DOINGS[slip.kind].format(slip.taken))


def _parts_table(explanation: Explanation) -> Table:
    headings = ["Times\na game", "Cost\neach", "Loss\na game", "Share\nof gap"]
    if not explanation.exact:
        headings.append("95% interval")
    table = figures_table(["It does", "Best is"], headings)
    gap = explanation.gap

    def figures(loss: Figure) -> list[str]:
        share = percent(loss.value / gap.value) if gap.value > 0 else "-"
        interval = [" to ".join(map(number, loss.interval))] if loss.interval else []
        return [number(loss.value), share, *interval]

    parts = sorted(explanation.parts, key=lambda part: -abs(part.loss.value))
    shown = len(parts) if len(parts) <= _MOST_PARTS + 1 else _MOST_PARTS
    for part in parts[:shown]:
        each = number(part.times), number(part.loss.value / part.times)
        table.add_row(_did(part.slip), printable(part.slip.best), *each, *figures(part.loss))
    if rest := parts[shown:]:
        loss = Figure(sum(part.loss.value for part in rest))
        table.add_row(f"{len(rest)} others", "", "", "", *figures(loss))
    table.add_row("In all", "", "", "", *figures(gap))
    return table


def _moments_table(moments: Sequence[Moment]) -> Table:
    table = figures_table(
        ["The costliest positions"], ["Times\na game", "Cost\neach", "Loss\na game"]
    )
    for it in moments:
        story = f"{printable(it.situation)}\n  {_did(it.slip)}; best is {printable(it.slip.best)}"
        table.add_row(story, *map(number, (it.times, it.cost, it.loss)))
    return table
