"""A journey as floats. `land.journey_features` names them in the same order."""

from udom_env.engine.jit import rule
from udom_env.engine.memory import unsigned
from udom_env.engine.records import Vec
from udom_env.games.crossing.records import DRIED, Journey, Land, Route

RATIONS, LURKERS_AHEAD, ON_GROUND, CLINGING, DRYNESS, CREEP, FIRST_WEATHER = range(7)


@rule
def journey_observe(
    land: Land, route: Route, journey: Journey, observation: Vec[float], first: int
) -> None:
    """All but the hero's HP, armor and gel, which a game shows in its own places."""
    goo = journey.goo
    kinds = first + FIRST_WEATHER + land.weather_count
    size = goo.mass / land.size_scale
    observation[unsigned(first + RATIONS)] = journey.rations / land.ration_scale
    observation[unsigned(first + LURKERS_AHEAD)] = route.stretches[journey.at + 1].danger
    observation[unsigned(first + ON_GROUND + goo.clings)] = size
    observation[unsigned(first + DRYNESS)] = goo.dryness / DRIED
    observation[unsigned(first + CREEP)] = goo.creep / land.creep_scale
    observation[unsigned(first + FIRST_WEATHER + journey.weather)] = 1
    observation[unsigned(kinds + goo.kind)] = goo.mass > 0
    observation[unsigned(kinds + land.kind_count + journey.at)] = 1
