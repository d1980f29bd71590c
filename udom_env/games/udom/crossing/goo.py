"""What goo does: it falls, lurks, clings, eats, grows, creeps and dries."""

from udom_env.api import Dice, passes, roll, rule
from udom_env.games.udom.crossing.records import (
    DRIED,
    EDIBLE,
    FLESH,
    IMMUNE,
    KIND_SPAN,
    LEATHER,
    NO_CHECK,
    RATIONS,
    STEALTH,
    WET,
    Goo,
    Journey,
    Land,
    Log,
    Stretch,
    Traveller,
)


@rule
def fall(land: Land, hero: Traveller, journey: Journey, dice: Dice, log: Log, roof: int) -> None:
    """A gob may fall. Plate or a roof stops the blow; only an immune roof stops the splatter."""
    gob = roll(dice, land.weathers[journey.weather].gobs)
    if gob == 0:
        return
    size, kind, on_target = gob // 2 // KIND_SPAN, gob // 2 % KIND_SPAN, gob % 2 == 1
    if not on_target or roof == IMMUNE:
        settle(journey.goo, kind, size)
        return
    log.hits += 1
    cling(land, hero, journey.goo, kind, size)
    if not hero.plate and roof != EDIBLE:
        harm = roll(dice, land.kinds[kind].blows[size])
        absorbed = min(harm, journey.armor)
        journey.armor -= absorbed
        journey.hp -= harm - absorbed


@rule
def lurk(land: Land, hero: Traveller, goo: Goo, dice: Dice, stretch: Stretch) -> int:
    """Goo may lie in wait. Seen in time it is in the way; unseen, it is on the hero."""
    lurker = roll(dice, stretch.lurkers)
    if lurker == 0:
        return NO_CHECK
    size, kind = lurker // 2 // KIND_SPAN, lurker // 2 % KIND_SPAN
    if passes(dice, land.kinds[kind].hiding[hero.stealth]):
        settle(goo, kind, size)
        return NO_CHECK
    cling(land, hero, goo, kind, size)
    return STEALTH


@rule
def settle(goo: Goo, kind: int, size: int) -> None:
    """Goo on the ground, which a hero who has some to deal with already gives a wide berth."""
    if goo.mass == 0:
        goo.kind, goo.mass = kind, size


@rule
def cling(land: Land, hero: Traveller, goo: Goo, kind: int, size: int) -> None:
    """Goo gets on the hero, and joins any that is there."""
    if goo.clings:
        goo.mass = min(goo.mass + size, land.max_size)
    else:
        goo.kind, goo.mass, goo.clings = kind, size, 1
        goo.creep = land.creep * hero.plate
    goo.dryness = WET


@rule
def is_inside(hero: Traveller, goo: Goo) -> bool:
    return hero.plate & (goo.clings == 1) & (goo.creep == 0)


@rule
def feed(land: Land, hero: Traveller, journey: Journey, log: Log) -> None:
    """Clinging goo eats its own size of the first thing in its diet that it can reach."""
    goo = journey.goo
    kind, eaten = land.kinds[goo.kind], 0
    for taste in range(len(kind.diet)):
        food = kind.diet[taste]
        if food == RATIONS and not land.boxed:
            eaten = min(goo.mass, journey.rations)
            journey.rations -= eaten
        elif food == LEATHER and hero.leather:
            eaten = min(goo.mass, journey.armor)
            journey.armor -= eaten
        elif food == FLESH and goo.creep == 0:
            eaten = min(goo.mass, journey.hp)
            journey.hp -= eaten
        if eaten:
            log.eaten += eaten
            goo.mass = min(goo.mass + kind.growth, land.max_size)
            return


@rule
def dry(land: Land, hero: Traveller, journey: Journey, stretch: Stretch) -> None:
    """The weather dries goo, but not on damp ground or inside plate. Dead goo drops off."""
    goo = journey.goo
    if not (is_inside(hero, goo) if goo.clings else stretch.damp):
        goo.dryness = min(goo.dryness + land.weathers[journey.weather].drying, DRIED)
    goo.creep = max(goo.creep - 1, 0)
    if goo.dryness == DRIED:
        drop(goo)


@rule
def drop(goo: Goo) -> None:
    goo.clings = goo.creep = 0


@rule
def remove(goo: Goo) -> None:
    goo.mass = goo.kind = goo.dryness = goo.clings = goo.creep = 0
