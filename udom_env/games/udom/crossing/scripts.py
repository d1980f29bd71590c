"""How a scripted style travels: by a few numbers that a person could keep on a card."""

from typing import Annotated

from udom_env.api import I16, Record, Vec, rule
from udom_env.games.udom.crossing.records import (
    BURN,
    DETOUR,
    HARVEST,
    PRESS_ON,
    SCRAPE,
    TURN_BACK,
    WAIT,
    ByDryness,
    Journey,
    Land,
    Route,
    Traveller,
)
from udom_env.games.udom.crossing.surface import MAX_WEATHERS

NEVER = 10_000


class Habits(Record):
    """Rations are *spare* if the rest of the way, walked straight, would not use them."""

    # The least spare rations with which to do each thing.
    to_wait: Annotated[Vec[I16], MAX_WEATHERS]
    to_detour: I16
    to_harvest: ByDryness
    to_burn: ByDryness
    harvest_hp: I16  # the least with which to harvest
    burn_wounds: I16  # the least HP lost with which to light a fire
    scrape_way: I16  # the least stretches left with which to stop and scrape
    flee_hp: I16  # below this, go back if that is the shorter way


@rule
def scripted_journey_action(
    land: Land,
    route: Route,
    hero: Traveller,
    journey: Journey,
    habits: Habits,
    mask: Vec[bool],
    first: int,
) -> int:
    goo, left = journey.goo, route.length - journey.at
    spare = journey.rations - left
    if mask[first + TURN_BACK] and journey.hp < habits.flee_hp and journey.at <= left:
        return TURN_BACK
    if goo.clings:
        sun_kills = goo.dryness + land.weathers[journey.weather].drying > 1
        worthwhile = left >= habits.scrape_way and not sun_kills
        return SCRAPE if mask[first + SCRAPE] and worthwhile else PRESS_ON
    fit = journey.hp >= habits.harvest_hp
    if mask[first + HARVEST] and fit and spare >= habits.to_harvest[goo.dryness]:
        return HARVEST
    hurt = hero.full_hp - journey.hp >= habits.burn_wounds and journey.rations > 0
    if mask[first + BURN] and hurt and spare >= habits.to_burn[goo.dryness]:
        return BURN
    if mask[first + WAIT] and left > 0 and spare >= habits.to_wait[journey.weather]:
        return WAIT
    return DETOUR if mask[first + DETOUR] and spare >= habits.to_detour else PRESS_ON
