"""The plain records, with what the extended rules add to each."""

from collections.abc import Iterable
from typing import Annotated

import numpy as np

from udom_env.engine.bits import Bits
from udom_env.engine.records import F64, I16, I32, I64, Array, Flag, Record, Vec
from udom_env.games.delve.limits import (
    MAX_BARRIERS,
    MAX_MONSTERS,
    MAX_ROOMS,
    MAX_SECRETS,
    MAX_SPECIAL_DOORS,
)
from udom_env.games.delve.state import ENDED, Obstacle
from udom_env.games.delve.state import Monster as PlainMonster
from udom_env.games.delve.state import Room as PlainRoom
from udom_env.games.delve.state import Rules as PlainRules
from udom_env.games.delve.state import Scene as PlainScene
from udom_env.games.delve.state import State as PlainState
from udom_env.games.delve.state import Tally as PlainTally

TRAPPED = ENDED + 1  # a stage: the party has missed a trap's check, and the dice move
NONE = -1

WIDE_WORDS = MAX_BARRIERS // 64
WideBits = Annotated[Vec[I64], WIDE_WORDS]


def wide_bits_of(members: Iterable[int]) -> Array:
    flags = np.isin(np.arange(MAX_BARRIERS), list(members))
    return np.packbits(flags, bitorder="little").view(np.int64)


class Monster(PlainMonster):
    avoidable: Flag


class Room(PlainRoom):
    """Its `doors` are the ordinary ones. `first_doorway` up to `last_doorway` are the rest."""

    gives: Bits
    dodge: I32  # the dice table of the check against its trap
    trap: I16  # its number among the traps, or NONE
    trap_harm: I16
    table: I16  # in `Rules.encounter_tables`
    first_doorway: I16  # in `Rules.doorways_by_room`
    last_doorway: I16
    gives_keys: Flag
    goal: Flag


class Doorway(Record):
    keys: Bits
    search: I32  # a dice table
    near: I16
    far: I16
    secret: I16  # its number among the secret doors, or NONE
    barrier: I16  # its number among the doors with an obstacle, or NONE
    one_way: Flag
    sealed: Flag  # no roll finds it, or none breaches it


class _Counters(Record):
    goals: I64
    searches: I64
    breaches: I64  # begun
    traps: I64  # sprung, whether or not they hurt
    sneaks: I64  # tried


# The added fields come first. Were they last, Numba would warn of a subtype of the plain record.
class Tally(PlainTally, _Counters):
    pass


class Rules(PlainRules):
    pay: Annotated[Vec[F64], Tally.dtype.itemsize // 8]
    monsters: Annotated[Vec[Monster], MAX_MONSTERS]  # type: ignore[assignment]
    rooms: Annotated[Vec[Room], MAX_ROOMS]  # type: ignore[assignment]
    obstacles: Annotated[Vec[Obstacle], MAX_ROOMS + MAX_BARRIERS]  # rooms', then doors'
    doorway_count: I32
    secret_count: I32
    barrier_count: I32
    trap_count: I32
    sneak: I32  # the action, or NONE
    first_search: I32
    first_breach: I32
    feature_count: I32
    fog: Flag
    impassable: Bits  # the rooms whose obstacle no roll passes
    encounter_tables: Annotated[Vec[I32], MAX_ROOMS + 1]  # under fog the dungeon's own is first
    doorways: Annotated[Vec[Doorway], MAX_SPECIAL_DOORS]
    doorways_by_room: Annotated[Vec[I16], 2 * MAX_SPECIAL_DOORS]
    secrets: Annotated[Vec[I16], MAX_SECRETS]  # the doorway of each
    barriers: Annotated[Vec[I16], MAX_BARRIERS]


class _SceneFields(Record):
    table: I32  # of encounters, until it is rolled on
    unseen: I16  # 1 while the party may sneak
    guarded: I16  # 1 while the room's own avoidable monster lives


class Scene(PlainScene, _SceneFields):  # in the same order as Tally
    pass


class State(PlainState):
    scene: Scene
    breaching: I64  # 1 + the number of the barrier, or 0
    found: Bits
    missed: Bits  # the secret doors searched for in vain on this trip
    breached: WideBits
    sprung: Bits
    seen: Bits  # the rooms that were ever entered; empty without fog
    # Derived, like `open`.
    keys: Bits
    searchable: Bits
    breachable: WideBits
