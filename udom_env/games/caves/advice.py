"""How a scripted style plays a campaign: by a card of numbers that a person could keep."""

from typing import Annotated

from udom_env.engine.bits import lowest, size_of
from udom_env.engine.jit import rule
from udom_env.engine.memory import blank
from udom_env.engine.records import I16, Flag, Record, Vec
from udom_env.games.caves.fights import BOUT, campaign_action, fit_bout
from udom_env.games.caves.hero import full_hp
from udom_env.games.caves.limits import MAX_ROOMS, MAX_WARES
from udom_env.games.caves.rooms import chance_of
from udom_env.games.caves.state import (
    CHOOSING,
    EXPLORING,
    FACING,
    FAR,
    FIGHT,
    FIGHTING,
    FIRST_STEP,
    NO_FOE,
    REST,
    SELL_GEL,
    TRAVELLING,
    WITHDRAW,
    Rules,
    State,
)
from udom_env.games.caves.travel import TRAVELLER, fit_traveller, route_of
from udom_env.games.crossing.advice import Habits, journey_advise
from udom_env.games.crossing.records import PRESS_ON
from udom_env.games.duel.fight.advice import FightStyle, advise_fight

NOTHING = -1


class Card(Record):
    """*Health* is HP and armor together, or HP alone in a room with no foe."""

    build: I16
    favour: Annotated[Vec[I16], 5]  # percentage points added to each way's chance; a fight has 0
    practice: Annotated[Vec[I16], 4]  # the rank up to which to fail safe checks on purpose
    needs: Annotated[Vec[I16], MAX_ROOMS]  # the least health with which to face each room,
    to_fight: Annotated[Vec[I16], MAX_ROOMS]  # and with which to favour a fight there
    wants: Annotated[Vec[I16], MAX_WARES]  # 1 for each ware to buy
    slack: I16  # watches to keep in hand, beyond the straight way home
    rests_at: I16  # health lost
    sets_out_with: I16  # the least health with which to go anywhere but home
    banks_at: I16  # treasure carried
    learns: Flag  # abilities, and before ranks
    roams: Flag  # with nothing left to raid, walks the routes for gel
    fight: FightStyle
    habits: Habits


@rule
def advise(rules: Rules, state: State, card: Card, mask: Vec[bool]) -> int:
    if state.phase == CHOOSING:
        return rules.first.play + card.build
    if state.phase == FACING:
        return _way(rules, state, card, mask)
    if state.phase == FIGHTING:
        bout = blank(BOUT)
        fit_bout(rules, state, bout)
        return campaign_action(rules, state, advise_fight(bout, state.fight, card.fight))
    if state.phase == TRAVELLING:
        return FIRST_STEP + _step(rules, state, card, mask)
    if state.phase != EXPLORING:
        return REST
    action = _errand(rules, state, card, mask)
    return _move(rules, state, card, mask) if action == NOTHING else action


@rule
def _way(rules: Rules, state: State, card: Card, mask: Vec[bool]) -> int:
    room, late = rules.rooms[state.room], _time_to_spare(rules, state, card, state.cave) < 0
    health = _health(rules, state, state.room)
    if room.foe == NO_FOE and (late or health < card.needs[state.room]):
        return WITHDRAW
    eagerness = card.favour[FIGHT] * (health >= card.to_fight[state.room])
    best, most = (FIGHT, float(eagerness)) if mask[FIGHT] else (WITHDRAW, -1.0)
    for way in range(FIGHT):
        chance = chance_of(rules, state, state.room, way)
        if mask[way] and _practises(rules, state, card, state.room, way):
            return way
        if mask[way] and chance > 0 and 100 * chance + card.favour[way] > most:
            best, most = way, 100 * chance + card.favour[way]
    return best


@rule
def _practises(rules: Rules, state: State, card: Card, room: int, way: int) -> bool:
    """Only until there are points enough for the next rank, so that it is not for ever."""
    hero, offered = state.hero, rules.rooms[room].ways >> way & 1 == 1
    wanted = hero.ranks[way] < min(card.practice[way], rules.max_ranks[way])
    short = hero.points[way] < min(hero.ranks[way] + 1, rules.max_points)
    return offered & rules.rooms[room].safe & rules.safe_checks_teach & wanted & short


@rule
def _step(rules: Rules, state: State, card: Card, mask: Vec[bool]) -> int:
    traveller, route, journey = blank(TRAVELLER), route_of(rules, state), state.journey
    to_go = route.length - journey.at + rules.caves[state.bound].stretches_to[rules.home]
    if state.clock <= to_go + 1:
        return PRESS_ON
    fit_traveller(rules, state, traveller)
    return journey_advise(rules.land, route, traveller, journey, card.habits, mask, FIRST_STEP)


