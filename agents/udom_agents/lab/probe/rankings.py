"""What each option adds to a choice that is made before play, and which choice matters most."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from udom_agents.evaluation.figures import Figure, spoken
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.lazy_jobs import Later, LazyJobs
from udom_env import RulesError, Ruleset, TooLargeError, load_rules
from udom_env.core.design import Choice, Ranking

_SAME = 1e-9


@dataclass(frozen=True)
class Ranked:
    choice: Choice
    without: Figure  # the best return with none of the options
    gains: dict[str, Figure]  # over that, the greatest first
    spread: Figure  # from the worst option to the best


@dataclass(frozen=True)
class RankingAnswer:
    ranking: Ranking
    answer: str
    choices: list[Ranked]  # the one that is said to matter most, and then the widest first

    @property
    def exact(self) -> bool:
        return all(gain.exact for it in self.choices for gain in it.gains.values())


def answer_ranking(jobs: LazyJobs, ranking: Ranking) -> Later[RankingAnswer | None]:
    """None if the choice that the question is about has no option that can be measured."""

    @functools.cache
    def value_under(rules: Ruleset) -> Later[Figure | None]:
        return jobs.add(ranking.question, _value_under, rules)

    def ask(overrides: Mapping[str, Any]) -> Later[Figure | None] | None:
        try:
            return value_under(load_rules(jobs.context.rules, overrides))
        except RulesError:
            return None

    asked = [
        (choice, ask(choice.without), {name: ask(it) for name, it in choice.options.items()})
        for choice in ranking.choices
    ]

    def answer() -> RankingAnswer | None:
        claimed, *others = (_ranked(*it) for it in asked)
        if claimed is None:
            return None
        rivals = sorted(filter(None, others), key=lambda it: -it.spread.value)
        return RankingAnswer(ranking, _answer(claimed, rivals), [claimed, *rivals])

    return answer


def _value_under(context: ProbeContext, rules: Ruleset) -> Figure | None:
    try:
        return context.alike_under(rules).value
    except TooLargeError:  # an estimate could not be set against the others
        return None


def _finite(later: Later[Figure | None] | None) -> Figure | None:
    """None for rules that are refused, are too large, or pay for ever."""
    value = later() if later else None
    return value if value and math.isfinite(value.value) else None


def _ranked(
    choice: Choice,
    bare: Later[Figure | None] | None,
    options: Mapping[str, Later[Figure | None] | None],
) -> Ranked | None:
    without = _finite(bare)
    values = {name: it for name, value in options.items() if (it := _finite(value))}
    if without is None or not values:
        return None
    # Rounded, so that equal options keep their order on every machine.
    order = sorted(values, key=lambda name: -round(values[name].value, 9))
    gains = {name: values[name].minus(without) for name in order}
    return Ranked(choice, without, gains, values[order[0]].minus(values[order[-1]]))


def _answer(claimed: Ranked, rivals: list[Ranked]) -> str:
    spread = f"From its worst option to its best, {claimed.choice.subject} moves the best return"
    spread += f" by {spoken(claimed.spread)}."
    if not rivals:
        return spread
    rival = rivals[0]
    lead = claimed.spread.minus(rival.spread)
    least, most = lead.bounds
    verdict = "It is a tie" if lead.exact else "It is too close to call"
    verdict = "Yes" if least > _SAME else "No" if most < -_SAME else verdict
    widest = f"The widest other choice, {rival.choice.subject}, moves it by {spoken(rival.spread)}."
    return f"{verdict}. {spread} {widest}"
