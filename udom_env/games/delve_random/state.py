"""Delve's records cut down to a small dungeon, and the hidden key beside them.

Delve's rules are given `State.known`: a dungeon of only what the party has seen, with its rooms
numbered in order of discovery. A room is copied there from the key when it is first entered.
"""

from typing import Annotated

import numpy as np

from udom_env.dungeon.generating import BESTIARY
from udom_env.dungeon.stocking import HAZARDS
from udom_env.engine.bits import Word
from udom_env.engine.records import F32, F64, I8, I16, I32, I64, Flag, Record, Vec, without_gaps
from udom_env.games.delve.extended import state as delve
from udom_env.games.delve.extended.state import Doorway, Tally
from udom_env.games.delve.state import Obstacle as PlainObstacle
from udom_env.games.delve_random.schema import MAX_RISE, MAX_ROOMS

CARDS = 64  # in each pile of `Rules.deck`
_MOST_DICE = MAX_RISE + max(monster.power for monster in BESTIARY)

Checks = Annotated[Vec[I16], 3]


# A batch of games has to fit in the processor's cache, so each field is as narrow as it can be.
class Monster(delve.Monster):
    power: I8
    max_power: I8
    toughness: I8
    best_approach: I8
    pouches: I8
    checks: Checks


class Obstacle(PlainObstacle):
    harm: I8
    best_approach: I8
    checks: Checks


class Room(delve.Room):
    doors: Word
    treasure: I16
    monster: I8
    gives: Annotated[Vec[I8], 1]
    dodge: I16
    trap: I8
    trap_harm: I8
    table: I8
    first_doorway: I8
    last_doorway: I8


class Dungeon(delve.Rules):
    """Levels have no special doors. The arrays for them are only there to compile."""

    pay: Annotated[Vec[F64], 1]
    entrances: Word
    keyed: Word
    impassable: Word
    milton: Annotated[Vec[I16], _MOST_DICE + 1]
    monsters: Annotated[Vec[Monster], len(BESTIARY)]  # type: ignore[assignment]
    rooms: Annotated[Vec[Room], MAX_ROOMS]  # type: ignore[assignment]
    obstacles: Annotated[Vec[Obstacle], MAX_ROOMS]  # type: ignore[assignment]
    encounter_tables: Annotated[Vec[I32], 1]
    doorways: Annotated[Vec[Doorway], 1]
    doorways_by_room: Annotated[Vec[I16], 1]
    secrets: Annotated[Vec[I16], 1]
    barriers: Annotated[Vec[I16], 1]


# Small fields first, so that what every step reads lies close together.
_FIELDS = [(name, Dungeon.dtype[name]) for name in Dungeon.dtype.names or ()]
Dungeon.dtype = without_gaps(np.dtype(sorted(_FIELDS, key=lambda it: it[1].itemsize), align=True))


class Entry(Record):
    """One room of a level's key. Its monster and hazards count from 1, and 0 is none."""

    doors: I32  # a bit for each entry
    treasure: I16
    monster: I16
    trap: I8
    obstacle: I8
    feat: I16


class Level(Record):
    number: I64
    key: Annotated[Vec[Entry], MAX_ROOMS]


class Way(Record):
    """An open room, and what the party knows of it and of the rooms that only it leads to."""

    room: I8
    distance: I8  # in doors from it to the nearest room that is unseen or has a prize; or DEAD_END
    unseen_beyond: I16
    treasure_beyond: I16
    threat_beyond: I16


class State(delve.State):
    explored: Word
    cleared: Word
    open: Word
    found: Word
    missed: Word
    breached: Word
    sprung: Word
    seen: Word
    keys: Word
    searchable: Word
    breachable: Word
    # Derived.
    way_count: I32
    unseen_count: I16  # of the rooms that are known
    treasure_left: I16  # in seen rooms
    depths: Annotated[Vec[I16], MAX_ROOMS]  # in doors from the entrance, by the shortest known way
    ways: Annotated[Vec[Way], MAX_ROOMS]  # while the party is choosing
    known: Dungeon
    # Hidden.
    entries: Annotated[Vec[I16], MAX_ROOMS]  # each known room's place in the key
    level: Level  # last, where the engine deals it


class Odds(Record):
    chances: Annotated[Vec[F32], 3]  # of passing, by each approach


class Hazard(Record):
    obstacle: Obstacle
    odds: Odds
    dodge: I32  # as a trap: the dice table of its check
    impassable: Flag


class Rules(Record):
    max_steps: I32
    room_count: I32
    branching: I32  # in percent
    lair: I32  # its monster, as in an Entry
    pay: Annotated[Vec[F64], Tally.dtype.itemsize // 8]
    blank: Dungeon  # before anything is seen
    maneuvers: Annotated[Vec[Odds], len(BESTIARY)]
    hazards: Annotated[Vec[Hazard], len(HAZARDS)]
    # For guesses: the rooms of other levels, with a pile for the nearest, the next, and so on.
    deck: Annotated[Vec[Entry], MAX_ROOMS * CARDS]
