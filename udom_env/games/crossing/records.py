"""The journey as a sub-game: its tables and its state. Crossing and Caves both hold them."""

from typing import Annotated

from udom_env.engine.records import F32, I16, I32, I64, Flag, Record, Vec
from udom_env.games.crossing.limits import MAX_KINDS, MAX_POOLS, MAX_STRETCHES, MAX_WEATHERS

PRESS_ON, DETOUR, WAIT, BURN, HARVEST, SCRAPE, TURN_BACK = range(7)

# Stages. The hero decides in the first, the dice move in the next four, and the rest are endings.
DECIDING, FEEDING, WATCH, WEATHER, LURKING, ARRIVED, RETURNED, PERISHED = range(8)

WORKING, WALKING, WAITING = range(3)  # how the hero spends a watch
WET, TACKY, DRIED = range(3)
NOTHING, RATIONS, LEATHER, FLESH = range(4)  # what goo eats
OPEN_SKY, EDIBLE, IMMUNE = range(3)  # shelters

# A check's number is that of its challenge in `udom_env.hero`.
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

    kind_count: I16
    weather_count: I16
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
    size_scale: F32  # what each count is divided by in the observation
    ration_scale: F32
    creep_scale: F32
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

    mass: I16  # its size, or 0 for none
    kind: I16
    dryness: I16
    clings: I16  # 1 on the hero, 0 on the ground
    creep: I16  # watches until it is inside a suit of plate


class Journey(Record):
    hp: I32
    armor: I32
    stage: I16
    at: I16
    rations: I16
    gel: I16
    weather: I16
    task: I16
    busy: I16  # watches still to pass before the next decision
    goo: Goo


class Log(Record):
    """The counters that a journey adds to. A game's tally has at least these."""

    watches: I64
    hits: I64  # direct ones
    eaten: I64  # rations, leather and flesh
    tins: I64  # filled
