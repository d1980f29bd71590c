"""How a scripted style plays a campaign: by a card of numbers that a person could keep."""

from typing import Annotated

from udom_env.api import I16, Flag, Record, Vec, blank, lowest, rule, size_of, unsigned
from udom_env.games.udom.caves.fights import fit_bout
from udom_env.games.udom.caves.hero import full_hp
from udom_env.games.udom.caves.rooms import chance_of
from udom_env.games.udom.caves.rules import (
    ACTIONS,
    FIRST_BLOW,
    FIRST_STEP,
    REST,
    SELL_GEL,
    WITHDRAW,
)
from udom_env.games.udom.caves.state import (
    CHOOSING,
    EXPLORING,
    FACING,
    FAR,
    FIGHT,
    FIGHTING,
    NO_FOE,
    TRAVELLING,
    Params,
    State,
)
from udom_env.games.udom.caves.travel import fit_traveller, route_of
from udom_env.games.udom.caves.world import MAX_ROOMS, MAX_WARES
from udom_env.games.udom.crossing.records import PRESS_ON, Traveller
from udom_env.games.udom.crossing.scripts import Habits, scripted_journey_action
from udom_env.games.udom.duel.fight.records import FIRST_ABILITY, Bout
from udom_env.games.udom.duel.fight.scripts import FightStyle, scripted_fight_action

NOTHING = -1

_first_learn, _first_train, _first_buy, _first_go, _first_enter, _first_play = (
    ACTIONS.first(f"{verb} {{}}") for verb in ("learn", "train", "buy", "go to", "enter", "play")
)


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
def scripted_action(params: Params, state: State, card: Card, mask: Vec[bool]) -> int:
    if state.phase == CHOOSING:
        return _first_play(params) + card.build
    if state.phase == FACING:
        return _way(params, state, card, mask)
    if state.phase == FIGHTING:
        bout = blank(Bout)
        fit_bout(params, state, bout)
        return campaign_action(params, state, scripted_fight_action(bout, state.fight, card.fight))
    if state.phase == TRAVELLING:
        return FIRST_STEP + _step(params, state, card, mask)
    if state.phase != EXPLORING:
        return REST
    action = _errand(params, state, card, mask)
    return _move(params, state, card, mask) if action == NOTHING else action


@rule
def _way(params: Params, state: State, card: Card, mask: Vec[bool]) -> int:
    room, late = params.rooms[state.room], _time_to_spare(params, state, card, state.cave) < 0
    health = _health(params, state, state.room)
    if room.foe == NO_FOE and (late or health < card.needs[state.room]):
        return WITHDRAW
    eagerness = card.favour[FIGHT] * (health >= card.to_fight[state.room])
    best, most = (FIGHT, float(eagerness)) if mask[FIGHT] else (WITHDRAW, -1.0)
    for way in range(FIGHT):
        chance = chance_of(params, state, state.room, way)
        if mask[way] and _practises(params, state, card, state.room, way):
            return way
        if mask[way] and chance > 0 and 100 * chance + card.favour[way] > most:
            best, most = way, 100 * chance + card.favour[way]
    return best


@rule
def _practises(params: Params, state: State, card: Card, room: int, way: int) -> bool:
    """Only until there are points enough for the next rank, so that it is not for ever."""
    hero, offered = state.hero, params.rooms[room].ways >> way & 1 == 1
    wanted = hero.ranks[way] < min(card.practice[way], params.max_ranks[way])
    short = hero.points[way] < min(hero.ranks[way] + 1, params.max_points)
    return offered & params.rooms[room].safe & params.safe_checks_teach & wanted & short


@rule
def _step(params: Params, state: State, card: Card, mask: Vec[bool]) -> int:
    traveller, route, journey = blank(Traveller), route_of(params, state), state.journey
    to_go = route.length - journey.at + params.caves[state.bound].stretches_to[params.home]
    if state.clock <= to_go + 1:
        return PRESS_ON
    fit_traveller(params, state, traveller)
    return scripted_journey_action(
        params.land, route, traveller, journey, card.habits, mask, FIRST_STEP
    )


