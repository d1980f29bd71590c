"""The whole state as floats. `features.py` names them in the same order."""

from udom_env.engine.bits import spread_word
from udom_env.engine.jit import rule
from udom_env.engine.lanes import scaled, store_scaled
from udom_env.engine.memory import unsigned
from udom_env.engine.records import Vec
from udom_env.games.caves.fights import stock_bout
from udom_env.games.caves.rooms import chance_of
from udom_env.games.caves.state import (
    CHOOSING,
    ENDED,
    FACING,
    FIGHT,
    FIGHTING,
    TRAVELLING,
    Rules,
    Sheet,
    State,
)
from udom_env.games.caves.travel import route_of
from udom_env.games.crossing.observe import journey_observe
from udom_env.games.duel.fight.observe import ARMOR, HP, observe_fight

CLOCK, CARRIED, PURSE, GEL, FIRST_CHANCE = range(5)
FIRST_PHASE = FIRST_CHANCE + FIGHT
SKILL_SCALE = 8


@rule
def observe(rules: Rules, state: State, row: Vec[float]) -> None:
    hero, journey, column, scale = state.hero, state.journey, rules.column, rules.scale
    row[CLOCK] = scaled(state.clock, scale.clock)
    row[CARRIED] = scaled(state.carried, scale.carried)
    row[PURSE] = scaled(state.purse, scale.purse)
    row[GEL] = scaled(hero.gel + journey.gel, scale.gel)
    row[unsigned(FIRST_PHASE + state.phase % ENDED)] = state.phase != ENDED
    row[unsigned(column.cave + state.cave)] = 1
    if state.phase == CHOOSING:
        return
    _observe_sheet(rules, hero, row)
    spread_word(state.explored, rules.count.rooms, row, column.explored)
    spread_word(state.looted, rules.count.rooms, row, column.looted)
    if state.phase == FIGHTING:
        row[unsigned(column.room + state.room)] = 1
        observe_fight(rules.combat, stock_bout(rules, state), state.fight, row, column.fight)
        return
    row[unsigned(column.fight + HP)] = scaled(hero.hp + journey.hp, rules.combat.scale.hp)
    armor = hero.armor + journey.armor
    row[unsigned(column.fight + ARMOR)] = scaled(armor, rules.combat.scale.armor)
    if state.phase == TRAVELLING:
        row[unsigned(column.bound + state.bound)] = 1
        journey_observe(rules.land, route_of(rules, state), journey, row, column.journey)
    elif state.phase == FACING:
        row[unsigned(column.room + state.room)] = 1
        for way in range(FIGHT):
            row[FIRST_CHANCE + way] = chance_of(rules, state, state.room, way)


@rule
def _observe_sheet(rules: Rules, hero: Sheet, row: Vec[float]) -> None:
    """Skills go first: all that can be stored are written, and the spare ones are zeros."""
    column = rules.column
    store_scaled(hero.ranks, 1 / SKILL_SCALE, row, column.ranks)
    store_scaled(hero.points, 1 / SKILL_SCALE, row, column.points)
    row[unsigned(column.build + hero.build)] = 1
    row[unsigned(column.weapon + hero.weapon)] = 1
    row[unsigned(column.suit + hero.suit)] = 1
    spread_word(rules.tools_in_order[unsigned(hero.tools)], rules.count.tools, row, column.tools)
    spread_word(hero.abilities, rules.count.abilities, row, column.abilities)
