"""Caves' records: the rules as tables, the state of a campaign, and its counters."""

from typing import Annotated

from udom_env.engine.records import F32, F64, I8, I16, I32, I64, Flag, Record, Vec
from udom_env.games.caves.limits import (
    MAX_CAVES,
    MAX_FOES,
    MAX_GEAR,
    MAX_HEROES,
    MAX_KITS,
    MAX_ROOMS,
    MAX_ROUTES,
    MAX_SKILLS,
    MAX_TOOLS,
    MAX_WARES,
    RANKS,
    TOOL_SETS,
)
from udom_env.games.crossing.limits import MAX_POOLS
from udom_env.games.crossing.records import ByPool, Journey, Land, Log, Route
from udom_env.games.duel.fight.records import Bout, Combat, Fight
from udom_env.hero.limits import MAX_ABILITIES

# Phases. In PASSING the dice move: the hero has got through a room and is about to loot it.
CHOOSING, EXPLORING, FACING, FIGHTING, TRAVELLING, PASSING, ENDED = range(7)

# The fixed actions. Each of the first four is a check, and is also the number of its skill.
TALK, SNEAK, RUN_PAST, ENDURE, FIGHT, WITHDRAW, REST, SELL_GEL, FIRST_STEP = range(9)
FIRST_BLOW = FIRST_STEP + 7  # a journey's actions come first, then a fight's
FIRST_USE = FIRST_BLOW + 4  # of an ability

WEAPON, ARMOR, TOOL = range(3)  # kinds of ware
NO_SKILL = NO_FOE = NO_HARM = -1
FAR = 10_000  # stretches between caves that no routes join

# A set of rooms, caves, tools or abilities is one number, with a bit for each.
ByCave = Annotated[Vec[I16], MAX_CAVES]
BySkill = Annotated[Vec[I8], MAX_SKILLS]
ByOutfit = Annotated[
    Vec[Annotated[Vec[Annotated[Vec[I16], RANKS]], TOOL_SETS]], MAX_GEAR
]  # by armor or weapon, by tools, and by rank


class Sheet(Record):
    """The hero. During a fight or a journey that record holds the HP and armor, and any gel."""

    ranks: BySkill
    points: BySkill  # not yet spent
    abilities: I64
    hp: I16
    armor: I16
    gel: I16
    tools: I16
    pools: Annotated[Vec[I16], 5]  # derived: the number of each plain skill's pool, and the kit's
    build: I16
    weapon: I16
    suit: I16  # the armor that is worn


class State(Record):
    hero: Sheet  # first, or Numba takes this for a kind of Duel's state or Crossing's, and warns
    fight: Fight
    journey: Journey
    explored: I64
    looted: I64
    open: I64  # derived: the rooms that can be entered
    carried: I32
    purse: I32
    clock: I16  # watches left
    tunnels: I16  # derived: the other caves to which explored rooms lead
    phase: I8
    cave: I8  # whose mouth the hero came in by, or set out from
    bound: I8  # the cave at the end of the journey
    room: I8  # that is being faced, fought in or passed


class Tally(Log):
    treasure: I64  # brought home, with what gel sold for
    sold: I64  # tins
    spent: I64
    lost: I64  # carried at the end
    deaths: I64
    rooms: I64  # got through
    checks: I64  # made in rooms
    fights: I64
    journeys: I64
    skill_points: I64
    legal_actions: I64
    illegal_actions: I64


class Check(Record):
    """A way through a room, for each pool of a hero's."""

    dice: ByPool
    chance: Annotated[Vec[F32], MAX_POOLS]


class Room(Record):
    doors: I64
    treasure: I32
    harm: I32  # a dice table
    foe: I8
    ways: I8  # a bit for each, with FIGHT
    guarded: Flag  # by a foe or a check, even if every way is forbidden
    safe: Flag


class Cave(Record):
    entrances: I64
    overland: I16  # the caves that a route leads to
    route_to: ByCave
    stretches_to: ByCave  # by the shortest chain of routes,
    next_to: ByCave  # and the first cave on it
    within: I64  # the rooms that can be got to from its mouth, underground
    paths: Annotated[Vec[I64], MAX_ROOMS]  # the rooms on a shortest way to each of those


class Hero(Record):
    start: Sheet
    pools: Annotated[Vec[ByOutfit], 5]


class Weapon(Record):
    skill: I8
    first_ability: I8
    abilities: I8  # how many its style has


class Suit(Record):
    hp: I16
    plate: Flag
    leather: Flag


class Ability(Record):
    cost: I32
    skill: I16
    rank: I16


class Ware(Record):
    price: I32
    kind: I16
    number: I16  # of the weapon or the armor, or the tool's bit


class Foe(Record):
    parley: ByPool  # dice tables of margins
    run: ByPool


class Firsts(Record):
    """Where each run of actions starts."""

    learn: I16
    train: I16
    buy: I16
    go: I16
    enter: I16
    play: I16


class Counts(Record):
    abilities: I16
    skills: I16
    wares: I16
    caves: I16
    rooms: I16
    heroes: I16
    foes: I16
    tools: I16


class Columns(Record):
    """Where each part of the observation starts."""

    journey: I16
    cave: I16
    bound: I16
    build: I16
    weapon: I16
    suit: I16
    tools: I16
    ranks: I16
    points: I16
    abilities: I16
    room: I16
    explored: I16
    looted: I16
    fight: I16


class Scales(Record):
    """What each count is divided by in the observation."""

    clock: F32
    carried: F32
    purse: F32
    gel: F32


class Times(Record):
    room: I16
    retry: I16
    tunnel: I16
    rest: I16


class Rules(Record):
    max_steps: I32
    watches: I32
    purse: I32
    most_purse: I32
    gel_price: I32
    home: I16
    max_points: I16
    organic_tools: I16
    max_ranks: BySkill
    short_of_an_ability: BySkill  # the most points that buy none
    reset_rooms: Flag
    safe_checks_teach: Flag
    slate: Flag
    first_strike: Flag
    may_train: Flag
    may_learn: Flag
    may_buy: Flag
    may_practice: Flag
    hoards: I64  # the rooms that have treasure
    entrances: I64  # of all caves
    time: Times
    first: Firsts
    count: Counts
    column: Columns
    scale: Scales
    pay: Annotated[Vec[F64], Tally.dtype.itemsize // 8]
    tools_in_order: Annotated[Vec[I16], 2**MAX_TOOLS]  # each set, with no gaps between its bits
    weapons: Annotated[Vec[Weapon], MAX_GEAR]
    suits: Annotated[Vec[Suit], MAX_GEAR]
    abilities: Annotated[Vec[Ability], MAX_GEAR * MAX_ABILITIES]
    wares: Annotated[Vec[Ware], MAX_WARES]
    rooms: Annotated[Vec[Room], MAX_ROOMS]
    caves: Annotated[Vec[Cave], MAX_CAVES]
    routes: Annotated[Vec[Route], 2 * MAX_ROUTES]
    heroes: Annotated[Vec[Hero], MAX_HEROES]
    combat: Combat
    land: Land
    foes: Annotated[Vec[Foe], MAX_FOES]
    checks: Annotated[Vec[Annotated[Vec[Check], 4]], MAX_ROOMS]
    # A kit is a weapon with an attack pool and a Defense. Its bouts lie together, by foe.
    bouts: Annotated[Vec[Bout], MAX_KITS * MAX_FOES]
