"""Which actions are legal."""

from udom_env.engine.bits import spread_word
from udom_env.engine.jit import rule
from udom_env.engine.lanes import greater
from udom_env.engine.memory import blank, unsigned
from udom_env.engine.records import Vec
from udom_env.games.caves.fights import BOUT, fit_bout
from udom_env.games.caves.hero import can_buy, can_learn, trainable
from udom_env.games.caves.rooms import ways_through
from udom_env.games.caves.state import (
    CHOOSING,
    EXPLORING,
    FACING,
    FIGHTING,
    FIRST_BLOW,
    FIRST_STEP,
    FIRST_USE,
    REST,
    SELL_GEL,
    TRAVELLING,
    WITHDRAW,
    Rules,
    State,
)
from udom_env.games.caves.travel import TRAVELLER, fit_traveller, route_of
from udom_env.games.crossing.journey import journey_offer
from udom_env.games.duel.fight.hero import fight_legal
from udom_env.games.duel.fight.records import FIRST_ABILITY


@rule
def offer(rules: Rules, state: State, mask: Vec[bool]) -> None:
    if state.phase == TRAVELLING:
        traveller = blank(TRAVELLER)
        fit_traveller(rules, state, traveller)
        route = route_of(rules, state)
        journey_offer(rules.land, route, traveller, state.journey, mask, FIRST_STEP)
    elif state.phase == EXPLORING:
        _offer_moves(rules, state, mask)
        _offer_lessons(rules, state, mask)
    elif state.phase == FIGHTING:
        _offer_blows(rules, state, mask)
    elif state.phase == FACING:
        spread_word(ways_through(rules, state) | 1 << WITHDRAW, WITHDRAW + 1, mask, 0)
    elif state.phase == CHOOSING:
        spread_word((1 << rules.count.heroes) - 1, rules.count.heroes, mask, rules.first.play)
    else:
        mask[REST] = True


@rule
def _offer_blows(rules: Rules, state: State, mask: Vec[bool]) -> None:
    bout, weapon, legal = blank(BOUT), rules.weapons[unsigned(state.hero.weapon)], 0
    fit_bout(rules, state, bout)
    for action in range(FIRST_ABILITY + weapon.abilities):
        legal |= fight_legal(bout, state.fight, action) << action
    spread_word(legal, FIRST_ABILITY, mask, FIRST_BLOW)
    spread_word(legal >> FIRST_ABILITY, weapon.abilities, mask, FIRST_USE + weapon.first_ability)


@rule
def _offer_moves(rules: Rules, state: State, mask: Vec[bool]) -> None:
    at_home, wares = state.cave == rules.home, 0
    caves = state.tunnels | rules.caves[unsigned(state.cave)].overland
    for ware in range(rules.count.wares * (at_home & rules.may_buy)):
        wares |= can_buy(state, rules.wares[unsigned(ware)]) << ware
    spread_word(wares, rules.count.wares, mask, rules.first.buy)
    spread_word(caves, rules.count.caves, mask, rules.first.go)
    spread_word(state.open, rules.count.rooms, mask, rules.first.enter)
    mask[REST] = at_home | (caves == 0)  # someone who is stranded can at least let time pass
    mask[SELL_GEL] = at_home & (state.hero.gel > 0)


@rule
def _offer_lessons(rules: Rules, state: State, mask: Vec[bool]) -> None:
    hero, abilities = state.hero, 0
    skills = trainable(rules, hero) * rules.may_train
    spread_word(skills, rules.count.skills, mask, rules.first.train)
    if rules.may_learn and greater(hero.points, rules.short_of_an_ability):
        for ability in range(rules.count.abilities):
            abilities |= can_learn(rules, hero, ability) << ability
        spread_word(abilities, rules.count.abilities, mask, rules.first.learn)
