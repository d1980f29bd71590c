"""Where the party can go: the rooms that are open, special doors, and tunnels."""

from udom_env.api import (
    Dice,
    Record,
    assign,
    blank,
    covers,
    empty,
    exclude,
    has,
    include,
    insert,
    remove,
    rule,
    unsigned,
)
from udom_env.games.meltingmoor.delve.party import note_facts, passes_best_check
from udom_env.games.meltingmoor.delve.state import (
    AT_OBSTACLE,
    DOORS,
    EXTENDED,
    HOUSE,
    MUTANTS,
    NONE,
    Bits,
    Counters,
    Doorway,
    Params,
    State,
)


@rule
def derive(params: Params, state: State) -> None:
    """A room is open when it is an entrance, or is next to an explored one."""
    assign(state.open, params.entrances)
    for number in range(params.room_count):
        if has(state.explored, number):
            include(state.open, params.rooms[number].doors)
    if DOORS:
        empty(state.keys)
        empty(state.searchable)
        empty(state.breachable)
        for number in range(params.room_count):
            if params.rooms[number].gives_keys and has(state.cleared, number):
                include(state.keys, params.rooms[number].gives)
        for number in range(params.doorway_count):
            consider(state, params.doorways[number])
    _close_explored(params, state)
    if MUTANTS and state.tunnel:
        open_tunnel(params, state)
    if HOUSE and state.scene.toughness and state.full_morale:  # the solver's lone scenes have none
        note_facts(params, state)


@rule
def look_around(params: Params, state: State, number: int) -> None:
    """As `derive`, and quicker, when one room has just settled."""
    room = params.rooms[unsigned(number)]
    if DOORS and room.gives_keys:  # which may open doors anywhere
        derive(params, state)
        return
    include(state.open, room.doors)
    if DOORS:
        for index in range(room.first_doorway, room.last_doorway):
            consider(state, params.doorways[params.doorways_by_room[index]])
    _close_explored(params, state)


@rule
def _close_explored(params: Params, state: State) -> None:
    """An explored room is open only while it is guarded."""
    for word in range(len(state.open)):
        state.open[word] &= ~state.explored[word]
        if EXTENDED:
            state.open[word] |= state.explored[word] & params.keyed[word] & ~state.cleared[word]


@rule
def consider(state: State, doorway: Doorway) -> None:
    """Offer the next thing that a door asks for, or else the room beyond it."""
    at_near, at_far = has(state.explored, doorway.near), has(state.explored, doorway.far)
    if not (at_near or (at_far and not doorway.one_way)):
        return
    if doorway.secret != NONE and not has(state.found, doorway.secret):
        if not has(state.missed, doorway.secret):
            insert(state.searchable, doorway.secret)
    elif not covers(state.keys, doorway.keys):
        return
    elif doorway.barrier != NONE and not has(state.breached, doorway.barrier):
        insert(state.breachable, doorway.barrier)
    elif at_near != at_far:
        insert(state.open, doorway.far if at_near else doorway.near)


@rule
def search(params: Params, state: State, dice: Dice, counters: Counters, secret: int) -> None:
    doorway = params.doorways[params.secrets[secret]]
    counters.searches += 1
    remove(state.searchable, secret)
    is_found = passes_best_check(params, state.scene, dice, doorway.search)
    insert(state.found if is_found else state.missed, secret)
    consider(state, doorway)


@rule
def try_door(params: Params, state: State, dice: Dice, counters: Counters, barrier: int) -> None:
    doorway = params.doorways[params.barriers[barrier]]
    counters.breaches += 1
    state.breaching = 1 + barrier
    state.room = doorway.near if has(state.explored, doorway.near) else doorway.far
    state.scene.obstacle = 1 + params.room_count + barrier
    state.scene.stage = AT_OBSTACLE


@rule
def breach(params: Params, state: State, barrier: int) -> None:
    insert(state.breached, barrier)
    remove(state.breachable, barrier)
    consider(state, params.doorways[params.barriers[barrier]])


class RoomSet(Record):
    rooms: Bits


@rule
def has_shut_rooms(params: Params, state: State) -> bool:
    shut = 0
    for word in range(len(state.open)):
        shut |= params.all_rooms[word] & ~state.explored[word] & ~state.open[word]
    return shut != 0


@rule
def tunnel_exits(params: Params, state: State, reach: int, exits: Bits) -> None:
    """The rooms that are neither explored nor open, within so many doors of one that is."""
    near, further = blank(RoomSet).rooms, blank(RoomSet).rooms
    assign(further, state.explored)
    include(further, state.open)
    for _ in range(reach):
        assign(near, further)
        for number in range(params.room_count):
            if has(near, number):
                include(further, params.rooms[number].effects.neighbours)
    exclude(further, state.explored)
    exclude(further, state.open)
    assign(exits, further)


@rule
def open_tunnel(params: Params, state: State) -> None:
    """All that is left to do is to come out somewhere, if there is anywhere."""
    if not has_shut_rooms(params, state):
        state.tunnel = 0
        return
    tunnel_exits(params, state, state.tunnel, state.open)
    empty(state.searchable)
    empty(state.breachable)
