"""How a scripted style plays under fog. It reads no room that the party has not seen."""

from udom_env.api import Vec, assign, blank, covers, empty, has, insert, meets, rule
from udom_env.games.meltingmoor.delve.actions import (
    ENTER,
    RETIRE,
    RETREAT,
    STAND,
    first_breach,
    first_search,
    sneak_action,
)
from udom_env.games.meltingmoor.delve.card import Style, scripted_scene_action
from udom_env.games.meltingmoor.delve.doors import RoomSet
from udom_env.games.meltingmoor.delve.state import (
    AT_OBSTACLE,
    CHOOSING,
    DOORS,
    NOBODY,
    NONE,
    Bits,
    Params,
    State,
)

# What the party sets out for, in order. A goal would end the game.
PRIZES, UNSEEN, GOALS = range(3)
_NEVER = 2**15


@rule
def scripted_blind_action(params: Params, state: State, style: Style, mask: Vec[bool]) -> int:
    scene = state.scene
    if scene.stage == CHOOSING:
        return _choose(params, state, style, mask)
    at_room = scene.stage == AT_OBSTACLE and scene.obstacle == state.room + 1
    if at_room and mask[RETREAT] and has(params.impassable, state.room):
        return RETREAT
    action = scripted_scene_action(params, scene, style, mask)
    if action == STAND and scene.unseen and style.shuns[scene.monster]:
        return STAND if scene.guarded and _has_prize(params, state.room) else sneak_action(params)
    return action


@rule
def _choose(params: Params, state: State, style: Style, mask: Vec[bool]) -> int:
    """The first step that the party dares on a shortest way; else go home, or call it a day."""
    # The rooms that lead to what the party is after, found a door at a time from there.
    trail, longer, worth_a_rest = blank(RoomSet).rooms, blank(RoomSet).rooms, False
    can_return = mask[RETREAT] and (params.trips == 0 or state.trips_left > 0)
    for aim in range(GOALS + 1):
        if aim == GOALS and worth_a_rest and can_return:
            break
        empty(longer)
        for number in range(params.room_count):
            if _aim_in(params, state, style, number) == aim:
                worth_a_rest |= params.restock and has(state.cleared, number)
                if not has(state.cleared, number) and _dares(params, state, style, number):
                    insert(longer, number)
        empty(trail)
        while not covers(trail, longer):
            assign(trail, longer)
            for number in range(params.room_count):
                if has(trail, number) and has(state.open, number):
                    if state.scene.morale >= _to_enter(params, state, style, number):
                        return ENTER + number
                    worth_a_rest = True
            if DOORS:
                for number in range(params.doorway_count):
                    action, needed = _work_on(params, state, style, trail, number)
                    if action != NONE and state.scene.morale >= needed:
                        return action
                    worth_a_rest |= state.full_morale >= needed
            for number in range(params.room_count):
                ahead = has(state.seen, number) and not has(state.explored, number)
                if ahead and _leads_on(params, state, style, trail, number):
                    insert(longer, number)
    return RETREAT if worth_a_rest and mask[RETREAT] else RETIRE


@rule
def _aim_in(params: Params, state: State, style: Style, number: int) -> int:
    if not has(state.seen, number):
        return UNSEEN
    room = params.rooms[number]
    if room.goal:
        return GOALS
    is_quarry = room.monster != NOBODY and not style.shuns[room.monster]
    return PRIZES if is_quarry or _has_prize(params, number) else NONE


@rule
def _has_prize(params: Params, number: int) -> bool:
    room = params.rooms[number]
    if DOORS and room.gives_keys:
        return True
    return room.treasure > 0 or room.feat or room.goal


@rule
def _dares(params: Params, state: State, style: Style, number: int) -> bool:
    return state.full_morale >= _to_enter(params, state, style, number)


@rule
def _to_enter(params: Params, state: State, style: Style, number: int) -> int:
    if not has(state.seen, number):
        return style.to_explore
    if has(state.cleared, number):
        return style.to_wander
    if has(params.impassable, number):
        return _NEVER
    room = params.rooms[number]
    needed = style.to_wander if room.monster == NOBODY else style.to_meet[room.monster]
    return max(needed, style.to_face[params.obstacles[number].harm] * room.has_obstacle)


@rule
def _leads_on(params: Params, state: State, style: Style, trail: Bits, number: int) -> bool:
    room = params.rooms[number]
    leads = meets(trail, room.doors)
    if DOORS:
        for index in range(room.first_doorway, room.last_doorway):
            doorway = params.doorways[params.doorways_by_room[index]]
            opens = doorway.near == number or not doorway.one_way
            if opens and not doorway.sealed and covers(state.keys, doorway.keys):
                leads |= has(trail, doorway.near + doorway.far - number)
    return leads and not room.goal and _dares(params, state, style, number)


@rule
def _work_on(
    params: Params, state: State, style: Style, trail: Bits, number: int
) -> tuple[int, int]:
    """What a special door on the trail asks for, and the Morale that this needs.

    One that was missed asks for no action, but for another trip.
    """
    doorway = params.doorways[number]
    beyond = doorway.far if has(state.explored, doorway.near) else doorway.near
    if has(trail, beyond) and not has(state.explored, beyond) and not doorway.sealed:
        if doorway.secret != NONE and has(state.searchable, doorway.secret):
            return first_search(params) + doorway.secret, 0
        if doorway.secret != NONE and has(state.missed, doorway.secret):
            return NONE, 0
        if doorway.barrier != NONE and has(state.breachable, doorway.barrier):
            harm = params.obstacles[params.room_count + doorway.barrier].harm
            return first_breach(params) + doorway.barrier, style.to_face[harm]
    return NONE, _NEVER
