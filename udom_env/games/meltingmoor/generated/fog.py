"""The only compiled code that touches a level's hidden key."""

from udom_env.api import Dice, clear, copy, has, insert, lowest, pick, rule
from udom_env.games.meltingmoor.delve.state import NONE
from udom_env.games.meltingmoor.generated.schema import MAX_ROOMS
from udom_env.games.meltingmoor.generated.state import CARDS, Params, State


@rule
def reveal(params: Params, state: State, number: int) -> None:
    """Copy a room from the key to the known dungeon, and number the rooms that it leads to."""
    known, entry = state.known, state.level.key[state.entries[number]]
    room = known.rooms[number]
    room.treasure, room.monster, room.feat = entry.treasure, entry.monster - 1, entry.feat > 0
    room.trap, room.has_obstacle = NONE, entry.obstacle > 0
    if entry.trap:
        room.trap = number
        copy(known.traps[number], params.hazards[entry.trap - 1].obstacle)
    if entry.obstacle:
        hazard = params.hazards[entry.obstacle - 1]
        copy(known.obstacles[number], hazard.obstacle)
        if hazard.impassable:
            insert(known.impassable, number)
    if entry.treasure or entry.monster or entry.obstacle:
        insert(known.keyed, number)
    new = entry.doors
    for other in range(known.room_count):
        room.doors[0] |= (new >> state.entries[other] & 1) << other
        new &= ~(1 << state.entries[other])
    while new:
        state.entries[known.room_count] = lowest(new)
        insert(room.doors, known.room_count)
        known.room_count += 1
        new &= new - 1


@rule
def obstacle_in(state: State, number: int) -> int:
    """The hazard of a room that has been seen."""
    return state.level.key[state.entries[number]].obstacle - 1


@rule
def resample_hidden(params: Params, state: State, dice: Dice) -> None:
    """Write a new key that fits what is known, with its entries in order of discovery.

    The entries of seen rooms are left empty, since the rules do not read them again.
    """
    known = state.known
    clear(state.level)
    has_lair, unseen = False, 0
    for number in range(MAX_ROOMS):
        state.entries[number] = number * (number < known.room_count)
    for number in range(known.room_count):
        if has(state.seen, number):
            has_lair |= known.rooms[number].monster + 1 == params.lair
            for other in range(known.room_count):
                state.level.key[other].doors |= has(known.rooms[number].doors, other) << number
        else:
            unseen |= 1 << number
    if unseen:
        _deal_rooms(params, state, dice, _dig_on(params, state, dice, unseen), has_lair)


@rule
def _dig_on(params: Params, state: State, dice: Dice, unseen: int) -> int:
    """Hang the rooms that are not yet known from unseen ones. Returns all that are then unseen."""
    key = state.level.key
    for number in range(state.known.room_count, params.room_count):
        parent = number - 1 if pick(dice.rng, 100) >= params.branching else pick(dice.rng, number)
        while not unseen >> parent & 1:
            parent = pick(dice.rng, number)
        key[number].doors |= 1 << parent
        key[parent].doors |= 1 << number
        state.depths[number] = state.depths[parent] + 1
        unseen |= 1 << number
    return unseen


@rule
def _deal_rooms(params: Params, state: State, dice: Dice, unseen: int, has_lair: bool) -> None:
    """Each gets a room that lay as near the entrance in another level. The deepest is the lair."""
    last, deepest = params.room_count - 1, lowest(unseen)
    for number in range(params.room_count):
        if unseen >> number & 1 and state.depths[number] >= state.depths[deepest]:
            deepest = number
    for number in range(params.room_count):
        if unseen >> number & 1:
            nearer = 0
            for other in range(params.room_count):
                nearer += state.depths[other] < state.depths[number] + (other < number)
            pile = last if number == deepest and not has_lair else min(nearer, last - 1)
            entry = state.level.key[number]
            doors = entry.doors
            copy(entry, params.deck[pile * CARDS + pick(dice.rng, CARDS)])
            entry.doors = doors
