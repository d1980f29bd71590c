"""The open rooms as the party weighs them: each with what lies beyond, the most promising first."""

from udom_env.api import blank, clear, copy, has, lowest, rule, size_of, unsigned
from udom_env.games.meltingmoor.delve.state import CHOOSING, NOBODY
from udom_env.games.meltingmoor.generated.schema import MAX_ROOMS
from udom_env.games.meltingmoor.generated.state import State, Way

DEAD_END = MAX_ROOMS


@rule
def is_stocked(state: State, number: int) -> bool:
    """Whether a room is seen, keyed and not cleared. Callers multiply by it, to save a branch."""
    return (state.known.keyed[0] & ~state.cleared[0]) >> number & 1 == 1


@rule
def threat_in(state: State, number: int) -> int:
    """The Milton Dice that a seen room's own monster rolls against a party that only attacks."""
    kind = state.known.rooms[unsigned(number)].monster
    monster = state.known.monsters[unsigned(max(kind, 0))]
    return monster.power * monster.toughness * ((kind != NOBODY) & is_stocked(state, number))


@rule
def treasure_in(state: State, number: int) -> int:
    return state.known.rooms[unsigned(number)].treasure * is_stocked(state, number)


@rule
def measure_depths(state: State) -> None:
    reached = front = 1
    depth = 0
    while front:
        beyond = 0
        while front:
            number = lowest(front)
            state.depths[number] = depth
            beyond |= state.known.rooms[number].doors[0]
            front &= front - 1
        front = beyond & ~reached
        reached, depth = reached | beyond, depth + 1


@rule
def survey(state: State) -> None:
    """Bring the ways and the totals up to date after a move."""
    for slot in range(MAX_ROOMS):
        clear(state.ways[slot])
    state.way_count = state.treasure_left = 0
    state.unseen_count = state.known.room_count - size_of(state.seen[0])
    left = state.known.keyed[0] & ~state.cleared[0]
    while left:
        state.treasure_left += state.known.rooms[lowest(left)].treasure
        left &= left - 1
    left = state.open[0] if state.scene.stage == CHOOSING else 0
    while left:
        slot, newest = state.way_count, blank(Way)
        _look_down(state, newest, lowest(left))
        while slot and state.ways[slot - 1].distance > newest.distance:
            copy(state.ways[slot], state.ways[slot - 1])
            slot -= 1
        copy(state.ways[slot], newest)
        state.way_count += 1
        left &= left - 1


@rule
def _look_down(state: State, way: Way, first: int) -> None:
    way.room, way.distance = first, DEAD_END
    reached, front, distance = state.open[0] | state.explored[0], 1 << first, 0
    while front:
        beyond = 0
        while front:
            number = lowest(front)
            room, unseen = state.known.rooms[unsigned(number)], not has(state.seen, number)
            has_prize = ((room.treasure > 0) | room.feat) & is_stocked(state, number)
            way.distance = min(way.distance, distance if unseen | has_prize else DEAD_END)
            way.unseen_beyond += unseen * (distance > 0)
            way.treasure_beyond += treasure_in(state, number) * (distance > 0)
            way.threat_beyond += threat_in(state, number) * (distance > 0)
            beyond |= room.doors[0]
            front &= front - 1
        front = beyond & ~reached
        reached, distance = reached | beyond, distance + 1
