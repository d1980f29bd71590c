"""Underground: which rooms are open, and the ways through one that are not a fight."""

from udom_env.api import Dice, lowest, passes, roll, rule, unsigned
from udom_env.games.udom.caves.hero import bank, earn_point, finish, full_hp, take_time
from udom_env.games.udom.caves.state import (
    EXPLORING,
    FACING,
    FIGHT,
    NO_FOE,
    NO_HARM,
    PASSING,
    Counters,
    Params,
    State,
)


@rule
def survey(params: Params, state: State) -> None:
    """Explored rooms are free to cross, so whatever lies next to them is within reach."""
    entrances = params.caves[unsigned(state.cave)].entrances
    near = _spread(params, entrances, state.explored)
    state.open, state.tunnels = near & ~state.explored, 0
    walked_to = near & state.explored & params.entrances & ~entrances
    for cave in range(params.count.caves if walked_to else 0):
        state.tunnels |= (params.caves[cave].entrances & walked_to != 0) << cave
    if not params.may_practice:
        prizes = (params.hoards & ~state.looted | params.entrances & ~entrances) & ~state.explored
        state.open &= _spread(params, prizes, ~near & ~state.explored)


@rule
def _spread(params: Params, rooms: int, passable: int) -> int:
    """These rooms, and all that can be got to from them by crossing passable ones."""
    crossed = 0
    while rooms & passable & ~crossed != 0:
        room = lowest(rooms & passable & ~crossed)
        crossed |= 1 << room
        rooms |= params.rooms[unsigned(room)].doors
    return rooms


@rule
def chance_of(params: Params, state: State, room: int, way: int) -> float:
    pool = unsigned(state.hero.pools[unsigned(way)])
    return params.checks[unsigned(room)][unsigned(way)].chance[pool]


@rule
def ways_through(params: Params, state: State) -> int:
    """A bit for each. Every check in a room risks the same, so a worse one is only practice."""
    ways: int = params.rooms[unsigned(state.room)].ways
    if not params.may_practice:
        best = 0.0
        for way in range(FIGHT):
            best = max(best, chance_of(params, state, state.room, way))
        for way in range(FIGHT):
            chance = chance_of(params, state, state.room, way)
            ways &= ~(((chance < best) | (chance == 0)) << way)
    return ways


@rule
def enter(params: Params, state: State, dice: Dice, counters: Counters, room: int) -> None:
    if take_time(state, counters, params.time.room):
        state.room, state.phase = room, FACING if params.rooms[room].guarded else PASSING


@rule
def attempt(params: Params, state: State, dice: Dice, counters: Counters, way: int) -> bool:
    """Make a room's check. Returns whether its foe now attacks."""
    hero, room = state.hero, params.rooms[state.room]
    counters.checks += 1
    if passes(dice, params.checks[state.room][way].dice[hero.pools[way]]):
        state.phase = PASSING
        return False
    if params.safe_checks_teach or not room.safe:
        earn_point(params, hero, counters, way)
    if room.harm != NO_HARM:
        hero.hp = max(hero.hp - roll(dice, room.harm), 0)
    if hero.hp == 0:
        finish(state, counters)
    elif room.foe == NO_FOE:
        take_time(state, counters, params.time.retry)
    return (hero.hp > 0) & (room.foe != NO_FOE)


@rule
def leave_room(state: State) -> None:
    state.room, state.phase = 0, EXPLORING


@rule
def loot(params: Params, state: State, counters: Counters) -> None:
    """A room's challenge may come back, but its treasure never does."""
    room = 1 << state.room
    counters.rooms += 1
    state.carried += params.rooms[state.room].treasure * (state.looted & room == 0)
    state.explored |= room
    state.looted |= room & params.hoards
    come_to(params, state, counters, state.cave)


@rule
def come_to(params: Params, state: State, counters: Counters, cave: int) -> None:
    """The hero is at a cave's mouth, or has only explored rooms to cross to it."""
    leave_room(state)
    state.cave, state.bound = cave, 0
    if cave == params.home:
        bank(params, state, counters, state.carried)
        state.carried = 0


@rule
def end_trip(params: Params, state: State) -> None:
    if params.reset_rooms:
        state.explored = 0


@rule
def rest(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    hero = state.hero
    if take_time(state, counters, params.time.rest) and state.cave == params.home:
        hero.hp, hero.armor = full_hp(params, hero), params.suits[hero.suit].hp
        end_trip(params, state)
    survey(params, state)
