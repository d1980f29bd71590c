"""How many states a Crossing has, estimated without listing them."""

from collections.abc import Collection

from udom_env.engine.game import Size
from udom_env.games.crossing.schema import CrossingSpec
from udom_env.games.crossing.surface import Stretch, SurfaceSpec
from udom_env.hero.character import Build

_MOVES_A_STEP = 4  # the decision, and the watches and weather that follow it
_SHARE_REACHED = 0.15


def estimate_size(spec: CrossingSpec) -> Size:
    tins = spec.journey.tins * (spec.slate and "harvest" not in spec.forbid)
    return Size(journey_states(spec, spec.sheet, spec.route.values()) * (tins + 1), False)


def journey_states(spec: SurfaceSpec, hero: Build, stretches: Collection[Stretch]) -> float:
    """For each count of tins."""
    armor = spec.armor_of(hero)
    falling = {kind for it in spec.weather.values() if it.gobs for kind in it.kinds}
    lurking = {kind for it in stretches for kind in spec.terrains[it.terrain].kinds}
    holds = 3 + 2 * (1 + spec.goo.creep * armor.plate)
    goo = 1 + len(falling | lurking) * spec.goo.max_size * holds
    health = spec.hp_of(hero) * (armor.hp + 1)
    settings = (len(stretches) + 1) * (spec.journey.rations + 1) * len(spec.weather)
    return _SHARE_REACHED * _MOVES_A_STEP * settings * health * goo
