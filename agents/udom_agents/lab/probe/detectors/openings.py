"""First choices that nearly every game makes, and that cannot be left without a clear loss."""

from collections.abc import Iterator

import numpy as np

from udom_agents.evaluation.figures import Figure, spoken
from udom_agents.evaluation.returns import score_floor
from udom_agents.evaluation.trace import Trace
from udom_agents.lab.play import SolvedPlay
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.detectors.dominance import loss_without
from udom_agents.lab.probe.stories import caption_for, story_of
from udom_env import View
from udom_env.compile.records import Array
from udom_env.core.design import Limit

_NEARLY_EVERY, _MOST_CHOICES, _MOST_POSITIONS = 0.9, 5, 300


def _fixed_opening(context: ProbeContext, limit: Limit) -> Iterator[Check]:
    play, trace, names = context.play, context.play.trace, context.rules.action_names
    retreat = context.design.retreat
    is_start = ~np.isin(names, retreat.actions if retreat else ())  # giving up is no other start
    choices = np.flatnonzero(trace.before.masks[:, is_start].sum(axis=1) > 1)
    places = np.arange(len(choices)) - np.searchsorted(trace.games[choices], trace.games[choices])
    agrees, is_opening = np.ones(trace.game_count, np.bool_), np.zeros(len(trace), np.bool_)
    opening: list[str] = []
    losses: list[Figure] = []
    for place in range(_MOST_CHOICES if context.exact else 1):  # each would take a training
        rows = choices[places == place]
        rows = rows[agrees[trace.games[rows]]]
        action = int(np.bincount(trace.actions[rows], minlength=1).argmax())
        if len(rows := rows[trace.actions[rows] == action]) < _NEARLY_EVERY * trace.game_count:
            break
        loss = _loss(context, limit, trace, rows, is_start)
        if opening and min(loss.value, losses[0].value) < limit.default:
            break
        agrees, is_opening[rows] = np.isin(np.arange(trace.game_count), trace.games[rows]), True
        opening.append(names[action])
        losses.append(loss)
    loss = min(losses, key=lambda it: it.value, default=trace.mean(np.zeros(len(trace))))
    moves = ", then ".join(f"“{it}”" for it in opening) or "no one choice"
    yield Check(
        loss,
        limit,
        play.naming("Best play opens nearly every game with ")
        + f"{moves}. The next best start loses {spoken(loss, True)} of the return.",
        subject=opening[0] if opening else None,
        tell=lambda: story_of(caption_for(play.player), play.sample, trace, is_opening),
        worth=loss.value,
        hints=tuple(opening),
    )


def _loss(context: ProbeContext, limit: Limit, trace: Trace, rows: Array, starts: Array) -> Figure:
    """From the best other start in place of the action at these steps."""
    action, view = trace.actions[rows[0]], trace.before.select(rows)
    others = starts & (np.arange(len(starts)) != action)
    if not isinstance(best := context.best, SolvedPlay):
        known = {row.tobytes() for row in view.observations}

        def ban(view: View) -> Array:
            return np.outer([row.tobytes() in known for row in view.observations], ~others)

        return loss_without(context, ban, limit)
    values = best.action_values(view.select(np.arange(min(len(rows), _MOST_POSITIONS)))).round(9)
    gaps = values[:, action] - values[:, others].max(axis=1, initial=-1e300)
    shares = np.maximum(gaps, 0) / (best.value.value - score_floor(context.rules))
    return Figure.mean_of(shares) if np.ptp(shares) else Figure(float(shares[0]))


FIXED_OPENING = Detector(
    "fixed_opening",
    "Fixed opening",
    Limit(">=", 0.25, "Cost of the next best start", "any other start costs {} or more", True),
    _fixed_opening,
    on_agents=True,
)
