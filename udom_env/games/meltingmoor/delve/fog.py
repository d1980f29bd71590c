"""A guess at what fog hides, for the planner."""

from udom_env.api import Dice, assign, clear, has, insert, pick, remove, rule
from udom_env.games.meltingmoor.delve.state import DOORS, MUTANTS, NOBODY, NONE, Params, Room, State

# One room in so many, roughly as in `maps.stocking`.
_LAIR_ODDS, _GUARDED_HOARD_ODDS, _HOARD_ODDS = 3, 2, 6
_LARGEST_HOARD = 5


@rule
def resample_hidden(params: Params, state: State, dice: Dice) -> None:
    if DOORS and params.fog:
        _guess_rooms(params, state, dice)
        _shut_unseen_doors(params, state)


@rule
def _guess_rooms(params: Params, state: State, dice: Dice) -> None:
    """A file says nothing of what an unseen room might have held.

    Each keeps its doors to seen rooms, or else is hung from an earlier unseen one.
    """
    unseen = 0
    for number in range(params.room_count):
        if has(state.seen, number):
            continue
        room, is_placed = params.rooms[number], has(params.entrances, number)
        _guess_contents(params, room, dice, number)
        for other in range(params.room_count):
            if has(state.seen, other) and has(params.rooms[other].doors, number):
                insert(room.doors, other)
                is_placed = True
        if unseen and not is_placed:
            other = _unseen_room(state, pick(dice.rng, unseen))
            insert(room.doors, other)
            insert(params.rooms[other].doors, number)
        unseen += 1


@rule
def _shut_unseen_doors(params: Params, state: State) -> None:
    for number in range(params.doorway_count):
        doorway = params.doorways[number]
        from_far = has(state.seen, doorway.far) and not doorway.one_way
        if not (has(state.seen, doorway.near) or from_far):
            doorway.secret = NONE
            for word in range(len(doorway.keys)):
                doorway.keys[word] = -1  # more than the party can hold


@rule
def _guess_contents(params: Params, room: Room, dice: Dice, number: int) -> None:
    """Perhaps a monster, perhaps treasure, and nothing else."""
    clear(room)
    room.monster, room.trap = NOBODY, NONE
    remove(params.keyed, number)
    remove(params.impassable, number)
    if MUTANTS:
        assign(room.effects.neighbours, params.all_rooms)
    if params.monster_count and pick(dice.rng, _LAIR_ODDS) == 0:
        room.monster = pick(dice.rng, params.monster_count)
    if pick(dice.rng, _HOARD_ODDS if room.monster == NOBODY else _GUARDED_HOARD_ODDS) == 0:
        room.treasure = 1 + pick(dice.rng, _LARGEST_HOARD)
    if room.treasure or room.monster != NOBODY:
        insert(params.keyed, number)


@rule
def _unseen_room(state: State, place: int) -> int:
    number = 0
    while place or has(state.seen, number):
        place -= not has(state.seen, number)
        number += 1
    return number
