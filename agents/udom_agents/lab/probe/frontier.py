"""What haul can be had at each risk: best play as the price of a loss goes from nothing to all."""

import itertools
from dataclasses import dataclass

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.players.lookahead import RUINOUS
from udom_env import load_rules
from udom_env.core.design import Risk
from udom_env.files.overrides import dotted_entries

_STATES_FOR_THE_CURVE = 300_000
_MOST_EXTRA_POINTS = 6
_SAME = 1e-6


@dataclass(frozen=True)
class Point:
    reward: float  # for one loss
    chance: Figure
    losses: Figure
    haul: Figure
    earned: float  # the return but for the losses
    as_written: bool


def frontier(context: ProbeContext, risk: Risk) -> list[Point]:
    """Safest first. Each new point is best play at the price that ties its two neighbours."""
    own = float(dict(dotted_entries(context.rules.to_dict()))[risk.price])

    def at(reward: float) -> Point:
        play = context.alike_under(load_rules(context.rules, {risk.price: reward}))
        chance, losses, haul = (
            play.statistics[key] for key in (risk.chance, risk.count, risk.haul)
        )
        is_paid = play.value.exact or reward > -RUINOUS
        earned = play.value.value - reward * losses.value * is_paid
        return Point(reward, chance, losses, haul, earned, reward == own)

    points = [at(reward) for reward in dict.fromkeys([own, risk.never, 0.0])]
    straight: set[tuple[float, float]] = set()
    for _ in range(min(_STATES_FOR_THE_CURVE // context.cost, _MOST_EXTRA_POINTS)):
        points.sort(key=lambda point: point.reward)
        gaps = {
            ((bold.losses.value - safe.losses.value) * (bold.earned - safe.earned)): (safe, bold)
            for safe, bold in itertools.pairwise(points)
            if bold.losses.value > safe.losses.value + _SAME and bold.earned > safe.earned + _SAME
            if (safe.reward, bold.reward) not in straight
        }
        if not gaps:
            break
        safe, bold = gaps[max(gaps)]
        between = at((safe.earned - bold.earned) / (bold.losses.value - safe.losses.value))
        if safe.losses.value + _SAME < between.losses.value < bold.losses.value - _SAME:
            points.append(between)
        else:
            straight.add((safe.reward, bold.reward))
    return sorted(points, key=lambda point: (point.chance.value, point.haul.value))
