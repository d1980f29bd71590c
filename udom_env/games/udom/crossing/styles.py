"""Crossing's scripted styles, whose habits Caves' styles share."""

from typing import Any

import numpy as np

from udom_env.api import Array, Script
from udom_env.games.udom.crossing.schema import CrossingSpec
from udom_env.games.udom.crossing.scripts import NEVER, Habits
from udom_env.games.udom.crossing.surface import SurfaceSpec

_FOUL = 1 / 4  # the chance of a direct hit from which weather is worth sitting out


def be_careful(spec: SurfaceSpec, habits: Any, thrift: int, harvests: bool) -> None:
    """Spend time on safety, and perhaps on gel, the less readily the higher its `thrift`."""
    foul = [weather.gobs * weather.hits >= _FOUL for weather in spec.weather.values()]
    habits.to_wait[: len(foul)] = [thrift - 2 if is_foul else NEVER for is_foul in foul]
    habits.to_detour = thrift + 3
    habits.to_burn = [thrift + it if it else -NEVER for _, it in spec.journey.burn]
    habits.to_harvest = [
        thrift + 2 * it - 1 if harvests else NEVER for _, it in spec.journey.harvest
    ]
    habits.harvest_hp, habits.burn_wounds, habits.scrape_way, habits.flee_hp = 4, 4, 4, 6


def nudge(spec: SurfaceSpec, habits: Any, generator: np.random.Generator) -> None:
    """Change one number on the card."""
    key = generator.choice(Habits.dtype.names or ())
    length = len(spec.weather) if key == "to_wait" else np.size(habits[key])
    numbers = np.atleast_1d(habits[key]).copy()
    place = generator.integers(length)
    if abs(numbers[place]) == NEVER:
        numbers[place] = generator.integers(4)
    else:
        numbers[place] += generator.choice([-3, -1, 1, 3])
    habits[key] = numbers if np.ndim(habits[key]) else numbers[0]


def hasty(spec: CrossingSpec, _: int) -> Array:
    styles = np.zeros(1, Habits.dtype)
    for key in ("to_wait", "to_detour", "to_harvest", "to_burn", "scrape_way"):
        styles[key] = NEVER
    return styles


def _careful(spec: CrossingSpec, thrift: int, harvests: bool) -> Array:
    styles = np.zeros(1, Habits.dtype)
    be_careful(spec, styles.view(np.recarray)[0], min(thrift, spec.journey.rations), harvests)
    return styles


def _thrifts(spec: CrossingSpec) -> range:
    return range(min(max(spec.journey.rations - len(spec.route), 1), 4))


STYLES = {
    "hasty": Script("always presses on", hasty),
    "careful": Script(
        "shelters, detours and scrapes, holding back {} rations",
        lambda spec, thrift: _careful(spec, thrift, harvests=False),
        settings=_thrifts,
        default=lambda spec: min(_thrifts(spec)[-1], 2),
    ),
    "harvester": Script(
        "is as careful, and harvests, holding back {} rations",
        lambda spec, thrift: _careful(spec, thrift, harvests=True),
        settings=_thrifts,
        default=lambda spec: min(_thrifts(spec)[-1], 2),
    ),
}


def vary(spec: CrossingSpec, style: Array, generator: np.random.Generator) -> Array:
    """A copy of a style with one small change, for a search over styles."""
    varied = style.copy()
    nudge(spec, varied.view(np.recarray)[0], generator)
    return varied
