"""Caves' records: the rules as tables, the state of a campaign, and its counters."""

from collections.abc import Callable
from typing import Annotated

from udom_env.api import (
    F32,
    I8,
    I16,
    I32,
    I64,
    Flag,
    GameParams,
    Record,
    Vec,
    bounded,
    derived,
    nested,
    one_of,
    set_of,
    setting,
)
from udom_env.games.udom.caves.schema import CavesSpec
from udom_env.games.udom.caves.world import (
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
from udom_env.games.udom.crossing.records import ByPool, Journey, Land, Log, Route
from udom_env.games.udom.crossing.surface import MAX_POOLS
from udom_env.games.udom.duel.fight.records import Bout, Combat, Fight
from udom_env.games.udom.hero.limits import MAX_ABILITIES

# Phases. In PASSING the dice move: the hero has got through a room and is about to loot it.
CHOOSING, EXPLORING, FACING, FIGHTING, TRAVELLING, PASSING, ENDED = range(7)

# The ways through a room, which are the first actions. A check's is also the number of its skill.
TALK, SNEAK, RUN_PAST, ENDURE, FIGHT = range(5)
CHECKS = ("talk", "sneak", "run past", "endure")

WEAPON, ARMOR, TOOL = range(3)  # kinds of ware
NO_SKILL = NO_FOE = NO_HARM = -1
FAR = 10_000  # stretches between caves that no routes join

# A set of rooms, caves, tools or abilities is one number, with a bit for each.
ByCave = Annotated[Vec[I16], MAX_CAVES]
BySkill = Annotated[Vec[I8], MAX_SKILLS]
ByOutfit = Annotated[
    Vec[Annotated[Vec[Annotated[Vec[I16], RANKS]], TOOL_SETS]], MAX_GEAR
]  # by armor or weapon, by tools, and by rank


def _by_skill(limit: str) -> Callable[[CavesSpec], list[int]]:
    return lambda spec: [getattr(spec.learning, limit)] * len(spec.stock.skills)


class Sheet(Record):
    """The hero. During a fight or a journey that record holds the HP and armor, and any gel."""

    ranks: BySkill = bounded(_by_skill("max_rank"))
    points: BySkill = bounded(_by_skill("max_points"))  # not yet spent
    abilities: I64 = set_of("stock.abilities")
    hp: I16 = bounded("most_hp")
    armor: I16 = bounded("most_armor")
    gel: I16 = bounded("journey.tins")
    tools: I16 = bounded(lambda spec: sum(1 << bit for bit in spec.stock.tool_bits.values()))
    pools: Annotated[Vec[I16], 5] = derived()  # of each plain skill and of the kit, by number
    build: I16 = one_of("stock.builds")
    weapon: I16 = one_of("stock.weapons")
    suit: I16 = one_of("stock.armors")  # that is worn


class State(Record):
    hero: Sheet
    fight: Fight = nested("sizes")
    journey: Journey
    explored: I64 = set_of("atlas.rooms")
    looted: I64 = set_of("atlas.rooms")
    open: I64 = derived()  # the rooms that can be entered
    carried: I32 = bounded("atlas.treasure", scale=lambda spec: max(spec.atlas.treasure // 4, 1))
    purse: I32 = bounded("most_purse", scale=lambda spec: 2 * spec.stock.highest_price)
    clock: I16 = bounded("watches", label="watches left")
    tunnels: I16 = derived()  # the other caves to which explored rooms lead
    phase: I8 = bounded(ENDED)
    cave: I8 = one_of("atlas.caves")  # whose mouth the hero came in by, or set out from
    bound: I8 = one_of("atlas.caves", label="bound for")  # at the end of the journey
    room: I8 = one_of("atlas.rooms", label="in")  # that is being faced, fought in or passed


class Counters(Log):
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


class Counts(Record):
    abilities: I16
    skills: I16
    wares: I16
    caves: I16
    rooms: I16
    heroes: I16
    foes: I16


class Times(Record):
    room: I16
    retry: I16
    tunnel: I16
    rest: I16


def _allows(tactic: str) -> Callable[[CavesSpec], bool]:
    return lambda spec: tactic not in spec.forbid


class Params(GameParams):
    watches: I32 = setting("watches")
    purse: I32 = setting(lambda spec: min(spec.home.purse, spec.most_purse))
    most_purse: I32 = setting("most_purse")
    gel_price: I32 = setting("home.gel_price")
    home: I16 = setting("atlas.home")
    max_points: I16 = setting("learning.max_points")
    max_ranks: BySkill = setting(lambda spec: [spec.learning.max_rank] * MAX_SKILLS)
    reset_rooms: Flag = setting("exit.reset_rooms")
    safe_checks_teach: Flag = setting("learning.safe_checks")
    slate: Flag = setting("slate")
    first_strike: Flag = setting("first_strike")
    may_train: Flag = setting(_allows("train"))
    may_learn: Flag = setting(_allows("learn"))
    may_buy: Flag = setting(_allows("buy"))
    may_practice: Flag = setting(_allows("practice"))
    organic_tools: I16
    short_of_an_ability: BySkill  # the most points that buy none
    hoards: I64  # the rooms that have treasure
    entrances: I64  # of all caves
    time: Times
    count: Counts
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
