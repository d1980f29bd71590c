"""The hero between rooms: skill points, lessons, gear, gel and the clock."""

from udom_env.engine.jit import rule
from udom_env.engine.lanes import greater
from udom_env.engine.memory import clear, copy, unsigned
from udom_env.games.caves.limits import TOOL_SETS, TOOLS_A_CHALLENGE
from udom_env.games.caves.state import (
    ARMOR,
    ENDED,
    EXPLORING,
    FIGHT,
    NO_SKILL,
    WEAPON,
    Rules,
    Sheet,
    State,
    Tally,
    Ware,
)
from udom_env.hero.system import rank_cost

_rank_cost = rule(rank_cost)


@rule
def choose(rules: Rules, state: State, build: int) -> None:
    copy(state.hero, rules.heroes[build].start)
    state.phase = EXPLORING


@rule
def full_hp(rules: Rules, hero: Sheet) -> int:
    return rules.heroes[unsigned(hero.build)].start.hp


@rule
def gather_pools(rules: Rules, hero: Sheet) -> None:
    """Look up what the hero now rolls in each challenge."""
    pools = rules.heroes[unsigned(hero.build)].pools
    for skill in range(FIGHT):
        rank = unsigned(hero.ranks[skill])
        hero.pools[skill] = pools[skill][unsigned(hero.suit)][_tools_for(hero, skill)][rank]
    style = rules.weapons[hero.weapon].skill
    rank = 0 if style == NO_SKILL else hero.ranks[style]
    hero.pools[FIGHT] = pools[FIGHT][hero.weapon][_tools_for(hero, FIGHT)][rank]


@rule
def _tools_for(hero: Sheet, challenge: int) -> int:
    return unsigned(hero.tools >> TOOLS_A_CHALLENGE * challenge & TOOL_SETS - 1)


@rule
def earn_point(rules: Rules, hero: Sheet, tally: Tally, skill: int) -> None:
    """For a failed check."""
    if skill != NO_SKILL and hero.points[skill] < rules.max_points:
        hero.points[skill] += 1
        tally.skill_points += 1


@rule
def trainable(rules: Rules, hero: Sheet) -> int:
    """A bit for each skill. Rank n costs n points, so the next needs more points than the rank."""
    return greater(hero.points, hero.ranks) & greater(rules.max_ranks, hero.ranks)


@rule
def train(hero: Sheet, skill: int) -> None:
    hero.ranks[skill] += 1
    hero.points[skill] -= _rank_cost(hero.ranks[skill])


@rule
def can_learn(rules: Rules, hero: Sheet, number: int) -> bool:
    ability = rules.abilities[unsigned(number)]
    style, new = unsigned(ability.skill), hero.abilities >> number & 1 == 0
    return new & (hero.points[style] >= ability.cost) & (hero.ranks[style] >= ability.rank)


@rule
def learn(rules: Rules, hero: Sheet, number: int) -> None:
    ability = rules.abilities[number]
    hero.points[ability.skill] -= ability.cost
    hero.abilities |= 1 << number


@rule
def can_buy(state: State, ware: Ware) -> bool:
    hero = state.hero
    held = hero.weapon if ware.kind == WEAPON else hero.suit
    owned = held == ware.number if ware.kind <= ARMOR else hero.tools >> ware.number & 1 == 1
    return (state.purse >= ware.price) & (not owned)


@rule
def buy(rules: Rules, state: State, tally: Tally, ware: Ware) -> None:
    """A weapon or an armor takes the place of the old one."""
    hero = state.hero
    state.purse -= ware.price
    tally.spent += ware.price
    if ware.kind == WEAPON:
        hero.weapon = ware.number
    elif ware.kind == ARMOR:
        hero.suit, hero.armor = ware.number, rules.suits[ware.number].hp
    else:
        hero.tools |= 1 << ware.number


@rule
def sell_gel(rules: Rules, state: State, tally: Tally) -> None:
    tally.sold += state.hero.gel
    bank(rules, state, tally, state.hero.gel * rules.gel_price)
    state.hero.gel = 0


@rule
def bank(rules: Rules, state: State, tally: Tally, treasure: int) -> None:
    tally.treasure += treasure
    state.purse = min(state.purse + treasure, rules.most_purse)


@rule
def take_time(state: State, tally: Tally, watches: int) -> bool:
    """False if there is not so much left, which ends the game."""
    if watches > state.clock:
        finish(state, tally)
        return False
    state.clock -= watches
    tally.watches += watches
    return True


@rule
def finish(state: State, tally: Tally) -> None:
    """Out of time, or dead. What is not at home by now is lost."""
    hero, journey = state.hero, state.journey
    hero.hp += journey.hp
    hero.armor += journey.armor
    tally.deaths += hero.hp == 0
    tally.lost += state.carried
    clear(journey)
    hero.gel = state.carried = state.clock = state.room = state.bound = 0
    state.phase = ENDED
