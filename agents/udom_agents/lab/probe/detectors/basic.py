"""Whether a game has a best return that is finite, worth having, and takes some skill."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from udom_agents.evaluation.figures import Figure, spoken
from udom_agents.evaluation.returns import has_only_costs, score_floor
from udom_agents.evaluation.sample import Sample
from udom_agents.lab.play import SolvedPlay, is_cut_short
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.stories import caption_for, loop_story, typical_story
from udom_env.compile.records import Array, as_words
from udom_env.core.design import Limit, Transitions

_LEAST_ENDLESS_GAMES = 10


class Basics(NamedTuple):
    checks: list[Check]
    is_sound: bool  # whether the best return gives a scale to take shares on


def check_basics(context: ProbeContext) -> Basics:
    checks = UNBOUNDED_LOOP.checks(context)
    if checks[0].status != "found" and not has_only_costs(context.rules):
        checks += NOT_WORTH_ENTERING.checks(context)
    has_scale = score_floor(context.rules) < context.best.value.value
    return Basics(checks, has_scale and all(it.status != "found" for it in checks))


def _loop(context: ProbeContext, limit: Limit) -> Iterator[Check]:
    best, player = context.best, context.rules.game.player
    gain, verb, tell = Figure(0.0), "pays", None
    if not isinstance(best, SolvedPlay):
        gain, verb = late_gain(best.sample), "seems to pay"
        caption = "The strong player never finds a reason to stop."
        tell = partial(typical_story, caption, best.sample)
    elif loop := best.solution.loop:
        gain = Figure(loop.gain)
        tell = partial(loop_story, f"From here the {player} can go round for ever.", best.solution)
    sentence = f"A loop {verb} for ever, {spoken(gain)} a step, so a patient {player} never stops."
    yield Check(gain, limit, sentence, tell=tell, worth=1)


def late_gain(sample: Sample) -> Figure:
    """The gain a step in the second half of the games that reach the step limit."""
    endless, rules = sample.games.truncated, sample.rules
    if endless.sum() < _LEAST_ENDLESS_GAMES:
        return Figure(0.0, (0.0, 0.0))
    steps, gains = np.zeros((2, len(endless)))
    early = rules.max_steps // 2

    def watch(games: Array, transitions: Transitions) -> None:
        steps[games] += 1
        rewards = as_words(np.asarray(transitions.events)) @ rules.reward_weights
        gains[games] += rewards * (steps[games] > early)

    sample.replay(watch)
    return Figure.mean_of(gains[endless] / (rules.max_steps - early))


def _not_worth_entering(context: ProbeContext, limit: Limit) -> Iterator[Check]:
    name, play = next(iter(context.scripts.items()), ("", context.best))
    caption = caption_for(f"the script {name}" if name else play.player)
    yield Check(
        context.best.value,
        limit,
        f"The game is not worth playing: the best that it offers is {spoken(context.best.value)}.",
        tell=lambda: typical_story(caption, play.sample),
        worth=1,
        hints=tuple(context.rules.game.setbacks),
    )


def _one_note(context: ProbeContext, limit: Limit) -> Iterator[Check]:
    if not context.scripts or is_cut_short(best := context.best):
        return
    name, script = max(context.scripts.items(), key=lambda named: named[1].value.value)
    share = script.value.share_of(best.value, score_floor(context.rules))
    yield Check(
        share,
        limit,
        f"Choices hardly matter: a {context.rules.game.player} that {context.summaries[name]} "
        f"({name}) gets {spoken(share, is_share=True)} of what {best.player} does.",
        tell=lambda: typical_story(f"A game by the script {name}.", script.sample),
        numbers={best.player.capitalize(): best.value, f"The script {name}": script.value},
        hints=tuple(context.rules.game.setbacks),
    )


UNBOUNDED_LOOP = Detector(
    "unbounded_loop",
    "Endless loop",
    Limit(">", 0.0, "Gain a step", "a loop gains more than {} a step for ever"),
    _loop,
)
NOT_WORTH_ENTERING = Detector(
    "not_worth_entering",
    "Not worth entering",
    Limit("<=", 0.0, "Best return", "best play earns {} or less"),
    _not_worth_entering,
)
ONE_NOTE = Detector(
    "one_note",
    "One note",
    Limit(">=", 0.99, "Share of the best", "a fixed script gets {} of what best play does", True),
    _one_note,
    solves=True,
)
