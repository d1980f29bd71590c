"""How a scripted style plays: by a few numbers that a person could keep on a card."""

from typing import Annotated

from udom_env.api import I8, I16, Bits, Flag, Record, Vec, covers, has, lowest, rule
from udom_env.games.meltingmoor.delve.actions import (
    ATTACK,
    ENTER,
    FORCE,
    RETIRE,
    RETREAT,
    STAND,
    first_breach,
    first_search,
    sneak_action,
)
from udom_env.games.meltingmoor.delve.party import best_approach
from udom_env.games.meltingmoor.delve.state import (
    AT_OBSTACLE,
    CHOOSING,
    DOORS,
    EXTENDED,
    FACING,
    NONE,
    Params,
    Scene,
    State,
)
from udom_env.games.meltingmoor.limits import MAX_MONSTERS, MAX_POWER, MAX_ROOMS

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
def scripted_scene_action(params: Params, scene: Scene, style: Style, mask: Vec[bool]) -> int:
    if scene.stage == AT_OBSTACLE:
        obstacle = params.obstacles[scene.obstacle - 1]
        afraid = scene.morale < style.to_face[obstacle.harm]
        return (
            RETREAT if afraid and mask[RETREAT] else FORCE + best_approach(params, scene, obstacle)
        )
    killing_blow = scene.toughness == 1 and scene.stage != FACING
    if scene.morale < style.to_face[scene.power] and mask[RETREAT] and not killing_blow:
        return RETREAT
    if scene.stage == FACING:
        return STAND
    worthwhile = style.maneuver_from[scene.monster * (MAX_POWER + 1) + scene.power]
    if style.maneuvers and mask[FORCE] and scene.toughness >= worthwhile:
        return FORCE + best_approach(params, scene, params.monsters[scene.monster])
    return ATTACK


@rule
def scripted_sighted_action(params: Params, state: State, style: Style, mask: Vec[bool]) -> int:
    if state.scene.stage == CHOOSING:
        return _choose(params, state, style, mask)
    action = scripted_scene_action(params, state.scene, style, mask)
    if EXTENDED and action == STAND and state.scene.unseen and passes_by(state, style):
        return sneak_action(params)
    return action


@rule
def passes_by(state: State, style: Style) -> int:
    scene = state.scene
    return style.passes_guard[state.room] if scene.guarded else style.shuns[scene.monster]


@rule
def _choose(params: Params, state: State, style: Style, mask: Vec[bool]) -> int:
    """Head for the first target whose next step the party dares; else go home, or call it a day."""
    worth_a_rest = False
    can_return = mask[RETREAT] and (params.trips == 0 or state.trips_left > 0)
    for index in range(style.target_count):
        target = style.targets[index]
        if has(state.cleared, target):
            worth_a_rest |= params.restock
            continue
        if state.full_morale < max(style.to_try[target], style.to_raid[target]):
            continue
        if DOORS and not covers(state.keys, style.ways[target].keys):
            continue
        if EXTENDED and params.rooms[target].goal and worth_a_rest and can_return:
            continue  # it would end the game
        room = _farthest_on_way(state, style, target)
        if DOORS and _missed_a_door(state, style, room, target):
            worth_a_rest = True
            continue
        action, needed = _next_step(params, state, style, room, target)
        if state.scene.morale >= needed:
            return action
        worth_a_rest |= state.full_morale >= needed
    return RETREAT if worth_a_rest and mask[RETREAT] else RETIRE


@rule
def _missed_a_door(state: State, style: Style, room: int, target: int) -> bool:
    missed = 0
    for word in range(len(state.open)):
        ahead = style.ways[target].secrets[word] & ~style.ways[room].secrets[word]
        missed |= ahead & state.missed[word]
    return missed != 0


@rule
def _next_step(params: Params, state: State, style: Style, room: int, goal: int) -> tuple[int, int]:
    """The action that leads on from the farthest room reached, and the Morale that it needs."""
    if DOORS and room != goal and has(state.explored, room):
        beyond = goal
        while style.ways[beyond].before != room:
            beyond = style.ways[beyond].before
        doorway = params.doorways[style.ways[beyond].doorway]
        if doorway.secret != NONE and not has(state.found, doorway.secret):
            return first_search(params) + doorway.secret, 0
        obstacle = params.obstacles[params.room_count + doorway.barrier]
        return first_breach(params) + doorway.barrier, style.to_face[obstacle.harm]
    needed = to_enter(state, style, room)
    if EXTENDED:
        trap = params.rooms[room].trap
        if trap != NONE and not has(state.sprung, trap):
            needed = max(needed, style.to_spring[room])
    return ENTER + room, needed


@rule
def to_enter(state: State, style: Style, room: int) -> int:
    return style.to_roam[room] if has(state.cleared, room) else style.to_raid[room]


@rule
def _farthest_on_way(state: State, style: Style, target: int) -> int:
    """The last room on the way to a target that is open or explored."""
    farthest, length = target, 0
    for word in range(len(state.open)):
        rooms = style.ways[target].rooms[word] & (state.open[word] | state.explored[word])
        while rooms:
            room = 64 * word + lowest(rooms)
            if style.ways[room].length > length:
                farthest, length = room, style.ways[room].length
            rooms ^= 1 << (room & 63)
    return farthest
