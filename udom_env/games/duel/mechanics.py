"""Duel as the engine sees it; `udom_env.engine.mechanics` has the contract."""

from udom_env.dice.roll import Dice
from udom_env.engine.jit import rule
from udom_env.engine.mechanics import DICE, OVER, PLAYER, SceneFields
from udom_env.engine.records import Vec
from udom_env.games.duel.fight.advice import FightStyle, advise_fight
from udom_env.games.duel.fight.hero import fight_act, fight_legal
from udom_env.games.duel.fight.observe import observe_fight
from udom_env.games.duel.fight.records import (
    ATTACK,
    DECIDING,
    DOWN,
    FAILED_STYLE,
    FLED,
    NO_FAILURE,
    TALKED_DOWN,
    WON,
)
from udom_env.games.duel.fight.rounds import fight_proceed, start_fight
from udom_env.games.duel.state import Rules, State, Tally

__all__ = ["State", "Tally"]

# The one fight is the whole game, so `turn` never marks it as a scene to be reused.
SCENE = SceneFields(record="fight", stake="fight.hp", ceiling="fight.hp")


@rule
def start(rules: Rules, state: State) -> None:
    start_fight(rules.bout, state.fight, rules.hp, rules.armor)


@rule
def turn(state: State) -> int:
    stage = state.fight.stage
    if stage == DECIDING:
        return PLAYER
    return DICE if stage < WON else OVER


@rule
def offer(rules: Rules, state: State, mask: Vec[bool]) -> None:
    deciding = state.fight.stage == DECIDING
    for action in range(rules.action_count):
        mask[action] = deciding & fight_legal(rules.bout, state.fight, action)
    mask[ATTACK] = True


@rule
def act(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    _count(rules, state, tally, fight_act(rules.combat, rules.bout, state.fight, dice, action))


@rule
def proceed(rules: Rules, state: State, dice: Dice, tally: Tally) -> None:
    hp = state.fight.hp
    _count(rules, state, tally, fight_proceed(rules.combat, rules.bout, state.fight, dice))
    tally.wounds += hp - state.fight.hp


@rule
def _count(rules: Rules, state: State, tally: Tally, failed: int) -> None:
    stage = state.fight.stage
    tally.wins += stage == WON
    tally.parleys += stage == TALKED_DOWN
    tally.escapes += stage == FLED
    tally.deaths += stage == DOWN
    tally.skill_points += (failed != NO_FAILURE) & (rules.has_style | (failed != FAILED_STYLE))


@rule
def observe(rules: Rules, state: State, observation: Vec[float]) -> None:
    observe_fight(rules.combat, rules.bout, state.fight, observation, 0)


@rule
def derive(rules: Rules, state: State) -> None:
    """No field follows from the others."""


@rule
def advise(rules: Rules, state: State, style: FightStyle, mask: Vec[bool]) -> int:
    if state.fight.stage != DECIDING:
        return ATTACK
    return advise_fight(rules.bout, state.fight, style)
