"""For the solver: forgetting the parts of a dungeon that have nothing more to give.

A room is *wanted* on this trip if it holds a prize, if going there eases a later trip, or if it is
on the way to such a room. Entering any other can only cost Morale. So each of those counts as done
with, and states that differ only in them become one. `forgetting` says when that is exact.
"""

from udom_env.api import (
    Record,
    assign,
    blank,
    exclude,
    has,
    include,
    insert,
    lowest,
    meets,
    remove,
    rule,
    size_of,
)
from udom_env.games.meltingmoor.delve.state import (
    CHOOSING,
    DOORS,
    EXTENDED,
    NONE,
    Bits,
    Doorway,
    Params,
    State,
)


class Sets(Record):
    prizes: Bits
    ways: Bits  # the rooms on the ways from an entrance to a prize
    later: Bits  # the same, if there is a later trip
    wanted: Bits
    reached: Bits
    waiting: Bits  # room for `_flood` to work in


@rule
def forget_spent_rooms(params: Params, state: State) -> None:
    is_last_trip, known = params.trips > 0 and state.trips_left == 0, params.forgetting
    if state.scene.stage != CHOOSING or not (known.on_last_trip if is_last_trip else known.earlier):
        return
    sets = blank(Sets)
    assign(sets.prizes, known.prizes)
    exclude(sets.prizes, state.cleared)
    heeds_misses = (is_last_trip or params.reset_rooms) and not known.can_reveal
    if DOORS and is_last_trip and heeds_misses and _has_any(state.missed):
        _give_up_the_unreachable(params, state, sets)
    _find_ways(params, sets)
    if is_last_trip:
        _forget_the_dead(params, state)
    else:
        assign(sets.later, sets.ways)
        _want_what_lasts(params, state, sets)
    for word in range(len(sets.wanted)):
        sets.wanted[word] |= sets.prizes[word] | known.effects[word] & ~state.explored[word]
    _flood(params, state, sets, sets.wanted, state.open, heeds_misses)
    _forget_rooms(params, state, sets)
    if DOORS:
        for number in range(params.doorway_count):
            _forget_door(state, params.doorways[number], sets)


@rule
def _flood(
    params: Params, state: State, sets: Sets, rooms: Bits, stops: Bits, heeds_misses: bool
) -> None:
    """Add the unexplored rooms from which a way leads to these. The search ends at `stops`."""
    assign(sets.waiting, rooms)
    while _has_any(sets.waiting):
        number = _pop(sets.waiting)
        if has(stops, number):
            continue
        room = params.rooms[number]
        for word in range(len(rooms)):
            fresh = room.doors[word] & ~rooms[word] & ~state.explored[word]
            rooms[word] |= fresh
            sets.waiting[word] |= fresh
        if DOORS:
            for index in range(room.first_doorway, room.last_doorway):
                doorway = params.doorways[params.doorways_by_room[index]]
                other = doorway.near + doorway.far - number
                is_shut = doorway.one_way and other == doorway.far
                is_shut |= heeds_misses and _is_missed(state, doorway)
                if not (is_shut or has(rooms, other) or has(state.explored, other)):
                    insert(rooms, other)
                    insert(sets.waiting, other)


@rule
def _pop(rooms: Bits) -> int:
    word = 0
    while not rooms[word]:
        word += 1
    number = 64 * word + lowest(rooms[word])
    remove(rooms, number)
    return number


@rule
def _has_any(bits: Bits) -> bool:
    return meets(bits, bits)


@rule
def _is_missed(state: State, doorway: Doorway) -> bool:
    return doorway.secret != NONE and has(state.missed, doorway.secret)


@rule
def _give_up_the_unreachable(params: Params, state: State, sets: Sets) -> None:
    """On the last trip, what lies behind a door that was missed is lost."""
    assign(sets.reached, state.explored)
    include(sets.reached, state.open)
    assign(sets.waiting, sets.reached)
    while _has_any(sets.waiting):
        number = _pop(sets.waiting)
        room = params.rooms[number]
        for word in range(len(sets.reached)):
            sets.waiting[word] |= room.doors[word] & ~sets.reached[word]
        include(sets.reached, room.doors)
        for index in range(room.first_doorway, room.last_doorway):
            doorway = params.doorways[params.doorways_by_room[index]]
            other = doorway.near + doorway.far - number
            if not (has(sets.reached, other) or _is_missed(state, doorway)):
                insert(sets.reached, other)
                insert(sets.waiting, other)
    for word in range(len(sets.prizes)):
        sets.prizes[word] &= sets.reached[word] | params.forgetting.remembered[word]


