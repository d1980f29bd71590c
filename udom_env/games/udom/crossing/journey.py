"""A journey over the surface, which ends as ARRIVED, RETURNED or PERISHED.

`journey_act` and `journey_chance_step` return the challenge of a check that the hero failed, or
NO_CHECK, since in a campaign that earns a skill point.
"""

from udom_env.api import Dice, Vec, clear, passes, roll, rule
from udom_env.games.udom.crossing.goo import cling, drop, dry, fall, feed, is_inside, lurk, remove
from udom_env.games.udom.crossing.records import (
    ARRIVED,
    BURN,
    CHASE,
    DECIDING,
    DETOUR,
    DRIED,
    FEEDING,
    HARDSHIP,
    HARVEST,
    LURKING,
    NO_CHECK,
    OPEN_SKY,
    PERISHED,
    PRESS_ON,
    RETURNED,
    SCRAPE,
    TURN_BACK,
    WAIT,
    WAITING,
    WALKING,
    WATCH,
    WEATHER,
    WORKING,
    Journey,
    Land,
    Log,
    Route,
    Traveller,
)


@rule
def journey_start(land: Land, journey: Journey, hp: int, armor: int, gel: int) -> None:
    """Fill a zeroed journey."""
    journey.hp, journey.armor, journey.gel = hp, armor, gel
    journey.rations, journey.weather = land.rations, land.first_weather


@rule
def journey_action_mask(
    land: Land, route: Route, hero: Traveller, journey: Journey, mask: Vec[bool], first: int
) -> None:
    goo = journey.goo
    sheltered = route.stretches[journey.at].shelter != OPEN_SKY
    on_ground = (goo.mass > 0) & (goo.clings == 0)
    dries = (goo.dryness == DRIED) | (land.weathers[journey.weather].drying > 0)
    can_tin = hero.slate & dries & (journey.gel < land.tins)
    can_reach = sheltered | (not is_inside(hero, goo))  # plate comes off only under a roof
    mask[first + PRESS_ON] = True
    mask[first + DETOUR] = allows(land, DETOUR) & (route.stretches[journey.at + 1].detour > 0)
    mask[first + WAIT] = allows(land, WAIT) & sheltered
    mask[first + BURN] = allows(land, BURN) & on_ground
    mask[first + HARVEST] = allows(land, HARVEST) & on_ground & can_tin
    mask[first + SCRAPE] = allows(land, SCRAPE) & (goo.clings == 1) & can_reach
    mask[first + TURN_BACK] = allows(land, TURN_BACK) & (journey.at > 0)


@rule
def allows(land: Land, action: int) -> bool:
    return land.forbidden >> action & 1 == 0


@rule
def journey_act(
    land: Land, route: Route, hero: Traveller, journey: Journey, dice: Dice, log: Log, action: int
) -> int:
    if action == WAIT:
        spend(journey, WAITING, 1)
    elif action == BURN:
        burn(land, hero, journey)
    elif action == HARVEST:
        return harvest(land, hero, journey, dice, log)
    elif action == SCRAPE:
        return scrape(land, hero, journey, dice)
    else:
        return walk(land, route, hero, journey, dice, action)
    return NO_CHECK


@rule
def journey_chance_step(
    land: Land, route: Route, hero: Traveller, journey: Journey, dice: Dice, log: Log
) -> int:
    stretch = route.stretches[journey.at]
    if journey.stage == WATCH:
        pass_watch(land, route, hero, journey, dice, log)
    elif journey.stage == WEATHER:
        journey.weather = roll(dice, land.weathers[journey.weather].next)
        if journey.task == WALKING and stretch.damp:
            journey.stage, journey.task = LURKING, WORKING
        else:
            spend(journey, journey.task, journey.busy)
    elif journey.stage == FEEDING:
        journey.stage = WATCH
        feed(land, hero, journey, log)
        if journey.hp == 0:
            finish(journey, PERISHED)
    else:
        journey.stage = DECIDING
        return lurk(land, hero, journey.goo, dice, stretch)
    return NO_CHECK


