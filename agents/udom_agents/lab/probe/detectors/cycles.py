"""Short runs of moves that are repeated, and that come back to nearly the same position.

Two positions are nearly the same if they differ only in amounts, such as time, money or health.
A lap ends with one action, and begins as far back as the position was last the same without it.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from udom_agents.evaluation.figures import Figure, number, spoken
from udom_agents.evaluation.trace import Trace, in_units
from udom_agents.lab.play import Play
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.stories import caption_for, story_of
from udom_agents.players.basic import pick_evenly
from udom_env import View
from udom_env.compile.records import Array
from udom_env.core.design import Limit

_LONGEST, _REPLAYS = 12, 12


class Laps(NamedTuple):
    """By lap, its first and last row in the trace."""

    firsts: Array
    lasts: Array

    def where(self, holds: Array) -> "Laps":
        return Laps(self.firsts[holds], self.lasts[holds])

    def totals(self, amounts: Array) -> Array:
        sums = np.concatenate([[0], amounts.cumsum()])
        totals: Array = sums[self.lasts + 1] - sums[self.firsts]
        return totals

    def repeated(self, trace: Trace) -> "Laps":
        games = trace.games[self.lasts]
        return self.where(np.bincount(games, minlength=1)[games] > 1)

    def steps(self, trace: Trace) -> Array:
        starts, ends = (
            np.bincount(it, None, len(trace) + 1) for it in (self.firsts, self.lasts + 1)
        )
        is_inside: Array = (starts - ends).cumsum()[:-1] > 0
        return is_inside


def _cycles(context: ProbeContext, limit: Limit) -> Iterator[Check]:
    play, trace = context.play, context.play.trace
    laps = _laps_by_action(trace)
    gains = trace.mean(np.maximum(trace.rewards, 0))
    nothing = trace.mean(np.zeros(len(trace)))

    def earned(laps: Laps) -> Figure:
        amounts = trace.mean(trace.rewards * laps.steps(trace))
        return amounts.share_of(gains).within(0, 1) if gains.value else nothing

    def games_with(laps: Laps) -> Figure:
        return Figure.mean_of(trace.by_game(laps.steps(trace)) > 0).within(0, 1)

    paying = (it.where(it.totals(trace.rewards) > 0).repeated(trace) for it in laps.values())
    paying_laps = [it for it in paying if not _is_the_whole_game(trace, it)]
    yield _check(play, limit, "for pay", paying_laps, earned, "which earns {} of all that it gains")
    if context.rules.game.setbacks:
        free = [_undoing_danger(trace, it).repeated(trace) for it in laps.values()]
        effect = "which undoes a danger for free, in {} of games"
        yield _check(play, limit, "for safety", free, games_with, effect)
    if context.agent:
        yield _habit(context, limit, laps)


def _habit(context: ProbeContext, limit: Limit, laps: dict[int, Laps]) -> Check:
    """An agent's laps count whether or not they pay, so that a habit is seen after its fix."""
    trace, usual = context.play.trace, context.best.trace
    theirs = _laps_by_action(usual)

    def round_trips(trace: Trace, laps: Laps) -> Laps:
        is_other = np.diff(trace.actions, prepend=0) != 0
        # Half of the actions on offer change. The rounds of one fight are no round trip.
        before, after = trace.before.masks, trace.after.masks
        moves_on = 2 * (before & after).sum(axis=1) <= (before | after).sum(axis=1)
        is_varied = laps.totals(is_other) - is_other[laps.firsts] > 0
        return laps.where(is_varied & (laps.totals(moves_on) > 0)).repeated(trace)

    def beyond_best(laps: Laps) -> Figure:
        share = trace.mean(laps.steps(trace)).share_of(trace.mean(np.ones(len(trace))))
        same = theirs.get(int(trace.actions[laps.lasts[0]])) if len(laps.lasts) else None
        best = round_trips(usual, same).steps(usual).mean() if same else 0
        return share.minus(Figure(float(best))).within(0, 1)

    own = [round_trips(trace, it) for it in laps.values()]
    effect = f"and spends {{}} more of its moves on that than {context.best.player} does"
    return _check(context.play, limit, "out of habit", own, beyond_best, effect)


