"""How a scripted style plays: by a few numbers that a person could keep on a card."""

from typing import Annotated

from numba.cpython.unsafe.numbers import trailing_zeros

from udom_env.engine.bits import WORDS, Bits, has
from udom_env.engine.jit import rule
from udom_env.engine.records import I8, I16, Flag, Record, Vec
from udom_env.games.delve.limits import MAX_MONSTERS, MAX_POWER, MAX_ROOMS
from udom_env.games.delve.state import (
    AT_OBSTACLE,
    ATTACK,
    CHOOSING,
    ENTER,
    FACING,
    FORCE,
    RETIRE,
    RETREAT,
    STAND,
    Rules,
    State,
)

ByRoom = Annotated[Vec[I16], MAX_ROOMS]


class Way(Record):
    """From an entrance to one room."""

    rooms: Bits  # that room too
    keys: Bits
    secrets: Bits
    length: I16
    before: I16  # the last room but one, and the special door after it; see `route.WayIn`
    doorway: I16


class Style(Record):
    target_count: I16
    targets: ByRoom  # the keyed rooms worth clearing, in order
    ways: Annotated[Vec[Way], MAX_ROOMS]
    # The least Morale with which to do each thing.
    to_raid: ByRoom  # enter a room that is still stocked
    to_roam: ByRoom  # enter it once it is cleared
    to_spring: ByRoom  # enter it while its trap is set
    to_try: ByRoom  # set out for a target; this is full Morale
    to_face: Annotated[Vec[I16], MAX_POWER + 1]  # risk this many Milton Dice
    # For each monster and Power, the least Toughness at which to maneuver.
    maneuver_from: Annotated[Vec[I16], MAX_MONSTERS * (MAX_POWER + 1)]
    maneuvers: Flag
    # Whether to sneak past a room's own monster, and past each wandering one.
    passes_guard: Annotated[Vec[I8], MAX_ROOMS]
    shuns: Annotated[Vec[I8], MAX_MONSTERS]
    # Under fog these stand in for all that goes by room: the least Morale with which to enter
    # an unseen room, a seen one with no monster of its own left, and each monster's.
    to_explore: I16
    to_wander: I16
    to_meet: Annotated[Vec[I16], MAX_MONSTERS]
    dice_for_a_trick: I16  # the fewest Milton Dice to come that are worth a mutation or an item


@rule
def advise(rules: Rules, state: State, style: Style, mask: Vec[bool]) -> int:
    if state.scene.stage == CHOOSING:
        return _choose_room(rules, state, style, mask)
    return advise_in_scene(rules, state, style, mask)


@rule
def advise_in_scene(rules: Rules, state: State, style: Style, mask: Vec[bool]) -> int:
    scene = state.scene
    if scene.stage == AT_OBSTACLE:
        obstacle = rules.obstacles[scene.obstacle - 1]
        afraid = scene.morale < style.to_face[obstacle.harm]
        return RETREAT if afraid and mask[RETREAT] else FORCE + obstacle.best_approach
    killing_blow = scene.toughness == 1 and scene.stage != FACING
    if scene.morale < style.to_face[scene.power] and mask[RETREAT] and not killing_blow:
        return RETREAT
    if scene.stage == FACING:
        return STAND
    worthwhile = style.maneuver_from[scene.monster * (MAX_POWER + 1) + scene.power]
    if style.maneuvers and mask[FORCE] and scene.toughness >= worthwhile:
        return FORCE + rules.monsters[scene.monster].best_approach
    return ATTACK


@rule
def _choose_room(rules: Rules, state: State, style: Style, mask: Vec[bool]) -> int:
    """Head for the first target whose next room the party dares; else go home, or call it a day."""
    worth_a_rest = False
    for index in range(style.target_count):
        target = style.targets[index]
        if has(state.cleared, target):
            worth_a_rest |= rules.restock
        elif state.full_morale >= max(style.to_try[target], style.to_raid[target]):
            room = farthest_on_way(style, target, state.open, state.open)
            needed = to_enter(state, style, room)
            if state.scene.morale >= needed:
                return ENTER + room
            worth_a_rest |= state.full_morale >= needed
    return RETREAT if worth_a_rest and mask[RETREAT] else RETIRE


@rule
def to_enter(state: State, style: Style, room: int) -> int:
    return style.to_roam[room] if has(state.cleared, room) else style.to_raid[room]


@rule
def farthest_on_way(style: Style, target: int, these: Bits, those: Bits) -> int:
    """The last room on the way to a target that is in either set."""
    farthest, length = target, 0
    for word in range(WORDS):
        rooms = style.ways[target].rooms[word] & (these[word] | those[word])
        while rooms:
            room = 64 * word + trailing_zeros(rooms)
            if style.ways[room].length > length:
                farthest, length = room, style.ways[room].length
            rooms ^= 1 << (room & 63)
    return farthest