@rule
def spend(journey: Journey, task: int, watches: int) -> None:
    journey.stage = (FEEDING if journey.goo.clings else WATCH) if watches else DECIDING
    journey.task, journey.busy = task if watches else WORKING, watches


@rule
def walk(
    land: Land, route: Route, hero: Traveller, journey: Journey, dice: Dice, action: int
) -> int:
    """Move one stretch. Lurking goo is met only by pressing straight on."""
    to = journey.at + (-1 if action == TURN_BACK else 1)
    if to == 0 or to > route.length:
        finish(journey, RETURNED if to == 0 else ARRIVED)
        return NO_CHECK
    journey.at, failed = to, NO_CHECK
    if journey.goo.mass and not journey.goo.clings:
        if outpaces(land, hero, journey, dice):
            remove(journey.goo)
        else:
            failed = CHASE
    extra = route.stretches[to].detour * (action == DETOUR)
    spend(journey, WALKING if action == PRESS_ON else WORKING, 1 + extra)
    return failed


@rule
def outpaces(land: Land, hero: Traveller, journey: Journey, dice: Dice) -> bool:
    """Goo on the ground is slow, but a hero who is slower still gets caught."""
    goo = journey.goo
    if goo.dryness == DRIED or passes(dice, land.kinds[goo.kind].speed[hero.chase]):
        return True
    cling(land, hero, goo, goo.kind, goo.mass)
    return False


@rule
def burn(land: Land, hero: Traveller, journey: Journey) -> None:
    """The fire's heat gives back HP, to a hero with something to cook on it."""
    goo = journey.goo
    if journey.rations:
        journey.hp = min(journey.hp + goo.mass * land.kinds[goo.kind].heat, hero.full_hp)
    spend(journey, WORKING, land.burning[goo.dryness])
    remove(goo)


@rule
def harvest(land: Land, hero: Traveller, journey: Journey, dice: Dice, log: Log) -> int:
    """Get the goo onto the slate, let it dry there, and tin it."""
    goo = journey.goo
    if not outpaces(land, hero, journey, dice):
        spend(journey, WORKING, 1)
        return CHASE
    filled = min(goo.mass * land.kinds[goo.kind].gel, land.tins - journey.gel)
    journey.gel += filled
    log.tins += filled
    spend(journey, WORKING, land.harvesting[goo.dryness])
    remove(goo)
    return NO_CHECK


@rule
def scrape(land: Land, hero: Traveller, journey: Journey, dice: Dice) -> int:
    freed = passes(dice, land.kinds[journey.goo.kind].grip[hero.hardship])
    if freed:
        drop(journey.goo)
    spend(journey, WORKING, 1)
    return NO_CHECK if freed else HARDSHIP


@rule
def pass_watch(
    land: Land, route: Route, hero: Traveller, journey: Journey, dice: Dice, log: Log
) -> None:
    """Goo dries, the hero eats or goes hungry, and more goo may fall."""
    stretch = route.stretches[journey.at]
    log.watches += 1
    journey.busy -= 1
    journey.stage = WEATHER
    if journey.goo.mass:
        dry(land, hero, journey, stretch)
    journey.hp -= land.hunger * (journey.rations == 0)
    journey.rations = max(journey.rations - 1, 0)
    if journey.hp > 0:
        fall(land, hero, journey, dice, log, stretch.shelter * (journey.task == WAITING))
    if journey.hp <= 0:
        finish(journey, PERISHED)


@rule
def finish(journey: Journey, ending: int) -> None:
    """Keep what the hero brings indoors, where any goo is burnt off."""
    hp, armor, gel = journey.hp, journey.armor, journey.gel
    clear(journey)
    journey.stage = ending
    if ending != PERISHED:
        journey.hp, journey.armor, journey.gel = hp, armor, gel