@rule
def _find_ways(params: Params, sets: Sets) -> None:
    ways, ends = sets.ways, sets.reached
    assign(ends, sets.prizes)
    include(ends, params.forgetting.effects)
    assign(ways, ends)
    assign(sets.waiting, ways)
    while _has_any(sets.waiting):
        number = _pop(sets.waiting)
        for word in range(0 if has(params.entrances, number) else len(ways)):
            sets.waiting[word] |= params.rooms[number].links[word] & ~ways[word]
            ways[word] |= params.rooms[number].links[word]
    assign(sets.waiting, ways)
    exclude(sets.waiting, ends)
    while _has_any(sets.waiting):  # dead ends go, from their tips
        number = _pop(sets.waiting)
        links, count = params.rooms[number].links, int(has(params.entrances, number))
        for word in range(len(ways)):
            count += size_of(links[word] & ways[word])
        if count <= 1:
            remove(ways, number)
            for word in range(len(ways)):
                sets.waiting[word] |= links[word] & ways[word] & ~ends[word]


@rule
def _forget_the_dead(params: Params, state: State) -> None:
    """On the last trip deaths tell only through full Morale, which may then limit nothing."""
    full_morale, feats = state.full_morale + state.dead * params.death_loss, 0
    for word in range(len(state.cleared)):
        feats += size_of(params.forgetting.feats[word] & ~state.cleared[word])
    if params.forgetting.the_dead and full_morale + feats * params.feat_gain <= params.morale_cap:
        state.full_morale, state.dead = full_morale, 0


@rule
def _want_what_lasts(params: Params, state: State, sets: Sets) -> None:
    """A room cleared, a trap sprung, or a door found or breached now is done for later trips."""
    for word in range(len(sets.wanted)):
        sets.wanted[word] = sets.later[word] & params.keyed[word] & ~state.cleared[word]
    if EXTENDED:
        for number in range(params.room_count):
            trap = params.rooms[number].trap
            if trap != NONE and has(sets.later, number) and not has(state.sprung, trap):
                insert(sets.wanted, number)
    if DOORS:
        for number in range(params.doorway_count):
            doorway = params.doorways[number]
            is_hidden = doorway.secret != NONE and not has(state.found, doorway.secret)
            is_barred = doorway.barrier != NONE and not has(state.breached, doorway.barrier)
            is_at_it = has(state.explored, doorway.near)
            is_at_it |= has(state.explored, doorway.far) and not doorway.one_way
            if (is_hidden or is_barred) and _is_for_later(doorway, sets) and not is_at_it:
                insert(sets.wanted, doorway.near)
                if not doorway.one_way:
                    insert(sets.wanted, doorway.far)


@rule
def _is_for_later(doorway: Doorway, sets: Sets) -> bool:
    return has(sets.later, doorway.near) and has(sets.later, doorway.far)


@rule
def _forget_rooms(params: Params, state: State, sets: Sets) -> None:
    """A dead end off a wanted room stays unexplored, or it would open that room."""
    known = params.forgetting
    for word in range(len(sets.wanted)):
        behind = known.rooms[word] & ~sets.wanted[word]
        sets.wanted[word] &= sets.ways[word]
        state.cleared[word] |= params.keyed[word] & ~sets.wanted[word] & ~known.remembered[word]
        state.explored[word] |= behind & (state.cleared[word] | ~params.keyed[word])
        state.open[word] &= sets.wanted[word]
    if EXTENDED:
        for number in range(params.room_count):
            if params.rooms[number].trap != NONE and not has(sets.wanted, number):
                insert(state.sprung, params.rooms[number].trap)


@rule
def _forget_door(state: State, doorway: Doorway, sets: Sets) -> None:
    leads_on = _is_sought(state, sets, doorway.far)
    leads_on |= _is_sought(state, sets, doorway.near) and not doorway.one_way
    is_on_a_way = has(sets.ways, doorway.near) and has(sets.ways, doorway.far)
    if _is_for_later(doorway, sets) or (leads_on and is_on_a_way):
        return
    if doorway.secret != NONE:
        insert(state.found, doorway.secret)
        remove(state.missed, doorway.secret)
        remove(state.searchable, doorway.secret)
    if doorway.barrier != NONE:
        insert(state.breached, doorway.barrier)
        remove(state.breachable, doorway.barrier)


@rule
def _is_sought(state: State, sets: Sets, room: int) -> bool:
    return has(sets.wanted, room) and not has(state.open, room)
