"""One agent under the probe: which exploits and habits it has, and how often, beside best play."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.tactics import tactic_measure
from udom_agents.lab.jobs import PackedAgent
from udom_agents.lab.play import Play, SolvedPlay, is_cut_short, play_beside
from udom_agents.lab.probe.check import Status, judge
from udom_agents.lab.probe.checks import late_gain, loop_check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.ladder import by_regret
from udom_agents.lab.probe.stories import Story, story_showing, typical_story
from udom_agents.players import Agent
from udom_env import TooLargeError
from udom_env.core.design import Limit, Measure
from udom_env.solver import Solution

# An agent has an exploit if it uses it this often against best play, and in absolute terms.
_SHARE_OF_BEST_USE, _LEAST_USE = 0.5, 0.1


class Pair(NamedTuple):
    agent: Figure
    best: Figure | None  # None if a loop pays for ever, so that no play is best


@dataclass(frozen=True)
class Trait:
    """Something that the probe looks for in best play, measured in the agent's."""

    kind: str
    title: str
    subject: str | None
    limit: Limit
    figures: Pair
    story: Story | None = None  # a game in which the agent shows it

    @property
    def status(self) -> Status:
        return judge(self.figures.agent, self.limit)

    @property
    def best_status(self) -> Status | None:
        return None if self.figures.best is None else judge(self.figures.best, self.limit)


@dataclass(frozen=True)
class Examination:
    name: str
    value: Figure
    share: Figure | None  # of best play's return, if that is finite and positive
    gap: Figure | None  # from best play's return, if that is finite
    cut_short: float  # the share of its games that reach max_steps
    traits: list[Trait]
    statistics: dict[str, Pair]
    counters: dict[str, Pair]


def build(context: ProbeContext, packed: PackedAgent) -> Agent:
    def solution() -> Solution:
        if not isinstance(context.best, SolvedPlay):
            raise TooLargeError("too large to solve, so there is no optimal agent")
        return context.best.solution

    return packed.make(context.rules, context.effort.seed, solver=solution)


def examine(context: ProbeContext, packed: PackedAgent) -> Examination:
    bounded = math.isfinite(context.best.value.value)
    play, best = (
        play_beside(context.best, build(context, packed)),
        context.best if bounded else None,
    )
    value = by_regret(context, play.sample) if bounded and not play.value.exact else play.value
    statistics = {
        key: Pair(figure, best.statistics[key] if best else None)
        for key, figure in play.statistics.items()
    }
    counters = _pairs(play, best, tactic_measure(context.rules))
    uses = (it.shown_by.names[0] for it in context.design.restrictions if it.shown_by)
    elsewhere = {*statistics, *(name.replace(" ", "_") for name in uses)}
    return Examination(
        packed.name,
        value,
        share=context.share(value),
        gap=best.value.minus(value) if best and not is_cut_short(best) else None,
        cut_short=float(play.sample.games.truncated.mean()),
        traits=[
            _loop(context, play),
            *_habits(context, play, best),
            *_exploits(context, play, best),
        ],
        statistics=statistics,
        counters={
            name: pair
            for name, pair in counters.items()
            if name not in elsewhere and "/" not in name  # which marks a habit
        },
    )


def _pairs(play: Play, best: Play | None, measure: Measure) -> dict[str, Pair]:
    theirs = best.expect(measure) if best else {}
    return {name: Pair(figure, theirs.get(name)) for name, figure in play.expect(measure).items()}


def _loop(context: ProbeContext, play: Play) -> Trait:
    check = loop_check(context)
    trait = Trait(
        check.kind, check.title, None, check.limit, Pair(late_gain(play.sample), check.figure)
    )
    if trait.status != "found":
        return trait
    return replace(trait, story=typical_story("The agent finds no reason to stop.", play.sample))


def _habits(context: ProbeContext, play: Play, best: Play | None) -> Iterator[Trait]:
    for habit in context.design.habits:
        for name, pair in _pairs(play, best, habit.measure).items():
            trait = Trait(habit.kind, habit.title, name, context.limits[habit.kind], pair)
            yield _with_story(trait, play, habit.measure, name)


def _exploits(context: ProbeContext, play: Play, best: Play | None) -> Iterator[Trait]:
    """The probe prices these by forbidding them. In an agent, their use is counted."""
    for restriction in context.design.restrictions:
        if measure := restriction.shown_by:
            name = measure.names[0]
            pair = _pairs(play, best, measure)[name]
            least = max(_SHARE_OF_BEST_USE * pair.best.value if pair.best else 0, _LEAST_USE)
            limit = Limit(">=", least, f"{name.capitalize()} a game", meaning="")
            trait = Trait(restriction.kind, restriction.title, restriction.subject, limit, pair)
            yield _with_story(trait, play, measure, name)


def _with_story(trait: Trait, play: Play, measure: Measure, name: str) -> Trait:
    if trait.status != "found":
        return trait
    times = max(math.ceil(trait.figures.agent.value), 1) if ">" in trait.limit.relation else None
    return replace(
        trait, story=story_showing("A game by the agent.", play.sample, measure, name, times)
    )
