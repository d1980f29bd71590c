"""One agent under the probe: which exploits and habits it has, and how often, beside best play."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.tactics import tactic_measure
from udom_agents.evaluation.transcripts import Transcript, transcript_of
from udom_agents.lab.jobs import PackedAgent
from udom_agents.lab.play import Play, is_cut_short
from udom_agents.lab.probe.causes import Cause
from udom_agents.lab.probe.check import Check, Status, judge
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.detectors import detectors_of
from udom_agents.lab.probe.detectors.basic import UNBOUNDED_LOOP, check_basics, late_gain
from udom_agents.lab.probe.detectors.declared import game_showing
from udom_agents.lab.probe.stories import Story, typical_story
from udom_agents.players.language import LanguageAgent
from udom_env.core.design import Habit, Limit, Measure, Restriction

# An agent has an exploit if it uses it this often against best play, and in absolute terms.
_SHARE_OF_BEST_USE, _LEAST_USE = 0.5, 0.1
_MORE_TRIES = 0.5  # a game than best play makes, at a habit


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
    check: Check | None = None  # if a detector made it
    causes: Sequence[Cause] = ()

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
    transcript: Transcript | None = None  # of a language model


def examine(judged: ProbeContext, packed: PackedAgent, own: Sequence[Detector] = ()) -> Examination:
    context, bounded = judged.playing(packed), math.isfinite(judged.best.value.value)
    play, best = context.play, context.best if bounded else None
    regrets, transcript = None if play.value.exact else context.regrets(play), None
    value = regrets.mean_return if regrets else play.value
    if isinstance(play.agent, LanguageAgent):
        transcript = transcript_of(packed.name, play.agent, play.sample, regrets)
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
            *_detected(judged, context, own),
            *_attempts(context, play, best),
        ],
        statistics=statistics,
        counters={
            name: pair
            for name, pair in counters.items()
            if name not in elsewhere and "/" not in name  # which marks a habit
        },
        transcript=transcript,
    )


def _pairs(play: Play, best: Play | None, measure: Measure) -> dict[str, Pair]:
    theirs = best.expect(measure) if best else {}
    return {name: Pair(figure, theirs.get(name)) for name, figure in play.expect(measure).items()}


def _loop(context: ProbeContext, play: Play) -> Trait:
    (check,) = UNBOUNDED_LOOP.checks(context)
    pair = Pair(late_gain(play.sample), check.figure)
    trait = Trait(check.kind, check.title, None, check.limit, pair)
    if trait.status != "found":
        return trait
    return replace(trait, story=typical_story("The agent finds no reason to stop.", play.sample))


def _detected(
    judged: ProbeContext, context: ProbeContext, own: Sequence[Detector]
) -> Iterator[Trait]:
    """Where best play gives no scale, only the game's own habits can be counted."""
    sound, habits = check_basics(judged).is_sound, {it.kind for it in context.design.habits}
    for detector in detectors_of(context.rules, own):
        if detector.on_agents and (sound or detector.kind in habits):
            theirs = {it.subject: it.figure for it in detector.checks(judged)} if sound else {}
            for check in (it.settled() for it in detector.checks(context)):
                pair = Pair(check.figure, theirs.get(check.subject))
                yield Trait(
                    check.kind, check.title, check.subject, check.limit, pair, check.story, check
                )


def _attempts(context: ProbeContext, play: Play, best: Play | None) -> Iterator[Trait]:
    """Tries count even where the rules foil them, so that a habit is seen after its fix."""
    suspects: list[Habit | Restriction] = [*context.design.habits, *context.design.restrictions]
    for suspect in suspects:
        if measure := suspect.attempts:
            name = measure.names[0]
            pair = _pairs(play, best, measure)[name]
            usual = pair.best.value if pair.best else 0
            subject, least = name, usual + _MORE_TRIES
            if isinstance(suspect, Restriction):
                subject, least = suspect.subject, max(_SHARE_OF_BEST_USE * usual, _LEAST_USE)
            limit = Limit(">=", least, f"{name[0].upper()}{name[1:]} a game", meaning="")
            trait = Trait(suspect.kind, suspect.title, subject, limit, pair)
            is_shown = trait.status == "found"
            story = game_showing(play, measure, name, pair.agent) if is_shown else None
            yield replace(trait, story=story)
