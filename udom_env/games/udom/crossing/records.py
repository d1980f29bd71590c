"""The journey as a sub-game: its tables and its state. Crossing and Caves both hold them."""

from typing import Annotated, Any

from udom_env.api import (
    F32,
    I16,
    I32,
    I64,
    Flag,
    OneHot,
    Record,
    Scalar,
    Vec,
    bounded,
    one_of,
    shown,
)
from udom_env.games.udom.crossing.surface import MAX_KINDS, MAX_POOLS, MAX_STRETCHES, MAX_WEATHERS

PRESS_ON, DETOUR, WAIT, BURN, HARVEST, SCRAPE, TURN_BACK = range(7)

# Stages. The hero decides in the first, the dice move in the next four, and the rest are endings.
DECIDING, FEEDING, WATCH, WEATHER, LURKING, ARRIVED, RETURNED, PERISHED = range(8)

WORKING, WALKING, WAITING = range(3)  # how the hero spends a watch
WET, TACKY, DRIED = range(3)
NOTHING, RATIONS, LEATHER, FLESH = range(4)  # what goo eats
OPEN_SKY, EDIBLE, IMMUNE = range(3)  # shelters

# A check's number is that of its challenge in `udom_env.games.udom.hero`.
NO_CHECK = -1
SOCIAL, COMBAT, STEALTH, CHASE, HARDSHIP = range(5)

# A gob or a lurker is rolled in one go, as (size * KIND_SPAN + kind) * 2 + whether it hits.
KIND_SPAN = 16

ByDryness = Annotated[Vec[I16], 3]
ByPool = Annotated[Vec[I32], MAX_POOLS]  # a check's dice table for each pool of a hero's


class Kind(Record):
    diet: Annotated[Vec[I16], 3]  # in order of taste
    growth: I16
    heat: I16
    gel: I16
    blows: Annotated[Vec[I32], 8]  # a dice table for the harm of a direct hit, by size
    hiding: ByPool
    speed: ByPool
    grip: ByPool


class Weather(Record):
    gobs: I32  # dice tables
    next: I32
    drying: I32


class Land(Record):
    """The surface: what holds on every route."""

    first_weather: I16
    max_size: I16
    creep: I16
    rations: I16
    hunger: I16
    tins: I16
    boxed: Flag  # the rations, in something that goo cannot eat
    forbidden: I16  # a bit for each action
    burning: ByDryness  # watches
    harvesting: ByDryness
    weathers: Annotated[Vec[Weather], MAX_WEATHERS]
    kinds: Annotated[Vec[Kind], MAX_KINDS]


class Stretch(Record):
    lurkers: I32  # a dice table
    danger: F32  # the chance of one
    damp: Flag
    shelter: I16
    detour: I16  # more watches, or 0 where there is none


class Route(Record):
    """Stretch 0 is the mouth of the cave where it starts, and `length + 1` that of the next."""

    length: I32
    stretches: Annotated[Vec[Stretch], MAX_STRETCHES + 2]


class Traveller(Record):
    """What a journey needs to know of the hero."""

    full_hp: I16
    stealth: I16  # the numbers of the pools
    chase: I16
    hardship: I16
    plate: Flag
    leather: Flag
    slate: Flag


class Goo(Record):
    """The one mass of goo that the hero has to deal with."""

    mass: I16 = bounded("goo.max_size")  # its size, or 0 for none
    kind: I16 = one_of("goo.kinds")
    dryness: I16 = bounded(DRIED)
    clings: I16 = bounded(1)  # to the hero, or else it is on the ground
    creep: I16 = bounded("goo.creep")  # watches until it is inside a suit of plate


def _longest_task(spec: Any) -> int:
    work = [watches for _, watches in (*spec.journey.burn, *spec.journey.harvest)]
    return max(
        [1, *work, *(1 + spec.detour_of(it) for way in spec.journeys for it in way.values())]
    )


class Journey(Record):
    """Its spec is a `SurfaceSpec` that also has `most_hp`, `most_armor` and `journeys`."""

    hp: I32 = bounded("most_hp")
    armor: I32 = bounded("most_armor")
    stage: I16 = bounded(PERISHED)
    at: I16 = bounded(lambda spec: max(map(len, spec.journeys), default=0))
    rations: I16 = bounded("journey.rations")
    gel: I16 = bounded("journey.tins")
    weather: I16 = one_of("weather")
    task: I16 = bounded(WAITING)
    busy: I16 = bounded(_longest_task)  # watches still to pass before the next decision
    goo: Goo


# Of a journey that is going on. Their values are functions of (route, journey).
JOURNEY_FEATURES = (
    shown(Journey, "rations"),
    Scalar("lurkers ahead", lambda route, journey: route.stretches[journey.at + 1].danger),
    Scalar(
        "goo on the ground", lambda route, it: it.goo.mass * (1 - it.goo.clings), "goo.max_size"
    ),
    Scalar("goo clinging", lambda route, it: it.goo.mass * it.goo.clings, "goo.max_size"),
    shown(Journey, "goo.dryness"),
    shown(Journey, "goo.creep"),
    shown(Journey, "weather"),
    OneHot("goo: {}", "goo.kinds", "goo.kind", lambda route, journey: journey.goo.mass > 0),
)


class Log(Record):
    """The counters that a journey adds to. A game has at least these."""

    watches: I64
    hits: I64  # direct ones
    eaten: I64  # rations, leather and flesh
    tins: I64  # filled
