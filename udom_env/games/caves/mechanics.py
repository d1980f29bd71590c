"""Caves as the engine sees it; `udom_env.engine.mechanics` has the contract."""

from udom_env.dice.roll import Dice
from udom_env.engine.jit import rule
from udom_env.engine.mechanics import DICE, OVER, PLAYER, SceneFields
from udom_env.games.caves.advice import advise
from udom_env.games.caves.fights import after_fight, begin_fight, fight_on, roll_fight
from udom_env.games.caves.hero import buy, choose, gather_pools, learn, sell_gel, train
from udom_env.games.caves.observe import observe
from udom_env.games.caves.offer import offer
from udom_env.games.caves.rooms import attempt, enter, leave_room, loot, rest, survey
from udom_env.games.caves.state import (
    CHOOSING,
    ENDED,
    FACING,
    FIGHT,
    FIGHTING,
    PASSING,
    REST,
    SELL_GEL,
    TRAVELLING,
    WITHDRAW,
    Rules,
    State,
    Tally,
)
from udom_env.games.caves.travel import after_journey, go_to, roll_journey, travel_on
from udom_env.games.crossing.records import ARRIVED
from udom_env.games.duel.fight.records import WON

__all__ = ["State", "Tally", "advise", "observe", "offer"]

# A fight gives skill points, which lie outside its record, so `turn` never marks it as a scene.
SCENE = SceneFields(record="fight", stake="fight.hp", ceiling="fight.hp")


@rule
def start(rules: Rules, state: State) -> None:
    state.cave, state.clock, state.purse = rules.home, rules.watches, rules.purse


@rule
def turn(state: State) -> int:
    if state.fight.stage | state.journey.stage | (state.phase == PASSING):
        return DICE
    return OVER if state.phase == ENDED else PLAYER


@rule
def act(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    if state.phase == TRAVELLING:
        travel_on(rules, state, dice, tally, action)
    elif state.phase == FIGHTING:
        fight_on(rules, state, dice, tally, action)
    elif state.phase == FACING:
        if action == WITHDRAW:
            leave_room(state)
        elif action == FIGHT or attempt(rules, state, dice, tally, action):
            begin_fight(rules, state, tally, action == FIGHT)
    elif rules.first.enter <= action < rules.first.play:
        enter(rules, state, tally, action - rules.first.enter)
    else:
        _between_rooms(rules, state, tally, action)
        derive(rules, state)


@rule
def _between_rooms(rules: Rules, state: State, tally: Tally, action: int) -> None:
    first = rules.first
    if action == REST:
        rest(rules, state, tally)
    elif action == SELL_GEL:
        sell_gel(rules, state, tally)
    elif action < first.train:
        learn(rules, state.hero, action - first.learn)
    elif action < first.buy:
        train(state.hero, action - first.train)
    elif action < first.go:
        buy(rules, state, tally, rules.wares[action - first.buy])
    elif action < first.enter:
        go_to(rules, state, tally, action - first.go)
    else:
        choose(rules, state, action - first.play)


@rule
def proceed(rules: Rules, state: State, dice: Dice, tally: Tally) -> None:
    if state.phase == FIGHTING:
        if state.fight.stage < WON:
            roll_fight(rules, state, dice, tally)
        else:
            after_fight(state, tally)
    elif state.phase == TRAVELLING and state.journey.stage < ARRIVED:
        roll_journey(rules, state, dice, tally)
    else:
        if state.phase == PASSING:
            loot(rules, state, tally)
        else:
            after_journey(rules, state, tally)
        survey(rules, state)


@rule
def derive(rules: Rules, state: State) -> None:
    if state.phase != CHOOSING:
        gather_pools(rules, state.hero)
        survey(rules, state)
