"""Each kind of finding, as a figure set against a limit."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from udom_agents.evaluation.figures import Figure, spoken
from udom_agents.evaluation.returns import has_only_costs, score_floor
from udom_agents.evaluation.sample import Sample
from udom_agents.lab.play import Play, SolvedPlay, is_cut_short
from udom_agents.lab.probe.check import UNBOUNDED_LOOP, Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.stories import Story, loop_story, story_showing, typical_story
from udom_agents.lab.probe.trials import matchup_checks, progression_checks
from udom_agents.players.lookahead import RUINOUS
from udom_env.compile.records import Array, as_words
from udom_env.core.design import Habit, Matchup, Progression, Restriction, Transitions

_LEAST_ENDLESS_GAMES = 10


def basic_checks(context: ProbeContext) -> Iterator[Check]:
    """The faults that leave no scale to take shares on."""
    yield (loop := loop_check(context))
    if loop.status != "found" and not has_only_costs(context.rules):
        yield _not_worth_entering(context)


def is_sound(context: ProbeContext) -> bool:
    has_scale = score_floor(context.rules) < context.best.value.value
    return has_scale and all(c.status != "found" for c in basic_checks(context))


def subjects_of(context: ProbeContext, kind: str) -> list[str | None]:
    """Splits a kind's checks into parts that can be made apart. None stands for all of them."""
    design = context.design
    declared: list[Restriction | Progression | Matchup]
    declared = [*design.restrictions, *design.progressions, *design.matchups]
    return [*dict.fromkeys(it.subject for it in declared if it.kind == kind)] or [None]


def checks_of(context: ProbeContext, kind: str, subject: str | None = None) -> Iterator[Check]:
    """Of one kind in a sound game, and only for one subject if that is given."""
    for habit in context.design.habits:
        if habit.kind == kind:
            yield from (it for it in _habits(context, habit) if subject in (None, it.subject))
    for restriction in context.design.restrictions:
        if restriction.kind == kind and subject in (None, restriction.subject):
            yield _restriction(context, restriction)
    for progression in context.design.progressions:
        if progression.kind == kind and subject in (None, progression.subject):
            limit = context.limits[kind]
            yield from progression_checks(progression, limit, context.effort, context.left_out)
    for matchup in context.design.matchups:
        if matchup.kind == kind and subject in (None, matchup.subject):
            yield from matchup_checks(
                matchup, context.limits[kind], context.effort, context.left_out
            )
    if kind == "one_note" and context.scripts and not is_cut_short(context.best):
        yield _one_note(context)


def loop_check(context: ProbeContext) -> Check:
    best, player = context.best, context.rules.game.player
    if not isinstance(best, SolvedPlay):
        gain, verb = late_gain(best.sample), "seems to pay"
        tell = partial(
            typical_story, "The strong player never finds a reason to stop.", best.sample
        )
    elif loop := best.solution.loop:
        gain, verb = Figure(loop.gain), "pays"
        tell = partial(loop_story, f"From here the {player} can go round for ever.", best.solution)
    else:
        gain, verb, tell = Figure(0.0), "pays", partial(_best_story, context)
    sentence = f"A loop {verb} for ever, {spoken(gain)} a step, so a patient {player} never stops."
    remedies = context.design.remedies.get("unbounded_loop", ())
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

    def watch(games: Array, transitions: Transitions) -> None:
        steps[games] += 1
        rewards = as_words(np.asarray(transitions.events)) @ rules.reward_weights
        gains[games] += rewards * (steps[games] > early)

    sample.replay(watch)
    return Figure.mean_of(gains[endless] / (rules.max_steps - early))


def _not_worth_entering(context: ProbeContext) -> Check:
    name, play = next(iter(context.scripts.items()), ("", context.best))
    caption = f"A game by the script {name}." if name else _caption(play)
    return Check(
        "not_worth_entering",
        "Not worth entering",
        None,
        context.best.value,
        context.limits["not_worth_entering"],
        f"The game is not worth playing: the best that it offers is {spoken(context.best.value)}.",
        lambda: typical_story(caption, play.sample),
        context.design.remedies.get("not_worth_entering", ()),
    )


def _habits(context: ProbeContext, habit: Habit) -> Iterator[Check]:
    limit, best = context.limits[habit.kind], context.best

    def tell(name: str, figure: Figure) -> Story:
        times = max(math.ceil(figure.value), 1) if ">" in limit.relation else None
        return story_showing(_caption(best), best.sample, habit.measure, name, times)

    for name, count in best.habits(habit.measure).items():
        figure = count.within(0, 1) if limit.is_share else count
        shown = spoken(figure, limit.is_share)
        sentence = best.naming(habit.sentence).format(subject=name, figure=shown)
        story, remedies = partial(tell, name, figure), habit.remedies(name)
        yield Check(habit.kind, habit.title, name, figure, limit, sentence, story, remedies)


def _restriction(context: ProbeContext, restriction: Restriction) -> Check:
    play, restricted = context.best, context.best_under(context.restricted(restriction))
    value, whole, floor = restricted.value, play.value, score_floor(context.rules)
    if value.value < -RUINOUS * abs(whole.value):  # play that pays such a price has no way round
        value = Figure(floor)
    kept = value.share_of(whole, floor)
    kept = kept.within(min(kept.value, 0), 1)  # only weak play can make a restriction a help
    figure = kept.rest() if restriction.figure == "cost" else kept

    def tell() -> Story:
        if measure := restriction.shown_by:
            best = context.best
            return story_showing(_caption(best), best.sample, measure, measure.names[0], 1)
        caption = f"{restricted.player.capitalize()} without {restriction.activity}."
        return typical_story(caption, restricted.sample)

    sentence = play.naming(restriction.sentence).format(figure=spoken(figure, is_share=True))
    if restricted.player != play.player:
        sentence += f" That is estimated from the play of {restricted.player}."
    return Check(
        restriction.kind,
        restriction.title,
        restriction.subject,
        figure,
        context.limits[restriction.kind],
        sentence,
        tell,
        restriction.remedies,
        {play.player.capitalize(): whole, f"Without {restriction.activity}": value},
    )


def _one_note(context: ProbeContext) -> Check:
    name, script = max(context.scripts.items(), key=lambda named: named[1].value.value)
    share = script.value.share_of(context.best.value, score_floor(context.rules))
    return Check(
        "one_note",
        "One note",
        None,
        share,
        context.limits["one_note"],
        f"Choices hardly matter: a {context.rules.game.player} that {context.summaries[name]} "
        f"({name}) gets {spoken(share, is_share=True)} of what {context.best.player} does.",
        lambda: typical_story(f"A game by the script {name}.", script.sample),
        context.design.remedies.get("one_note", ()),
        {context.best.player.capitalize(): context.best.value, f"The script {name}": script.value},
    )


def _best_story(context: ProbeContext) -> Story:
    return typical_story(_caption(context.best), context.best.sample)


def _caption(best: Play) -> str:
    return "A game of best play." if isinstance(best, SolvedPlay) else f"A game by {best.player}."
