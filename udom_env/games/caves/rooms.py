"""Underground: which rooms are open, and the ways through one that are not a fight."""

from udom_env.dice.roll import Dice, passes, roll
from udom_env.engine.bits import lowest
from udom_env.engine.jit import rule
from udom_env.engine.memory import unsigned
from udom_env.games.caves.hero import bank, earn_point, finish, full_hp, take_time
from udom_env.games.caves.state import (
    EXPLORING,
    FACING,
    FIGHT,
    NO_FOE,
    NO_HARM,
    PASSING,
    Rules,
    State,
    Tally,
)


@rule
def survey(rules: Rules, state: State) -> None:
    """Explored rooms are free to cross, so whatever lies next to them is within reach."""
    entrances = rules.caves[unsigned(state.cave)].entrances
    near = _spread(rules, entrances, state.explored)
    state.open, state.tunnels = near & ~state.explored, 0
    walked_to = near & state.explored & rules.entrances & ~entrances
    for cave in range(rules.count.caves if walked_to else 0):
        state.tunnels |= (rules.caves[cave].entrances & walked_to != 0) << cave
    if not rules.may_practice:
        prizes = (rules.hoards & ~state.looted | rules.entrances & ~entrances) & ~state.explored
        state.open &= _spread(rules, prizes, ~near & ~state.explored)


@rule
def _spread(rules: Rules, rooms: int, passable: int) -> int:
    """These rooms, and all that can be got to from them by crossing passable ones."""
    crossed = 0
    while rooms & passable & ~crossed != 0:
        room = lowest(rooms & passable & ~crossed)
        crossed |= 1 << room
        rooms |= rules.rooms[unsigned(room)].doors
    return rooms


@rule
def chance_of(rules: Rules, state: State, room: int, way: int) -> float:
    pool = unsigned(state.hero.pools[unsigned(way)])
    return rules.checks[unsigned(room)][unsigned(way)].chance[pool]


@rule
def ways_through(rules: Rules, state: State) -> int:
    """A bit for each. Every check in a room risks the same, so a worse one is only practice."""
    ways: int = rules.rooms[unsigned(state.room)].ways
    if not rules.may_practice:
        best = 0.0
        for way in range(FIGHT):
            best = max(best, chance_of(rules, state, state.room, way))
        for way in range(FIGHT):
            chance = chance_of(rules, state, state.room, way)
            ways &= ~(((chance < best) | (chance == 0)) << way)
    return ways


@rule
def enter(rules: Rules, state: State, tally: Tally, room: int) -> None:
    if take_time(state, tally, rules.time.room):
        state.room, state.phase = room, FACING if rules.rooms[room].guarded else PASSING


@rule
def attempt(rules: Rules, state: State, dice: Dice, tally: Tally, way: int) -> bool:
    """Make a room's check. Returns whether its foe now attacks."""
    hero, room = state.hero, rules.rooms[state.room]
    tally.checks += 1
    if passes(dice, rules.checks[state.room][way].dice[hero.pools[way]]):
        state.phase = PASSING
        return False
    if rules.safe_checks_teach or not room.safe:
        earn_point(rules, hero, tally, way)
    if room.harm != NO_HARM:
        hero.hp = max(hero.hp - roll(dice, room.harm), 0)
    if hero.hp == 0:
        finish(state, tally)
    elif room.foe == NO_FOE:
        take_time(state, tally, rules.time.retry)
    return (hero.hp > 0) & (room.foe != NO_FOE)


@rule
def leave_room(state: State) -> None:
    state.room, state.phase = 0, EXPLORING


@rule
def loot(rules: Rules, state: State, tally: Tally) -> None:
    """A room's challenge may come back, but its treasure never does."""
    room = 1 << state.room
    tally.rooms += 1
    state.carried += rules.rooms[state.room].treasure * (state.looted & room == 0)
    state.explored |= room
    state.looted |= room & rules.hoards
    come_to(rules, state, tally, state.cave)


@rule
def come_to(rules: Rules, state: State, tally: Tally, cave: int) -> None:
    """The hero is at a cave's mouth, or has only explored rooms to cross to it."""
    leave_room(state)
    state.cave, state.bound = cave, 0
    if cave == rules.home:
        bank(rules, state, tally, state.carried)
        state.carried = 0


@rule
def end_trip(rules: Rules, state: State) -> None:
    if rules.reset_rooms:
        state.explored = 0


@rule
def rest(rules: Rules, state: State, tally: Tally) -> None:
    hero = state.hero
    if take_time(state, tally, rules.time.rest) and state.cave == rules.home:
        hero.hp, hero.armor = full_hp(rules, hero), rules.suits[hero.suit].hp
        end_trip(rules, state)
