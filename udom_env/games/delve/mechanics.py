"""Delve as the engine sees it; `udom_env.engine.mechanics` has the contract."""

from udom_env.dice.roll import Dice
from udom_env.engine.bits import spread
from udom_env.engine.jit import rule
from udom_env.engine.mechanics import DICE, IN_SCENE, OVER, PLAYER, SceneFields
from udom_env.engine.records import Vec
from udom_env.games.delve.advice import advise
from udom_env.games.delve.observe import observe
from udom_env.games.delve.scene import scene_act, scene_proceed
from udom_env.games.delve.state import (
    AT_OBSTACLE,
    ATTACK,
    CHOOSING,
    ENDED,
    ENTER,
    ENTERING,
    FACING,
    FIGHTING,
    FLOW,
    FOCUS,
    FORCE,
    PASSED,
    RETIRE,
    RETREAT,
    STAND,
    Rules,
    State,
    Tally,
)
from udom_env.games.delve.trips import after_scene, choose, derive, start

__all__ = ["State", "Tally", "advise", "derive", "observe", "start"]

SCENE = SceneFields(record="scene", stake="scene.morale", ceiling="full_morale")


@rule
def turn(state: State) -> int:
    stage = state.scene.stage
    if stage < ENTERING:
        return PLAYER if stage == CHOOSING else PLAYER + IN_SCENE
    if stage < PASSED:
        return DICE + IN_SCENE
    return OVER if stage == ENDED else DICE


@rule
def offer(rules: Rules, state: State, mask: Vec[bool]) -> None:
    stage = state.scene.stage
    choosing, fighting = stage == CHOOSING, stage == FIGHTING
    mask[RETREAT] = (rules.can_leave if choosing else rules.can_flee) | (stage == ENDED)
    mask[RETIRE] = choosing
    mask[ATTACK] = fighting
    mask[FORCE] = mask[FOCUS] = mask[FLOW] = (fighting & rules.can_maneuver) | (
        stage == AT_OBSTACLE
    )
    mask[STAND] = stage == FACING
    spread(state.open, rules.room_count, mask, ENTER, int(choosing))


@rule
def act(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    if state.scene.stage == CHOOSING:
        choose(rules, state, tally, action)
    else:
        scene_act(rules, state.scene, dice, tally, action)


@rule
def proceed(rules: Rules, state: State, dice: Dice, tally: Tally) -> None:
    if state.scene.stage < PASSED:
        scene_proceed(rules, state.scene, dice)
    else:
        after_scene(rules, state, tally)
