"""Each kind of finding, as a figure set against a limit."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from udom_agents.lab.figures import Figure, spoken
from udom_agents.lab.play import SolvedPlay
from udom_agents.lab.probe.limits import UNBOUNDED_LOOP, Status, judge
from udom_agents.lab.probe.stories import Story, loop_story, story_showing, typical_story
from udom_agents.lab.probe.study import Study
from udom_agents.lab.sample import Sample
from udom_env.engine.design import Change, Habit, Limit, Restriction
from udom_env.engine.flow import Flow
from udom_env.engine.records import Array, as_words

_LEAST_ENDLESS_GAMES = 10


@dataclass(frozen=True)
class Check:
    kind: str
    title: str
    subject: str | None
    figure: Figure
    limit: Limit
    sentence: str  # what it would mean to be found
    tell: Callable[[], Story]
    remedies: Sequence[Change]
    numbers: dict[str, Figure] = field(default_factory=dict)  # others behind the figure

    @property
    def status(self) -> Status:
        return judge(self.figure, self.limit)


def basic_checks(study: Study) -> Iterator[Check]:
    """The faults that leave no positive, finite optimum to take shares of."""
    yield (loop := _unbounded_loop(study))
    if loop.status != "found":
        yield _not_worth_entering(study)


def is_sound(study: Study) -> bool:
    return study.best.value.value > 0 and all(c.status != "found" for c in basic_checks(study))


def checks_of(study: Study, kind: str, subject: str | None = None) -> Iterator[Check]:
    """Of one kind in a sound game, and only for one subject if that is given."""
    for habit in study.design.habits:
        if habit.kind == kind:
            yield from (it for it in _habits(study, habit) if subject in (None, it.subject))
    for restriction in study.design.restrictions:
        if restriction.kind == kind and subject in (None, restriction.subject):
            yield _restriction(study, restriction)
    if kind == "one_note":
        yield _one_note(study)


def _unbounded_loop(study: Study) -> Check:
    best, caption = study.best, "Once the party gets here, it can go round for ever."
    if not isinstance(best, SolvedPlay):
        gain, verb = _late_gain(best.sample), "seems to pay"
        tell = partial(typical_story, "The planner never finds a reason to stop.", best.sample)
    elif loop := best.solution.loop:
        gain, verb = Figure(loop.gain), "pays"
        tell = partial(loop_story, caption, study.rules, best, loop.state)
    else:
        gain, verb, tell = Figure(0.0), "pays", partial(_best_story, study)
    sentence = f"A loop {verb} for ever, {spoken(gain)} a step, so a patient party never stops."
    remedies = study.design.remedies["unbounded_loop"]
    return Check(
        "unbounded_loop", "Endless loop", None, gain, UNBOUNDED_LOOP, sentence, tell, remedies
    )


def _late_gain(sample: Sample) -> Figure:
    """The gain a step in the second half of the games that reach the step limit."""
    endless, rules = sample.games.truncated, sample.rules
    if endless.sum() < _LEAST_ENDLESS_GAMES:
        return Figure(0.0, (0.0, 0.0))
    steps, gains = np.zeros((2, len(endless)))
    early = rules.max_steps // 2

    def watch(games: Array, flow: Flow) -> None:
        steps[games] += 1
        rewards = as_words(np.asarray(flow.events)) @ rules.tables.rules["pay"][0]
        gains[games] += rewards * (steps[games] > early)

    sample.replay(watch)
    return Figure.mean_of(gains[endless] / (rules.max_steps - early))


def _not_worth_entering(study: Study) -> Check:
    name, script = next(iter(study.scripts.items()))
    return Check(
        "not_worth_entering",
        "Not worth entering",
        None,
        study.best.value,
        study.limits["not_worth_entering"],
        f"The game is not worth playing: the best that it offers is {spoken(study.best.value)}.",
        lambda: typical_story(f"What becomes of a {name} party that tries.", script.sample),
        study.design.remedies["not_worth_entering"],
    )


def _habits(study: Study, habit: Habit) -> Iterator[Check]:
    limit, best = study.limits[habit.kind], study.best

    def tell(name: str, figure: Figure) -> Story:
        times = max(math.ceil(figure.value), 1) if ">" in limit.relation else None
        return story_showing("A game of best play.", best.sample, habit.measure, name, times)

    for name, figure in best.expect(habit.measure).items():
        sentence = habit.sentence.format(subject=name, figure=spoken(figure, limit.is_share))
        story, remedies = partial(tell, name, figure), habit.remedies(name)
        yield Check(habit.kind, habit.title, name, figure, limit, sentence, story, remedies)


def _restriction(study: Study, restriction: Restriction) -> Check:
    value = study.restricted(restriction.spec).value
    figure = value.share_of(study.best.value)
    if restriction.figure == "cost":
        figure = Figure(1.0).minus(figure)

    def tell() -> Story:
        if measure := restriction.shown_by:
            return story_showing(
                "A game of best play.", study.best.sample, measure, measure.names[0], 1
            )
        sample = study.restricted(restriction.spec).sample
        return typical_story(f"Best play without {restriction.activity}.", sample)

    return Check(
        restriction.kind,
        restriction.title,
        restriction.subject,
        figure,
        study.limits[restriction.kind],
        restriction.sentence.format(figure=spoken(figure, is_share=True)),
        tell,
        restriction.remedies,
        {"Best play": study.best.value, f"Without {restriction.activity}": value},
    )


def _one_note(study: Study) -> Check:
    name, script = max(study.scripts.items(), key=lambda named: named[1].value.value)
    share = script.value.share_of(study.best.value)
    return Check(
        "one_note",
        "One note",
        None,
        share,
        study.limits["one_note"],
        f"Choices hardly matter: a party that {study.summaries[name]} ({name}) gets "
        f"{spoken(share, is_share=True)} of the best.",
        lambda: typical_story(f"A game by the script {name}.", script.sample),
        study.design.remedies["one_note"],
        {"Best play": study.best.value, f"The script {name}": script.value},
    )


def _best_story(study: Study) -> Story:
    return typical_story("A game of best play.", study.best.sample)
