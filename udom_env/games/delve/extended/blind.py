"""How a scripted style plays under fog. It reads no room that the party has not seen."""

from udom_env.engine.bits import Bits, assign, covers, empty, has, insert, meets
from udom_env.engine.jit import rule
from udom_env.engine.memory import blank
from udom_env.engine.records import Record, Vec
from udom_env.games.delve.advice import Style, advise_in_scene
from udom_env.games.delve.extended.state import NONE, Rules, State
from udom_env.games.delve.state import AT_OBSTACLE, CHOOSING, ENTER, NOBODY, RETIRE, RETREAT, STAND

# What the party sets out for, in order. A goal would end the game.
PRIZES, UNSEEN, GOALS = range(3)
_NEVER = 2**15


class Trail(Record):
    """The rooms that lead to what the party is after, found a door at a time from there."""

    rooms: Bits
    longer: Bits


_TRAIL = Trail.dtype


@rule
def advise_blind(rules: Rules, state: State, style: Style, mask: Vec[bool]) -> int:
    scene = state.scene
    if scene.stage == CHOOSING:
        return _choose(rules, state, style, mask)
    at_room = scene.stage == AT_OBSTACLE and not state.breaching
    if at_room and mask[RETREAT] and has(rules.impassable, state.room):
        return RETREAT
    action = advise_in_scene(rules, state, style, mask)
    if action == STAND and scene.unseen and style.shuns[scene.monster]:
        return STAND if scene.guarded and _has_prize(rules, state.room) else rules.sneak
    return action


@rule
def _choose(rules: Rules, state: State, style: Style, mask: Vec[bool]) -> int:
    """The first step that the party dares on a shortest way; else go home, or call it a day."""
    trail, worth_a_rest = blank(_TRAIL), False
    can_return = mask[RETREAT] and (rules.trips == 0 or state.trips_left > 0)
    for aim in range(GOALS + 1):
        if aim == GOALS and worth_a_rest and can_return:
            break
        empty(trail.longer)
        for number in range(rules.room_count):
            if _aim_in(rules, state, style, number) == aim:
                worth_a_rest |= rules.restock and has(state.cleared, number)
                if not has(state.cleared, number) and _dares(rules, state, style, number):
                    insert(trail.longer, number)
        empty(trail.rooms)
        while not covers(trail.rooms, trail.longer):
            assign(trail.rooms, trail.longer)
            for number in range(rules.room_count):
                if has(trail.rooms, number) and has(state.open, number):
                    if state.scene.morale >= _to_enter(rules, state, style, number):
                        return ENTER + number
                    worth_a_rest = True
            for number in range(rules.doorway_count):
                action, needed = _work_on(rules, state, style, trail.rooms, number)
                if action != NONE and state.scene.morale >= needed:
                    return action
                worth_a_rest |= state.full_morale >= needed
            for number in range(rules.room_count):
                ahead = has(state.seen, number) and not has(state.explored, number)
                if ahead and _leads_on(rules, state, style, trail.rooms, number):
                    insert(trail.longer, number)
    return RETREAT if worth_a_rest and mask[RETREAT] else RETIRE


@rule
def _aim_in(rules: Rules, state: State, style: Style, number: int) -> int:
    if not has(state.seen, number):
        return UNSEEN
    room = rules.rooms[number]
    if room.goal:
        return GOALS
    is_quarry = room.monster != NOBODY and not style.shuns[room.monster]
    return PRIZES if is_quarry or _has_prize(rules, number) else NONE


@rule
def _has_prize(rules: Rules, number: int) -> bool:
    room = rules.rooms[number]
    return room.treasure > 0 or room.feat or room.gives_keys or room.goal


@rule
def _dares(rules: Rules, state: State, style: Style, number: int) -> bool:
    return state.full_morale >= _to_enter(rules, state, style, number)


@rule
def _to_enter(rules: Rules, state: State, style: Style, number: int) -> int:
    if not has(state.seen, number):
        return style.to_explore
    if has(state.cleared, number):
        return style.to_wander
    if has(rules.impassable, number):
        return _NEVER
    room = rules.rooms[number]
    needed = style.to_wander if room.monster == NOBODY else style.to_meet[room.monster]
    return max(needed, style.to_face[rules.obstacles[number].harm] * room.has_obstacle)


@rule
def _leads_on(rules: Rules, state: State, style: Style, trail: Bits, number: int) -> bool:
    room = rules.rooms[number]
    leads = meets(trail, room.doors)
    for index in range(room.first_doorway, room.last_doorway):
        doorway = rules.doorways[rules.doorways_by_room[index]]
        opens = doorway.near == number or not doorway.one_way
        if opens and not doorway.sealed and covers(state.keys, doorway.keys):
            leads |= has(trail, doorway.near + doorway.far - number)
    return leads and not room.goal and _dares(rules, state, style, number)


@rule
def _work_on(rules: Rules, state: State, style: Style, trail: Bits, number: int) -> tuple[int, int]:
    """What a special door on the trail asks for, and the Morale that this needs.

    One that was missed asks for no action, but for another trip.
    """
    doorway = rules.doorways[number]
    beyond = doorway.far if has(state.explored, doorway.near) else doorway.near
    if has(trail, beyond) and not has(state.explored, beyond) and not doorway.sealed:
        if doorway.secret != NONE and has(state.searchable, doorway.secret):
            return rules.first_search + doorway.secret, 0
        if doorway.secret != NONE and has(state.missed, doorway.secret):
            return NONE, 0
        if doorway.barrier != NONE and has(state.breachable, doorway.barrier):
            harm = rules.obstacles[rules.room_count + doorway.barrier].harm
            return rules.first_breach + doorway.barrier, style.to_face[harm]
    return NONE, _NEVER