@rule
def _errand(rules: Rules, state: State, card: Card, mask: Vec[bool]) -> int:
    """What takes no time."""
    first, weapon = rules.first, rules.weapons[state.hero.weapon]
    for slot in range(weapon.abilities * card.learns):
        if mask[first.learn + weapon.first_ability + slot]:
            return first.learn + weapon.first_ability + slot
    for action in range(first.train, first.go):
        if mask[action] and (action < first.buy or card.wants[action - first.buy]):
            return action
    return SELL_GEL if mask[SELL_GEL] else NOTHING


@rule
def _move(rules: Rules, state: State, card: Card, mask: Vec[bool]) -> int:
    hero, here, at_home = state.hero, rules.caves[state.cave], state.cave == rules.home
    wounds = full_hp(rules, hero) + rules.suits[hero.suit].hp - hero.hp - hero.armor
    if at_home and wounds >= card.rests_at and state.clock > 3 * rules.time.rest:
        return REST
    dared, goal, most = _dared(rules, state, card), rules.home, 0.0
    next_rooms = _to_practise_in(rules, state, card, dared & state.open)
    next_rooms = next_rooms or _prospect(rules, state, card, state.cave, dared)[1] & state.open
    if next_rooms:
        return rules.first.enter + lowest(next_rooms)
    fit = at_home or (hero.hp + hero.armor >= card.sets_out_with and state.carried < card.banks_at)
    for cave in range(rules.count.caves * fit):
        worth = _prospect(rules, state, card, cave, dared)[0]
        if cave != state.cave and worth > most:
            goal, most = cave, worth
    if goal == state.cave:
        return REST if at_home else _any_move(rules, mask)
    if state.tunnels >> goal & 1:
        return rules.first.go + goal
    on_foot = here.stretches_to[goal] < FAR
    return rules.first.go + here.next_to[goal] if on_foot else _any_move(rules, mask)


@rule
def _dared(rules: Rules, state: State, card: Card) -> int:
    rooms = 0
    for room in range(rules.count.rooms):
        rooms |= (_health(rules, state, room) >= card.needs[room]) << room
    return rooms


@rule
def _health(rules: Rules, state: State, room: int) -> int:
    return state.hero.hp + state.hero.armor * (rules.rooms[room].foe != NO_FOE)


@rule
def _to_practise_in(rules: Rules, state: State, card: Card, rooms: int) -> int:
    """One of these rooms, as a set, if there is one and there is time."""
    while rooms and _time_to_spare(rules, state, card, state.cave) >= rules.time.room:
        room, rooms = lowest(rooms), rooms & rooms - 1
        for way in range(FIGHT * rules.rooms[room].safe):
            if _practises(rules, state, card, room, way):
                return 1 << room
    return 0


@rule
def _prospect(rules: Rules, state: State, card: Card, cave: int, dared: int) -> tuple[float, int]:
    """A cave's treasure for each watch that it takes, and the way to its best room."""
    walk = rules.caves[state.cave].stretches_to[cave]
    spare = _time_to_spare(rules, state, card, cave) - walk
    if spare < rules.time.room:
        return 0.0, 0
    known = state.explored * (cave == state.cave or not rules.reset_rooms)
    treasure, rooms, best, best_path = 0, 0, 0.0, 0
    hoards = rules.caves[cave].within & rules.hoards & ~state.looted
    while hoards:
        room, hoards = lowest(hoards), hoards & hoards - 1
        prize, path = rules.rooms[room].treasure, rules.caves[cave].paths[room] & ~known
        time = size_of(path) * rules.time.room
        if path & ~dared == 0 and time <= spare:
            treasure, rooms = treasure + prize, rooms | path
            if prize / time > best:
                best, best_path = prize / time, path
    stroll = card.roams * 1e-3  # less than any treasure
    return (treasure + stroll) / (1 + walk + size_of(rooms) * rules.time.room), best_path


@rule
def _time_to_spare(rules: Rules, state: State, card: Card, cave: int) -> int:
    """Watches, for someone who is in this cave now."""
    way_home = rules.caves[cave].stretches_to[rules.home]
    return state.clock - way_home - card.slack * (way_home > 0)


@rule
def _any_move(rules: Rules, mask: Vec[bool]) -> int:
    for action in range(rules.first.go, rules.first.enter):
        if mask[action]:
            return action
    return REST
