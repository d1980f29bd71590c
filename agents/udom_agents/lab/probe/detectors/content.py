"""What the file offers and play does not use."""

from collections.abc import Iterator

import numpy as np

from udom_agents.evaluation.figures import Figure, spoken
from udom_agents.lab.names import names_in, names_of
from udom_agents.lab.probe.check import Check, Table, judge
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_env.compile.records import Array
from udom_env.core.design import SKIPPED_CONTENT, Limit, Measure, Transitions, Yardstick

_MOST_NAMED = 4


def _skipped(context: ProbeContext, limit: Limit) -> Iterator[Check]:
    play, actions = context.play, _content_actions(context)
    numbers = np.array([context.rules.action_names.index(it) for it in actions], np.int64)

    def taken(transitions: Transitions) -> Array:
        is_taken: Array = transitions.action[:, None] == numbers
        return is_taken

    rooms = rooms_used(context)
    uses = rooms | (play.habits(Measure(actions, taken)) if actions else {})
    if not uses:
        return
    skipped = [name for name, it in uses.items() if judge(Figure(it.value), limit) == "found"]
    skipped.sort(key=lambda name: (name not in rooms, round(uses[name].value, 9)))
    least = min(uses.values(), key=lambda it: it.bounds[1])
    named = ", ".join(
        f"{it} ({spoken(Figure(uses[it].value), True)})" for it in skipped[:_MOST_NAMED]
    )
    more = f", and {len(skipped) - _MOST_NAMED} more" if skipped[_MOST_NAMED:] else ""
    rows = {name: {limit.figure: uses[name]} for name in skipped}
    sorts = {name: "place" if name in rooms else "action" for name in skipped}
    yield Check(
        least,
        limit,
        play.naming("Best play passes up ") + f"{named or 'nothing'}{more}.",
        table=Table("Content", rows, [], Yardstick(limit.figure, True), sorts) if rows else None,
        parts=frozenset(skipped),
        hints=tuple(skipped),
    )


def places_passed(context: ProbeContext) -> dict[str, Figure]:
    """The share of games in which play gets through each place that the game measures."""
    measure = context.design.contents or context.design.visits
    shares = context.play.habits(measure) if measure else {}
    return {name: it.within(0, 1) for name, it in shares.items()}


def rooms_used(context: ProbeContext) -> dict[str, Figure]:
    """The same, for the places that hold something."""
    passed = places_passed(context)
    if context.design.contents:
        return passed
    places = context.rules.places
    return {it.name: passed[it.name] for it in places if it.lines and it.name in passed}


def _content_actions(context: ProbeContext) -> tuple[str, ...]:
    """Those that the file has named, but for ways between places and tactics that are priced.

    In a game that declares no tactics, they are all of its actions.
    """
    rules, offers = context.rules, context.play.trace.before.masks.sum(axis=0)
    tactics = {it.subject for it in rules.design.restrictions if it.is_tactic}
    names, places = names_of(rules), {it.name for it in rules.places}
    return tuple(
        action
        for action, times_offered in zip(rules.action_names, offers, strict=True)
        if times_offered or names_in(action, rules.design.items)
        if action not in tactics and not names_in(action, places)
        if names_in(action, names) or not tactics
    )


SKIPPED = Detector("skipped_content", "Skipped content", SKIPPED_CONTENT, _skipped, on_agents=True)
