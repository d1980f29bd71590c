"""The extended records, with what mutants add to each."""

from typing import Annotated

from udom_env.engine.bits import Bits
from udom_env.engine.records import F64, I8, I16, I32, I64, Flag, Record, Vec
from udom_env.games.delve.extended.state import Rules as ExtendedRules
from udom_env.games.delve.extended.state import Scene as ExtendedScene
from udom_env.games.delve.extended.state import State as ExtendedState
from udom_env.games.delve.extended.state import Tally as ExtendedTally
from udom_env.games.delve.limits import (
    MAX_BARRIERS,
    MAX_MEMBERS,
    MAX_MODIFIERS,
    MAX_MONSTERS,
    MAX_ROOMS,
    MAX_SCORE,
    MAX_SECRETS,
    MAX_SHIFT,
    MAX_TRAITS,
    MAX_TRICKS,
)

SCORE_ZERO = MAX_SCORE + 2 * MAX_SHIFT  # added to every score, as a state holds nothing negative
SCORES = 2 * SCORE_ZERO + 1

ByApproach = Annotated[Vec[I8], 3]
ByTrick = Annotated[Vec[I8], MAX_TRICKS]


class Member(Record):
    """All zero once dead."""

    alive: I8
    mutation: I8  # 1 + the number of the trick, or 0
    negative: I8  # the number of a trait, or 0
    positive: I8
    scores: Annotated[Vec[I8], 4]  # by approach, before traits; the fourth fills the word


class Party(Record):
    members: Annotated[Vec[Member], MAX_MEMBERS]
    uses: ByTrick  # left: of a mutation on this trip, and of an item for good


class Trick(Record):
    wound: I16
    weaken: I16
    blunt: I16
    tunnel: I16
    restore: I16
    cost: I16
    most_uses: I16
    slip: Flag
    bypass: Flag
    reveal: Flag


class Trait(Record):
    clashes: I64  # a bit for each trait
    shifts: ByApproach


class Check(Record):
    table: I32
    rank: I32  # higher for a likelier check, and 0 for one that cannot pass


class Opponent(Record):
    modifiers: ByApproach  # each as its place among the dungeon's different ones


class MonsterEffects(Record):
    regenerate: I32  # a dice table
    drain: I16
    regenerates: Flag


class RoomEffects(Record):
    neighbours: Bits  # by doors of any kind
    charges: ByTrick  # found in it
    drain: I16
    restore: I16
    refresh: Flag
    has_items: Flag


class _Counters(Record):
    mutations: I64  # used
    charges: I64  # spent
    finds: I64  # rooms whose items were taken


class Tally(ExtendedTally, _Counters):  # the added fields come first, as in the layer below
    pass


class Rules(ExtendedRules):
    pay: Annotated[Vec[F64], Tally.dtype.itemsize // 8]
    party: Party  # at the start
    first_use: I32  # the action
    trick_count: I32
    mutation_count: I32
    clash_cost: I32
    can_slip: Flag
    longest_tunnel: I32
    bluntest: I32
    random_victim: Flag
    lots: Annotated[Vec[I32], MAX_MEMBERS + 1]  # a dice table that picks one of so many
    all_rooms: Bits
    tricks: Annotated[Vec[Trick], MAX_TRICKS]
    traits: Annotated[Vec[Trait], 1 + 2 * MAX_TRAITS]
    checks: Annotated[Vec[Check], MAX_MODIFIERS * 3 * SCORES]  # by modifier, approach and score
    against_monster: Annotated[Vec[Opponent], MAX_MONSTERS]
    against_obstacle: Annotated[Vec[Opponent], MAX_ROOMS + MAX_BARRIERS]
    against_trap: Annotated[Vec[Opponent], MAX_ROOMS]  # by room
    against_secret: Annotated[Vec[Opponent], MAX_SECRETS]
    monster_effects: Annotated[Vec[MonsterEffects], MAX_MONSTERS]
    room_effects: Annotated[Vec[RoomEffects], MAX_ROOMS]


class _SceneFields(Record):
    party: Party  # here because a fight reads and changes it
    blunted: I16  # dice off the monster's next blow
    drained: I16  # full Morale lost here, which is taken off when the scene is over
    unpaid: I32  # of what clashes cost, since full Morale stops at 1; only a campaign leaves any


class Scene(ExtendedScene, _SceneFields):
    pass


class State(ExtendedState):
    scene: Scene
    tunnel: I64  # how far it reaches, while the party chooses where it comes out
