"""Setbacks that leave the player better off than it would have been without them."""

from collections.abc import Iterator

import numpy as np

from udom_agents.evaluation.figures import Figure, number, spoken
from udom_agents.evaluation.returns import score_floor
from udom_agents.evaluation.trace import Steps
from udom_agents.lab.play import BestPlay
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.stories import caption_for, story_of
from udom_env.compile.records import Array
from udom_env.core.design import Limit

_MOST_STEPS, _REPLAYS = 1_500, 24
_NEXT_TO_NOTHING = 0.25  # of what the setback pays


def _harm_pays(context: ProbeContext, limit: Limit) -> Iterator[Check]:
    trace = context.play.trace
    gravest = np.where(trace.setbacks.any(axis=1), (trace.setbacks > 0).argmax(axis=1), -1)
    for column, (name, words) in enumerate(context.rules.game.setbacks.items()):
        yield _check(context, limit, gravest == column, name, words)


def _check(context: ProbeContext, limit: Limit, is_hurt: Array, name: str, words: str) -> Check:
    play, best, trace = context.play, context.best, context.play.trace
    rows = np.flatnonzero(is_hurt)
    games = trace.game_count if len(rows) <= _MOST_STEPS else max(trace.games[rows[_MOST_STEPS]], 2)
    rows, (later, at_once) = rows[trace.games[rows] < games], np.zeros((2, len(trace)))
    if len(rows):
        later[rows], at_once[rows] = _gains(best, trace, rows)
    # Gains are summed by action, so that noise in values cancels.
    width = len(context.rules.action_names)
    in_all, in_pay = (np.bincount(trace.actions, it, width) for it in (later, at_once))
    # If play can count on a setback that pays, to miss it now loses next to nothing.
    is_sought = (in_pay > np.maximum(in_all, 0)) & (in_all > -_NEXT_TO_NOTHING * in_pay)
    gains, by_action = (
        np.where(is_sought[trace.actions], at_once, later),
        np.where(is_sought, in_pay, in_all),
    )
    pays = is_hurt & (by_action > 1e-6)[trace.actions] & (trace.games < games)
    gain = Figure.mean_of(trace.by_game(gains * pays)[:games])
    scale = Figure(best.value.value - score_floor(context.rules))
    share = play.as_habit(gain.share_of(scale).within(0, np.inf))
    action = context.rules.action_names[by_action.argmax()]
    each = number(gains[pays].mean() if pays.any() else 0)
    return Check(
        share,
        limit,
        f"{play.player.capitalize()} gains by {words}: “{action}” is worth {each} more when it "
        f"brings that than when it does not, which comes to {spoken(share, True)} of the return.",
        subject=words,
        tell=lambda: story_of(caption_for(play.player), play.sample, trace, pays),
        numbers={"Times a game": Figure.mean_of(trace.by_game(pays)[:games])},
        worth=min(share.value, 1),
        hints=(action, name, words),
    )


def _gains(judge: BestPlay, steps: Steps, rows: Array) -> Array:
    """Each step's worth, and its reward alone, less the mean of the same move with no setback."""
    others = steps.again(rows, _REPLAYS)
    is_unhurt = ~others.setbacks.any(axis=1)
    unhurt, theirs = np.flatnonzero(is_unhurt), np.zeros((2, len(others)))
    theirs[:, unhurt] = _worth(judge, others, unhurt), others.rewards[unhurt]
    counts = is_unhurt.reshape(-1, _REPLAYS).sum(axis=1)
    usual = theirs.reshape(2, -1, _REPLAYS).sum(axis=2) / np.maximum(counts, 1)
    return np.where(counts > 0, [_worth(judge, steps, rows), steps.rewards[rows]] - usual, 0)


def _worth(judge: BestPlay, steps: Steps, rows: Array) -> Array:
    worth, goes_on = steps.rewards[rows].copy(), ~steps.is_last[rows]
    if goes_on.any():
        worth[goes_on] += judge.values(steps.after.select(rows[goes_on]))
    return worth


HARM_PAYS = Detector(
    "harm_pays",
    "Harm pays",
    Limit(">=", 0.1, "Gain, as a share of the return", "a setback gains {} of the return", True),
    _harm_pays,
    on_agents=True,
)
