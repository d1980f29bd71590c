"""Fog: what the party has seen, and a guess at the rest for the planner."""

from udom_env.dice.roll import Dice, pick
from udom_env.engine.bits import empty, has, insert, remove
from udom_env.engine.jit import rule
from udom_env.games.delve.extended.state import NONE, Room, Rules, State
from udom_env.games.delve.state import NOBODY

# One room in so many, roughly as in `udom_env.dungeon.stocking`.
_LAIR_ODDS, _GUARDED_HOARD_ODDS, _HOARD_ODDS = 3, 2, 6
_LARGEST_HOARD = 5


@rule
def see(rules: Rules, state: State, number: int) -> None:
    if rules.fog:
        insert(state.seen, number)


@rule
def redraw(rules: Rules, state: State, dice: Dice) -> None:
    """Put guesses in place of the unseen rooms: a file says nothing of what they might have held.

    Each keeps its doors to seen rooms, or else is hung from an earlier unseen one.
    """
    if not rules.fog:
        return
    unseen = 0
    for number in range(rules.room_count):
        if has(state.seen, number):
            continue
        room, is_placed = rules.rooms[number], has(rules.entrances, number)
        _guess_contents(rules, room, dice, number)
        empty(room.doors)
        for other in range(rules.room_count):
            if has(state.seen, other) and has(rules.rooms[other].doors, number):
                insert(room.doors, other)
                is_placed = True
        if unseen and not is_placed:
            other = _unseen_room(state, pick(dice.cup, unseen))
            insert(room.doors, other)
            insert(rules.rooms[other].doors, number)
        unseen += 1
    for number in range(rules.doorway_count):
        doorway = rules.doorways[number]
        from_far = has(state.seen, doorway.far) and not doorway.one_way
        if not (has(state.seen, doorway.near) or from_far):
            doorway.secret = NONE
            for word in range(len(doorway.keys)):
                doorway.keys[word] = -1  # more than the party can hold


@rule
def _guess_contents(rules: Rules, room: Room, dice: Dice, number: int) -> None:
    room.monster, room.trap = NOBODY, NONE
    room.has_obstacle = room.feat = room.goal = room.gives_keys = False
    room.treasure = room.table = room.first_doorway = room.last_doorway = 0
    empty(room.gives)
    remove(rules.keyed, number)
    remove(rules.impassable, number)
    if rules.monster_count and pick(dice.cup, _LAIR_ODDS) == 0:
        room.monster = pick(dice.cup, rules.monster_count)
    if pick(dice.cup, _HOARD_ODDS if room.monster == NOBODY else _GUARDED_HOARD_ODDS) == 0:
        room.treasure = 1 + pick(dice.cup, _LARGEST_HOARD)
    if room.treasure or room.monster != NOBODY:
        insert(rules.keyed, number)


@rule
def _unseen_room(state: State, place: int) -> int:
    number = 0
    while place or has(state.seen, number):
        place -= not has(state.seen, number)
        number += 1
    return number
