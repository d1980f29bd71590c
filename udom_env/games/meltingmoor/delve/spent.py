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
    later: Bits  # the rooms that a later trip may want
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
    if is_last_trip:
        if DOORS and heeds_misses and _has_any(state.missed):
            _give_up_the_unreachable(params, state, sets)
    else:
        _find_rooms_for_later(params, sets)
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
def _find_rooms_for_later(params: Params, sets: Sets) -> None:
    """All on the ways from an entrance to a prize, less the dead ends beside those ways."""
    known, later = params.forgetting, sets.later
    ends = sets.reached
    assign(ends, sets.prizes)
    include(ends, known.effects)
    assign(later, ends)
    assign(sets.waiting, later)
    while _has_any(sets.waiting):
        number = _pop(sets.waiting)
        for word in range(0 if has(params.entrances, number) else len(later)):
            sets.waiting[word] |= params.rooms[number].links[word] & ~later[word]
            later[word] |= params.rooms[number].links[word]
    _drop_dead_ends(params, sets, ends)


@rule
def _drop_dead_ends(params: Params, sets: Sets, ends: Bits) -> None:
    later = sets.later
    assign(sets.waiting, later)
    while _has_any(sets.waiting):
        number = _pop(sets.waiting)
        links, ways = params.rooms[number].links, int(has(params.entrances, number))
        for word in range(len(later)):
            ways += size_of(links[word] & later[word])
        if ways <= 1 and not has(ends, number):
            remove(later, number)
            for word in range(len(later)):
                sets.waiting[word] |= links[word] & later[word]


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
    known = params.forgetting
    for word in range(len(sets.wanted)):
        spent = known.rooms[word] & ~sets.wanted[word]
        state.cleared[word] |= spent & params.keyed[word] & ~known.remembered[word]
        state.explored[word] |= spent & (state.cleared[word] | ~params.keyed[word])
        state.open[word] &= sets.wanted[word]
    if EXTENDED:
        for number in range(params.room_count):
            if params.rooms[number].trap != NONE and not has(sets.wanted, number):
                insert(state.sprung, params.rooms[number].trap)


@rule
def _forget_door(state: State, doorway: Doorway, sets: Sets) -> None:
    if _is_for_later(doorway, sets) or _is_sought(state, sets, doorway.far):
        return
    if _is_sought(state, sets, doorway.near) and not doorway.one_way:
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
