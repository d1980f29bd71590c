"""Delve's records cut down to a small dungeon, and the hidden key beside them.

Delve's rules are given `State.known`: a dungeon of only what the party has seen, with its rooms
numbered in order of discovery. A room is copied there from the key when it is first entered.
"""

from typing import Annotated

from udom_env.api import (
    F32,
    I8,
    I16,
    I32,
    I64,
    CompileFlag,
    Flag,
    GameParams,
    Record,
    Vec,
    bounded,
    derived,
    only,
    setting,
)
from udom_env.games.meltingmoor.delve import state as delve
from udom_env.games.meltingmoor.delve.house import records as code
from udom_env.games.meltingmoor.generated.schema import (
    MAX_OPERATIONS,
    MAX_RISE,
    MAX_ROOMS,
    MAX_STATEMENTS,
    RandomDelveSpec,
)
from udom_env.games.meltingmoor.maps.generating import BESTIARY
from udom_env.games.meltingmoor.maps.stocking import HAZARDS

CARDS = 64  # in each pile of `Params.deck`
_MOST_DICE = MAX_RISE + max(monster.power for monster in BESTIARY)


def flags_for(spec: RandomDelveSpec) -> frozenset[CompileFlag]:
    """Levels have no special doors."""
    return frozenset([delve.EXTENDED, *((delve.HOUSE, delve.BLUNTING) if spec.house_rules else ())])


Checks = Annotated[Vec[I16], 3]
_LEFT_OUT = only(CompileFlag("never on"))  # for what only the solver reads


# A batch of games has to fit in the processor's cache, so each field is as narrow as it can be.
class Monster(delve.Monster):
    checks: Checks
    power: I8
    max_power: I8
    toughness: I8
    pouches: I8


class Obstacle(delve.Obstacle):
    checks: Checks


class Room(delve.Room):
    doors: Annotated[Vec[I32], 1]
    links: delve.Bits = _LEFT_OUT
    treasure: I16
    monster: I8
    trap: I8
    table: I8


class Program(code.Program):
    statements: Annotated[Vec[code.Statement], MAX_STATEMENTS]
    operations: Annotated[Vec[code.Operation], MAX_OPERATIONS]


class Dungeon(delve.Params):
    forgetting: delve.Forgetting = _LEFT_OUT
    house: Program = only(delve.HOUSE)
    lineups: Annotated[Vec[delve.Waiting], 1] = only(delve.HOUSE)
    milton: Annotated[Vec[I16], _MOST_DICE + 1]
    monsters: Annotated[Vec[Monster], len(BESTIARY)]
    rooms: Annotated[Vec[Room], MAX_ROOMS]
    obstacles: Annotated[Vec[Obstacle], MAX_ROOMS]
    traps: Annotated[Vec[Obstacle], MAX_ROOMS]
    encounter_tables: Annotated[Vec[I32], 1]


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
    way_count: I32 = derived()
    unseen_count: I16 = derived()  # of the rooms that are known
    treasure_left: I16 = derived()  # in seen rooms
    # In doors from the entrance, by the shortest known way.
    depths: Annotated[Vec[I16], MAX_ROOMS] = derived()
    ways: Annotated[Vec[Way], MAX_ROOMS] = derived()  # while the party is choosing
    entries: Annotated[Vec[I16], MAX_ROOMS] = bounded(MAX_ROOMS)  # of the known rooms, in the key
    level: Level = derived()  # from its number; the engine deals it
    known: Dungeon = derived()


class Odds(Record):
    chances: Annotated[Vec[F32], 3]  # of passing, by each approach


class Hazard(Record):
    obstacle: Obstacle
    odds: Odds
    impassable: Flag


class Params(GameParams):
    room_count: I32 = setting("dungeon.rooms")
    branching: I32 = setting(lambda spec: round(100 * spec.dungeon.branching))  # in percent
    lair: I32  # its monster, as in an Entry
    blank: Dungeon  # before anything is seen
    maneuvers: Annotated[Vec[Odds], len(BESTIARY)]
    hazards: Annotated[Vec[Hazard], len(HAZARDS)]
    # For guesses: the rooms of other levels, with a pile for the nearest, the next, and so on.
    deck: Annotated[Vec[Entry], MAX_ROOMS * CARDS]
