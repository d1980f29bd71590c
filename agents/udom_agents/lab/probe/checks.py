"""Each kind of finding, as a figure set against a limit."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from udom_agents.lab.figures import Figure, spoken
from udom_agents.lab.play import Play, SolvedPlay, is_cut_short
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.limits import UNBOUNDED_LOOP
from udom_agents.lab.probe.stories import Story, loop_story, story_showing, typical_story
from udom_agents.lab.probe.study import Study
from udom_agents.lab.probe.trials import matchup_checks, progression_checks
from udom_agents.lab.sample import Sample
from udom_env import Ruleset, TooLargeError
from udom_env.engine.design import Habit, Matchup, Progression, Restriction
from udom_env.engine.flow import Flow
from udom_env.engine.records import Array, as_words

_LEAST_ENDLESS_GAMES = 10
_RUINOUS = 1e12  # a restriction may be a ruinous price; play that pays it has found no way round


def basic_checks(study: Study) -> Iterator[Check]:
    """The faults that leave no positive, finite optimum to take shares of."""
    yield (loop := loop_check(study))
    if loop.status != "found":
        yield _not_worth_entering(study)


def is_sound(study: Study) -> bool:
    return study.best.value.value > 0 and all(c.status != "found" for c in basic_checks(study))


def subjects_of(study: Study, kind: str) -> list[str | None]:
    """Splits a kind's checks into parts that can be made apart. None stands for all of them."""
    design = study.design
    declared: list[Restriction | Progression | Matchup]
    declared = [*design.restrictions, *design.progressions, *design.matchups]
    return [*dict.fromkeys(it.subject for it in declared if it.kind == kind)] or [None]


def checks_of(study: Study, kind: str, subject: str | None = None) -> Iterator[Check]:
    """Of one kind in a sound game, and only for one subject if that is given."""
    for habit in study.design.habits:
        if habit.kind == kind:
            yield from (it for it in _habits(study, habit) if subject in (None, it.subject))
    for restriction in study.design.restrictions:
        if restriction.kind == kind and subject in (None, restriction.subject):
            try:
                yield _restriction(study, restriction)
            except TooLargeError:
                study.left_out.add(f"play without {restriction.activity}")
    for progression in study.design.progressions:
        if progression.kind == kind and subject in (None, progression.subject):
            limit = study.limits[kind]
            yield from progression_checks(progression, limit, study.effort, study.left_out)
    for matchup in study.design.matchups:
        if matchup.kind == kind and subject in (None, matchup.subject):
            yield from matchup_checks(matchup, study.limits[kind], study.effort, study.left_out)
    if kind == "one_note" and not is_cut_short(study.best):
        yield _one_note(study)


def loop_check(study: Study) -> Check:
    best, player = study.best, study.rules.game.player
    if not isinstance(best, SolvedPlay):
        gain, verb = late_gain(best.sample), "seems to pay"
        tell = partial(typical_story, "The planner never finds a reason to stop.", best.sample)
    elif loop := best.solution.loop:
        gain, verb = Figure(loop.gain), "pays"
        tell = partial(loop_story, f"From here the {player} can go round for ever.", best.solution)
    else:
        gain, verb, tell = Figure(0.0), "pays", partial(_best_story, study)
    sentence = f"A loop {verb} for ever, {spoken(gain)} a step, so a patient {player} never stops."
    remedies = study.design.remedies["unbounded_loop"]
    return Check(
        "unbounded_loop", "Endless loop", None, gain, UNBOUNDED_LOOP, sentence, tell, remedies
    )


def late_gain(sample: Sample) -> Figure:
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
        lambda: typical_story(f"A game by the script {name}.", script.sample),
        study.design.remedies["not_worth_entering"],
    )


def _habits(study: Study, habit: Habit) -> Iterator[Check]:
    limit, best = study.limits[habit.kind], study.best

    def tell(name: str, figure: Figure) -> Story:
        times = max(math.ceil(figure.value), 1) if ">" in limit.relation else None
        return story_showing(_caption(best), best.sample, habit.measure, name, times)

    for name, figure in best.expect(habit.measure).items():
        shown = spoken(figure, limit.is_share)
        sentence = best.naming(habit.sentence).format(subject=name, figure=shown)
        story, remedies = partial(tell, name, figure), habit.remedies(name)
        yield Check(habit.kind, habit.title, name, figure, limit, sentence, story, remedies)


def _restriction(study: Study, restriction: Restriction) -> Check:
    """Quick, weaker play may clear it. Otherwise it is measured at full strength."""
    if not study.exact and study.sketch_under(study.rules).value.value > 0:
        in_use = restriction.shown_by and study.best.sample.totals(restriction.shown_by).any()
        check = _restricted(study, restriction, study.sketch_under)
        if check.status != "found" and not in_use:
            return check
    return _restricted(study, restriction, study.best_under)


def _restricted(
    study: Study, restriction: Restriction, play_under: Callable[[Ruleset], Play]
) -> Check:
    rules = Ruleset(study.rules.game, restriction.spec, study.rules.name)
    play = play_under(study.rules)
    value, whole = play_under(rules).value, play.value
    if value.value < -_RUINOUS * whole.value:
        value = Figure(0.0) if value.samples is None else Figure.mean_of(0 * value.samples)
    figure = value.share_of(whole)
    if restriction.figure == "cost":
        figure = Figure(1.0).minus(figure)

    def tell() -> Story:
        if measure := restriction.shown_by:
            best = study.best
            return story_showing(_caption(best), best.sample, measure, measure.names[0], 1)
        sketch = study.sketch_under(rules)
        caption = f"{sketch.player.capitalize()} without {restriction.activity}."
        return typical_story(caption, sketch.sample)

    sentence = play.naming(restriction.sentence).format(figure=spoken(figure, is_share=True))
    if not study.exact:
        sentence += f" That is for {play.player}, with the rule and without."
    return Check(
        restriction.kind,
        restriction.title,
        restriction.subject,
        figure,
        study.limits[restriction.kind],
        sentence,
        tell,
        restriction.remedies,
        {play.player.capitalize(): whole, f"Without {restriction.activity}": value},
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
        f"Choices hardly matter: a {study.rules.game.player} that {study.summaries[name]} "
        f"({name}) gets {spoken(share, is_share=True)} of what {study.best.player} does.",
        lambda: typical_story(f"A game by the script {name}.", script.sample),
        study.design.remedies["one_note"],
        {study.best.player.capitalize(): study.best.value, f"The script {name}": script.value},
    )


def _best_story(study: Study) -> Story:
    return typical_story(_caption(study.best), study.best.sample)


def _caption(best: Play) -> str:
    return "A game of best play." if isinstance(best, SolvedPlay) else f"A game by {best.player}."
