"""Crossing as the engine sees it; `udom_env.engine.mechanics` has the contract."""

from udom_env.dice.roll import Dice
from udom_env.engine.jit import rule
from udom_env.engine.mechanics import DICE, OVER, PLAYER, SceneFields
from udom_env.engine.records import Vec
from udom_env.games.crossing.advice import Habits, journey_advise
from udom_env.games.crossing.journey import (
    journey_act,
    journey_offer,
    journey_proceed,
    journey_start,
)
from udom_env.games.crossing.observe import journey_observe
from udom_env.games.crossing.records import ARRIVED, DECIDING, PERISHED, PRESS_ON, RETURNED
from udom_env.games.crossing.state import Rules, State, Tally

__all__ = ["State", "Tally"]

# The journey is the whole game and is played once, so no turn is marked as in a scene.
SCENE = SceneFields(record="journey", stake="journey.hp", ceiling="journey.hp")

HP, ARMOR, GEL, JOURNEY = range(4)  # places in the observation


@rule
def start(rules: Rules, state: State) -> None:
    journey_start(rules.land, state.journey, rules.hero.full_hp, rules.armor, 0)


@rule
def turn(state: State) -> int:
    stage = state.journey.stage
    return PLAYER if stage == DECIDING else DICE if stage < ARRIVED else OVER


@rule
def offer(rules: Rules, state: State, mask: Vec[bool]) -> None:
    mask[PRESS_ON] = True
    if state.journey.stage == DECIDING:
        journey_offer(rules.land, rules.route, rules.hero, state.journey, mask, 0)


@rule
def act(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    journey = state.journey
    journey_act(rules.land, rules.route, rules.hero, journey, dice, tally, action)
    tally.arrivals += journey.stage == ARRIVED
    tally.returns += journey.stage == RETURNED
    tally.sold += journey.gel * (journey.stage >= ARRIVED)


@rule
def proceed(rules: Rules, state: State, dice: Dice, tally: Tally) -> None:
    journey_proceed(rules.land, rules.route, rules.hero, state.journey, dice, tally)
    tally.deaths += state.journey.stage == PERISHED


@rule
def observe(rules: Rules, state: State, observation: Vec[float]) -> None:
    journey = state.journey
    observation[HP] = journey.hp / rules.hp_scale
    observation[ARMOR] = journey.armor / rules.armor_scale
    observation[GEL] = journey.gel / rules.gel_scale
    if journey.stage == DECIDING:
        journey_observe(rules.land, rules.route, journey, observation, JOURNEY)


@rule
def derive(rules: Rules, state: State) -> None:
    """No field follows from the others."""


@rule
def advise(rules: Rules, state: State, style: Habits, mask: Vec[bool]) -> int:
    return journey_advise(rules.land, rules.route, rules.hero, state.journey, style, mask, 0)