@rule
def _errand(params: Params, state: State, card: Card, mask: Vec[bool]) -> int:
    """What takes no time."""
    weapon = params.weapons[state.hero.weapon]
    for slot in range(weapon.abilities * card.learns):
        if mask[_first_learn(params) + weapon.first_ability + slot]:
            return _first_learn(params) + weapon.first_ability + slot
    for action in range(_first_train(params), _first_go(params)):
        if mask[action] and (
            action < _first_buy(params) or card.wants[action - _first_buy(params)]
        ):
            return action
    return SELL_GEL if mask[SELL_GEL] else NOTHING


@rule
def _move(params: Params, state: State, card: Card, mask: Vec[bool]) -> int:
    hero, here, at_home = state.hero, params.caves[state.cave], state.cave == params.home
    wounds = full_hp(params, hero) + params.suits[hero.suit].hp - hero.hp - hero.armor
    if at_home and wounds >= card.rests_at and state.clock > 3 * params.time.rest:
        return REST
    dared, goal, most = _dared(params, state, card), params.home, 0.0
    next_rooms = _to_practise_in(params, state, card, dared & state.open)
    next_rooms = next_rooms or _prospect(params, state, card, state.cave, dared)[1] & state.open
    if next_rooms:
        return _first_enter(params) + lowest(next_rooms)
    fit = at_home or (hero.hp + hero.armor >= card.sets_out_with and state.carried < card.banks_at)
    for cave in range(params.count.caves * fit):
        worth = _prospect(params, state, card, cave, dared)[0]
        if cave != state.cave and worth > most:
            goal, most = cave, worth
    if goal == state.cave:
        return REST if at_home else _any_move(params, mask)
    if state.tunnels >> goal & 1:
        return _first_go(params) + goal
    on_foot = here.stretches_to[goal] < FAR
    return _first_go(params) + here.next_to[goal] if on_foot else _any_move(params, mask)


@rule
def _dared(params: Params, state: State, card: Card) -> int:
    rooms = 0
    for room in range(params.count.rooms):
        rooms |= (_health(params, state, room) >= card.needs[room]) << room
    return rooms


@rule
def _health(params: Params, state: State, room: int) -> int:
    return state.hero.hp + state.hero.armor * (params.rooms[room].foe != NO_FOE)


@rule
def _to_practise_in(params: Params, state: State, card: Card, rooms: int) -> int:
    """One of these rooms, as a set, if there is one and there is time."""
    while rooms and _time_to_spare(params, state, card, state.cave) >= params.time.room:
        room, rooms = lowest(rooms), rooms & rooms - 1
        for way in range(FIGHT * params.rooms[room].safe):
            if _practises(params, state, card, room, way):
                return 1 << room
    return 0


@rule
def _prospect(params: Params, state: State, card: Card, cave: int, dared: int) -> tuple[float, int]:
    """A cave's treasure for each watch that it takes, and the way to its best room."""
    walk = params.caves[state.cave].stretches_to[cave]
    spare = _time_to_spare(params, state, card, cave) - walk
    if spare < params.time.room:
        return 0.0, 0
    known = state.explored * (cave == state.cave or not params.reset_rooms)
    treasure, rooms, best, best_path = 0, 0, 0.0, 0
    hoards = params.caves[cave].within & params.hoards & ~state.looted
    while hoards:
        room, hoards = lowest(hoards), hoards & hoards - 1
        prize, path = params.rooms[room].treasure, params.caves[cave].paths[room] & ~known
        time = size_of(path) * params.time.room
        if path & ~dared == 0 and time <= spare:
            treasure, rooms = treasure + prize, rooms | path
            if prize / time > best:
                best, best_path = prize / time, path
    stroll = card.roams * 1e-3  # less than any treasure
    return (treasure + stroll) / (1 + walk + size_of(rooms) * params.time.room), best_path


@rule
def _time_to_spare(params: Params, state: State, card: Card, cave: int) -> int:
    """Watches, for someone who is in this cave now."""
    way_home = params.caves[cave].stretches_to[params.home]
    return state.clock - way_home - card.slack * (way_home > 0)


@rule
def _any_move(params: Params, mask: Vec[bool]) -> int:
    for action in range(_first_go(params), _first_enter(params)):
        if mask[action]:
            return action
    return REST


@rule
def campaign_action(params: Params, state: State, action: int) -> int:
    """The campaign's number for one of the fight's actions."""
    skipped = params.weapons[unsigned(state.hero.weapon)].first_ability
    return FIRST_BLOW + action + skipped * (action >= FIRST_ABILITY)
