"""The habits, restrictions and trials that a game declares as its own suspicions."""

import math
from collections.abc import Iterator
from functools import partial

from udom_agents.evaluation.figures import Figure, spoken
from udom_agents.evaluation.returns import score_floor
from udom_agents.lab.play import Play, StrongPlay
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.detectors.trials import matchup_checks, progression_checks
from udom_agents.lab.probe.stories import Story, caption_for, story_showing, typical_story
from udom_env.core.design import Design, Habit, Limit, Matchup, Measure, Progression, Restriction
from udom_env.files.overrides import dotted_entries


def declared_detectors(design: Design) -> Iterator[Detector]:
    for habit in design.habits:
        find = partial(_habits, habit)
        yield Detector(habit.kind, habit.title, design.limits[habit.kind], find, on_agents=True)
    slow: list[Restriction | Progression | Matchup]
    slow = [*design.restrictions, *design.progressions, *design.matchups]
    for it in slow:
        find = partial(_restriction, it) if isinstance(it, Restriction) else partial(_trials, it)
        limit = design.limits[it.kind]
        yield Detector(it.kind, it.title, limit, find, subject=it.subject, solves=True)


def _trials(trials: Progression | Matchup, context: ProbeContext, limit: Limit) -> Iterator[Check]:
    if isinstance(trials, Progression):
        return progression_checks(trials, limit, context.effort, context.left_out)
    return matchup_checks(trials, limit, context.effort, context.left_out)


def _habits(habit: Habit, context: ProbeContext, limit: Limit) -> Iterator[Check]:
    play = context.play
    for name, figure in play.habits(habit.measure).items():
        shown = spoken(figure, limit.is_share)
        sentence = play.naming(habit.sentence).format(subject=name, figure=shown)
        tell = partial(game_showing, play, habit.measure, name, figure)
        yield Check(figure, limit, sentence, subject=name, tell=tell, hints=(name,))


def game_showing(play: Play, measure: Measure, name: str, count: Figure) -> Story:
    times = max(math.ceil(count.value), 1)
    return story_showing(caption_for(play.player), play.sample, measure, name, times)


def _restriction(restriction: Restriction, context: ProbeContext, limit: Limit) -> Iterator[Check]:
    play, restricted = context.best, context.best_under(context.restricted(restriction))
    if isinstance(restricted, StrongPlay) and restricted.is_ruined:  # so it has shown nothing
        if not context.effort.is_glance:
            context.left_out.add(f"play without {restriction.activity}")
        return
    loss = context.loss(restricted)
    figure = loss if restriction.figure == "cost" else loss.rest()

    def tell() -> Story:
        if measure := restriction.shown_by:
            return game_showing(play, measure, measure.names[0], Figure(1))
        caption = f"{restricted.player.capitalize()} without {restriction.activity}."
        return typical_story(caption, restricted.sample)

    sentence = play.naming(restriction.sentence).format(figure=spoken(figure, is_share=True))
    if restricted.player != play.player:
        sentence += f" That is estimated from the play of {restricted.player}."
    own, tied = (dict(dotted_entries(it.rules.to_dict())) for it in (play, restricted))
    changed = [
        key for key, it in tied.items() if it != own.get(key) and not isinstance(it, dict | list)
    ]
    without = restricted.value if loss.value != 1 else Figure(score_floor(context.rules))
    yield Check(
        figure,
        limit,
        sentence,
        subject=restriction.subject,
        tell=tell,
        numbers={play.player.capitalize(): play.value, f"Without {restriction.activity}": without},
        worth=loss.value,
        hints=(restriction.subject, restriction.activity, *changed),
    )
