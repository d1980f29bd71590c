"""Delve's records: the rules as tables, the state of a game, and its counters."""

from typing import Annotated

from udom_env.engine.bits import Bits
from udom_env.engine.records import F32, F64, I16, I32, I64, Flag, Record, Vec
from udom_env.games.delve.limits import MAX_MONSTERS, MAX_POWER, MAX_ROOMS

# Actions. FOCUS and FLOW follow FORCE, and room i is entered with ENTER + i.
RETREAT, RETIRE, ATTACK, FORCE, FOCUS, FLOW, STAND, ENTER = range(8)

# Stages. The party decides in the first four; the rest pass within a step, but for the last.
CHOOSING, FIGHTING, FACING, AT_OBSTACLE = range(4)
ENTERING, STRIKING, HARMING = range(4, 7)
PASSED, FLED, ROUTED = range(7, 10)
ENDED = 10
PHASES = ("choosing", "fighting", "facing", "at obstacle")

NOBODY = -1  # what the encounter table gives when no monster comes

Checks = Annotated[Vec[I32], 3]  # a dice table for each approach


class Monster(Record):
    power: I16
    max_power: I16
    toughness: I16
    best_approach: I16
    pouches: I32
    checks: Checks


class Room(Record):
    doors: Bits
    treasure: I32
    monster: I16  # or NOBODY
    has_obstacle: Flag
    feat: Flag


class Obstacle(Record):
    harm: I16
    best_approach: I16
    checks: Checks


class Tally(Record):
    pouches: I64  # gained, less those dropped
    deaths: I64
    kills: I64
    retreats: I64  # of either kind
    flights: I64  # retreats from a monster or an obstacle
    maneuvers: I64
    rooms: I64  # settled, again on each trip
    cleared: I64
    new_trips: I64  # begun after the first
    dropped: I64  # pouches lost in routs
    legal_actions: I64
    illegal_actions: I64


class Scales(Record):
    """What each count is divided by in the observation."""

    morale: F32
    trips: F32
    party: F32
    power: F32
    toughness: F32
    gold: F32


class Rules(Record):
    max_steps: I32
    room_count: I32
    monster_count: I32
    party_size: I32
    morale: I32
    morale_cap: I32
    feat_gain: I32
    death_loss: I32
    trips: I32  # 0 is unlimited
    weaken: I32
    backfire: I32
    min_power: I32
    encounters: I32  # a dice table that gives a monster or NOBODY
    reset_rooms: Flag
    restock: Flag
    ends_when_cleared: Flag
    to_corridor: Flag
    before_strike: Flag
    drop_gold: Flag
    can_maneuver: Flag
    can_flee: Flag
    can_leave: Flag
    pay: Annotated[Vec[F64], Tally.dtype.itemsize // 8]
    scale: Scales
    entrances: Bits
    keyed: Bits
    milton: Annotated[Vec[I32], MAX_POWER + 1]  # a dice table for each number of dice
    monsters: Annotated[Vec[Monster], MAX_MONSTERS]
    rooms: Annotated[Vec[Room], MAX_ROOMS]
    obstacles: Annotated[Vec[Obstacle], MAX_ROOMS]


class Scene(Record):
    """What happens inside one room, a fight and an obstacle, sees only this."""

    stage: I16
    morale: I16
    monster: I16
    power: I16
    toughness: I16
    obstacle: I16  # 1 + the number of the obstacle that is still ahead, or 0
    spoils: I32  # pouches won here, kept only where a rout would drop them


class State(Record):
    scene: Scene
    full_morale: I16
    trips_left: I16  # after this one; 0 when they are unlimited
    dead: I32
    room: I64  # the room being entered
    carried: I64  # pouches gained on this trip, kept only where a rout would drop them
    explored: Bits
    cleared: Bits
    open: Bits  # derived from `explored`
