"""Checks that solve many small games and compare them: ranks in order, and options side by side."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping

from udom_agents.evaluation.figures import Figure, number, percent
from udom_agents.lab.play import Effort, SolvedPlay
from udom_agents.lab.probe.check import Check, Table, judge
from udom_agents.lab.probe.stories import Story, typical_story
from udom_env import Ruleset, TooLargeError, load_rules
from udom_env.core.design import Limit, Matchup, Progression, Trial
from udom_env.solver import solve

_SAME = 1e-9
_SMALL = 100_000  # states, in a trial that is solved whatever the effort


def progression_checks(
    progression: Progression, limit: Limit, effort: Effort, left_out: set[str]
) -> Iterator[Check]:
    """One check for each run of steps that all pass, or all fail.

    A step is set against the best before it: making up for an earlier loss is no gain.
    """
    if not (values := _optima(progression.steps, effort)):
        left_out.add(f"the ranks of {progression.subject}")
        return
    labels, yardstick = list(values), progression.yardstick
    scale = max(map(abs, values.values())) or 1.0
    rivals = {it: max(labels[:n], key=values.__getitem__) for n, it in enumerate(labels) if n}
    gains = {it: Figure(_gap(values[it], values[rival]) / scale) for it, rival in rivals.items()}
    rows = {label: {yardstick.label: Figure(value)} for label, value in values.items()}
    show = percent if yardstick.is_share else number
    for _, group in itertools.groupby(gains, key=lambda label: judge(gains[label], limit)):
        run = list(group)
        worst = min(reversed(run), key=lambda label: gains[label].value)
        gain = gains[worst].value
        effect = "worse" if gain < 0 else "no better" if gain == 0 else "hardly any better"
        steps = " and ".join(run) if len(run) <= 2 else f"{run[0]} to {run[-1]}"
        before, after = (f"{show(values[it])} at {it}" for it in (rivals[worst], worst))
        yield Check(
            gains[worst],
            limit,
            f"In {progression.subject}, {steps} can leave a character {effect}. "
            f"{yardstick.label}: {before}, and {after}.",
            subject=progression.subject,
            tell=functools.partial(
                _story, f"Best play at {worst}.", progression.steps[worst], effort
            ),
            table=Table(progression.subject, rows, run, yardstick, progression.notes),
            parts=frozenset(run),
            worth=0,
            is_of_play=False,
            hints=("skills, ranks and high ranks",),
        )


def matchup_checks(
    matchup: Matchup, limit: Limit, effort: Effort, left_out: set[str]
) -> Iterator[Check]:
    """One check, about the option that is best against the most opponents."""
    values: dict[str, dict[str, float]] = {}
    for opponent in next(iter(matchup.trials.values())):
        column = {option: trials[opponent] for option, trials in matchup.trials.items()}
        if not (optima := _optima(column, effort)):
            left_out.add(f"each {matchup.subject} against {opponent}")
        for option, value in optima.items():
            values.setdefault(option, {})[opponent] = value
    if not values:
        return
    shares = {option: _share_of_wins(option, values) for option in values}
    top = max(shares, key=shares.__getitem__)
    hardest = min(values[top], key=values[top].__getitem__)
    caption = f"Best play with {top} against {hardest}."
    rival, share = matchup.rival, shares[top]
    opponents = f"every {rival}" if share == 1 else f"{percent(share)} of {rival}s"
    rows = {option: {it: Figure(row[it]) for it in row} for option, row in values.items()}
    yield Check(
        Figure(share),
        limit,
        f"There is no real choice of {matchup.subject}: {top} is best against {opponents}.",
        subject=matchup.subject,
        tell=functools.partial(_story, caption, matchup.trials[top][hardest], effort),
        worth=0,
        is_of_play=False,
        hints=(top,),
        table=Table(matchup.subject, rows, [top], matchup.yardstick, {}),
    )


def _share_of_wins(option: str, values: Mapping[str, Mapping[str, float]]) -> float:
    """A tie counts as a win, but an option that a rival always matches has none."""
    own, rivals = values[option], [row for name, row in values.items() if name != option]
    if not rivals or any(all(_gap(own[it], row[it]) <= 0 for it in own) for row in rivals):
        return 0.0
    return sum(all(_gap(own[it], row[it]) >= 0 for row in rivals) for it in own) / len(own)


def _gap(first: float, second: float) -> float:
    return 0.0 if math.isclose(first, second, rel_tol=_SAME, abs_tol=_SAME) else first - second


def _optima(trials: Mapping[str, Trial], effort: Effort) -> dict[str, float]:
    """Of every trial, or of none if one is too large: the rest could not be set against it."""
    optima = {}
    for label, trial in trials.items():
        if (optimum := _optimum(load_rules(trial), max(effort.variant_states, _SMALL))) is None:
            return {}
        optima[label] = optimum
    return optima


@functools.lru_cache(maxsize=4_096)
def _optimum(rules: Ruleset, max_states: int) -> float | None:
    try:
        return solve(rules, max_states=max_states).optimum
    except TooLargeError:
        return None


def _story(caption: str, trial: Trial, effort: Effort) -> Story:
    return typical_story(caption, SolvedPlay(solve(trial), effort).sample)
