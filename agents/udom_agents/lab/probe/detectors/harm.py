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


def _harm_pays(context: ProbeContext, limit: Limit) -> Iterator[Check]:
    trace = context.play.trace
    gravest = np.where(trace.setbacks.any(axis=1), (trace.setbacks > 0).argmax(axis=1), -1)
    for column, (name, words) in enumerate(context.rules.game.setbacks.items()):
        yield _check(context, limit, gravest == column, name, words)


def _check(context: ProbeContext, limit: Limit, is_hurt: Array, name: str, words: str) -> Check:
    play, best, trace = context.play, context.best, context.play.trace
    rows = np.flatnonzero(is_hurt)
    games = trace.game_count if len(rows) <= _MOST_STEPS else max(trace.games[rows[_MOST_STEPS]], 2)
    rows, gains = rows[trace.games[rows] < games], np.zeros(len(trace))
    if len(rows):
        gains[rows] = _gains(best, trace, rows)
    # An action counts only if its setbacks pay on the whole, so that noise in values cancels.
    by_action = np.bincount(trace.actions, gains, len(context.rules.action_names))
    pays = is_hurt & (by_action > 1e-6)[trace.actions] & (trace.games < games)
    gain = Figure.mean_of(trace.by_game(gains * pays)[:games])
    scale = best.value.value - score_floor(context.rules)
    share = gain.share_of(Figure(scale)).within(0, np.inf)
    action = context.rules.action_names[by_action.argmax()]
    each = number(gains[pays].mean() if pays.any() else 0)
    return Check(
        share,
        limit,
        play.naming("Best play gains by ")
        + f"{words}: when “{action}” brings one, what follows is "
        f"worth {each} more than when it does not. That comes to {spoken(share, True)} of the return.",
        subject=words,
        tell=lambda: story_of(caption_for(play.player), play.sample, trace, pays),
        numbers={"Times a game": Figure.mean_of(trace.by_game(pays)[:games])},
        worth=share.value,
        hints=(action, name, words),
    )


def _gains(judge: BestPlay, steps: Steps, rows: Array) -> Array:
    """Each step's worth, less the mean of the same move's outcomes that bring no setback."""
    others = steps.again(rows, _REPLAYS)
    is_unhurt = ~others.setbacks.any(axis=1)
    unhurt, worth = np.flatnonzero(is_unhurt), np.zeros(len(others))
    worth[unhurt] = _worth(judge, others, unhurt)
    counts = is_unhurt.reshape(-1, _REPLAYS).sum(axis=1)
    usual = worth.reshape(-1, _REPLAYS).sum(axis=1) / np.maximum(counts, 1)
    return np.where(counts > 0, _worth(judge, steps, rows) - usual, 0)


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
