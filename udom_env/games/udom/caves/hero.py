"""The hero between rooms: skill points, lessons, gear, gel and the clock."""

from udom_env.api import Dice, clear, greater, rule, unsigned
from udom_env.games.udom.caves.state import (
    ARMOR,
    ENDED,
    FIGHT,
    NO_SKILL,
    WEAPON,
    Counters,
    Params,
    Sheet,
    State,
    Ware,
)
from udom_env.games.udom.caves.world import TOOL_SETS, TOOLS_A_CHALLENGE
from udom_env.games.udom.hero.system import rank_cost


@rule
def full_hp(params: Params, hero: Sheet) -> int:
    return params.heroes[unsigned(hero.build)].start.hp


@rule
def gather_pools(params: Params, hero: Sheet) -> None:
    """Look up what the hero now rolls in each challenge."""
    pools = params.heroes[unsigned(hero.build)].pools
    for skill in range(FIGHT):
        rank = unsigned(hero.ranks[skill])
        hero.pools[skill] = pools[skill][unsigned(hero.suit)][_tools_for(hero, skill)][rank]
    style = params.weapons[hero.weapon].skill
    rank = 0 if style == NO_SKILL else hero.ranks[style]
    hero.pools[FIGHT] = pools[FIGHT][hero.weapon][_tools_for(hero, FIGHT)][rank]


@rule
def _tools_for(hero: Sheet, challenge: int) -> int:
    return unsigned(hero.tools >> TOOLS_A_CHALLENGE * challenge & TOOL_SETS - 1)


@rule
def earn_point(params: Params, hero: Sheet, counters: Counters, skill: int) -> None:
    """For a failed check."""
    if skill != NO_SKILL and hero.points[skill] < params.max_points:
        hero.points[skill] += 1
        counters.skill_points += 1


@rule
def trainable(params: Params, hero: Sheet) -> int:
    """A bit for each skill. Rank n costs n points, so the next needs more points than the rank."""
    return greater(hero.points, hero.ranks) & greater(params.max_ranks, hero.ranks)


@rule
def train(params: Params, hero: Sheet, dice: Dice, counters: Counters, skill: int) -> None:
    hero.ranks[skill] += 1
    hero.points[skill] -= rank_cost(hero.ranks[skill])
    gather_pools(params, hero)


@rule
def can_learn(params: Params, hero: Sheet, number: int) -> bool:
    ability = params.abilities[unsigned(number)]
    style, new = unsigned(ability.skill), hero.abilities >> number & 1 == 0
    return new & (hero.points[style] >= ability.cost) & (hero.ranks[style] >= ability.rank)


@rule
def learn(params: Params, hero: Sheet, dice: Dice, counters: Counters, number: int) -> None:
    ability = params.abilities[number]
    hero.points[ability.skill] -= ability.cost
    hero.abilities |= 1 << number


@rule
def can_buy(state: State, ware: Ware) -> bool:
    hero = state.hero
    held = hero.weapon if ware.kind == WEAPON else hero.suit
    owned = held == ware.number if ware.kind <= ARMOR else hero.tools >> ware.number & 1 == 1
    return (state.purse >= ware.price) & (not owned)


@rule
def buy(params: Params, state: State, dice: Dice, counters: Counters, number: int) -> None:
    """A weapon or an armor takes the place of the old one."""
    hero, ware = state.hero, params.wares[number]
    state.purse -= ware.price
    counters.spent += ware.price
    if ware.kind == WEAPON:
        hero.weapon = ware.number
    elif ware.kind == ARMOR:
        hero.suit, hero.armor = ware.number, params.suits[ware.number].hp
    else:
        hero.tools |= 1 << ware.number
    gather_pools(params, hero)


@rule
def sell_gel(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    counters.sold += state.hero.gel
    bank(params, state, counters, state.hero.gel * params.gel_price)
    state.hero.gel = 0


@rule
def bank(params: Params, state: State, counters: Counters, treasure: int) -> None:
    counters.treasure += treasure
    state.purse = min(state.purse + treasure, params.most_purse)


@rule
def take_time(state: State, counters: Counters, watches: int) -> bool:
    """False if there is not so much left, which ends the game."""
    if watches > state.clock:
        finish(state, counters)
        return False
    state.clock -= watches
    counters.watches += watches
    return True


@rule
def finish(state: State, counters: Counters) -> None:
    """Out of time, or dead. What is not at home by now is lost."""
    hero, journey = state.hero, state.journey
    hero.hp += journey.hp
    hero.armor += journey.armor
    counters.deaths += hero.hp == 0
    counters.lost += state.carried
    clear(journey)
    hero.gel = state.carried = state.clock = state.room = state.bound = 0
    state.phase = ENDED