def _check(
    play: Play,
    limit: Limit,
    subject: str,
    candidates: list[Laps],
    measure: Callable[[Laps], Figure],
    effect: str,
) -> Check:
    trace, none = play.trace, Laps(*np.zeros((2, 0), np.int64))
    laps = max(
        [none, *(it for it in candidates if len(it.lasts))], key=lambda it: measure(it).value
    )
    figure = play.as_habit(measure(laps)).within(0, 1)
    times = len(laps.lasts) / trace.game_count
    runs = Counter(tuple(trace.actions[a : b + 1].tolist()) for a, b in zip(*laps, strict=True))
    moves = [trace.rules.action_names[it] for it in max(runs, key=runs.__getitem__, default=())]
    run = ", ".join(f"“{it}”" for it in moves) or "nothing"
    return Check(
        figure,
        limit,
        f"{play.player.capitalize()} repeats {run} or the like, {number(times)} times a game, "
        f"{effect.format(spoken(figure, True))}.",
        subject=subject,
        tell=partial(story_of, caption_for(play.player), play.sample, trace, laps.steps(trace)),
        worth=figure.value if subject == "for pay" else None,
        hints=tuple(moves),
    )


def _positions(view: View) -> Array:
    """A number that is the same for positions that differ only in amounts."""
    rules, states = view.rules, view.states
    flags = in_units(view)[:, rules.feature_scales == 1].astype(np.int64)
    sets = [it.read(states) for it in rules.mechanics.layout.leaves if it.field.is_set]
    columns = np.hstack([flags, *(it.reshape(len(view), -1).astype(np.int64) for it in sets)])
    numbers: Array = columns @ np.random.default_rng(0).integers(2**62, size=columns.shape[1])
    return numbers


def _laps_by_action(trace: Trace) -> dict[int, Laps]:
    before, after = _positions(trace.before), _positions(trace.after)
    lasts = np.flatnonzero(~trace.is_last)
    actions, firsts = trace.actions[lasts], np.full(len(lasts), -1)
    # If the last action has used something up, the lap includes the getting of it.
    is_legal, is_open = trace.after.masks[lasts, actions], np.ones(len(lasts), np.bool_)
    for back in range(_LONGEST):
        rows = np.maximum(lasts - back, 0)
        is_open &= trace.numbers[lasts] >= back
        if back:
            is_open &= (trace.actions[rows] != actions) | (after[rows] != after[lasts])
        is_alike = (before[rows] == after[lasts]) & (trace.before.masks[rows, actions] == is_legal)
        firsts = np.where(is_open & is_alike & (firsts < 0), rows, firsts)
    laps = Laps(firsts, lasts)
    return {it: laps.where((actions == it) & (firsts >= 0)) for it in np.unique(actions).tolist()}


def _is_the_whole_game(trace: Trace, laps: Laps) -> bool:
    """A run that has a use for every action passes nothing over."""
    used = np.bincount(trace.actions[laps.steps(trace)], minlength=len(trace.rules.action_names))
    return bool((used >= trace.game_count)[trace.before.masks.any(axis=0)].all())


def _undoing_danger(trace: Trace, laps: Laps) -> Laps:
    """Those that cost nothing, and whose last move surely heals or backs out of a threat."""
    is_health = np.isin(trace.rules.feature_names, list(trace.rules.game.setbacks))
    changes = in_units(trace.after.select(laps.lasts)) - in_units(trace.before.select(laps.firsts))
    is_free = ~changes[:, ~is_health].any(axis=1) & (changes[:, is_health] >= 0).all(axis=1)
    is_free &= laps.totals(trace.rewards) >= 0
    heals = changes[is_free][:, is_health].any(axis=1)
    if not len((laps := laps.where(is_free)).lasts):
        return laps
    # Equal steps are tried once.
    keys = in_units(trace.before.select(laps.lasts))
    _, some, kinds = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    rows = laps.lasts[some]
    same = trace.again(rows, _REPLAYS)
    is_kept = _positions(same.after) == np.repeat(_positions(trace.after.select(rows)), _REPLAYS)
    is_sure = (is_kept & ~same.setbacks.any(axis=1)).reshape(-1, _REPLAYS).all(axis=1)
    anything = pick_evenly(same.before.masks, np.random.default_rng(0))
    is_threat = trace.again(rows, _REPLAYS, anything).setbacks.reshape(len(rows), -1).any(axis=1)
    leaves = _positions(trace.before.select(rows)) != _positions(trace.after.select(rows))
    return laps.where(is_sure[kinds] & (heals | (is_threat & leaves)[kinds]))


CYCLE = Detector(
    "cycle",
    "Cycle",
    Limit(
        ">=",
        0.1,
        "Share",
        "a repeated run earns {} of the gains, or spares so many games a danger",
        True,
    ),
    _cycles,
    on_agents=True,
)
