"""Delve as the engine sees it; `udom_env.engine.mechanics` has the contract."""

import numpy as np

from udom_env.dice.roll import Dice
from udom_env.engine.bits import spread, spread_word
from udom_env.engine.jit import rule
from udom_env.engine.mechanics import DICE, IN_SCENE, OVER, PLAYER, SceneFields
from udom_env.engine.memory import unsigned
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
_STAGES = ENDED + 2  # the extended rules have one more


@rule
def turn(state: State) -> int:
    stage = state.scene.stage
    if stage < ENTERING:
        return PLAYER if stage == CHOOSING else PLAYER + IN_SCENE
    if stage < PASSED:
        return DICE + IN_SCENE
    return OVER if stage == ENDED else DICE


def _offered(stage: int, can_leave: int, can_flee: int, can_maneuver: int) -> int:
    """The legal actions ahead of ENTER, as bits."""
    choosing, fighting = stage == CHOOSING, stage == FIGHTING
    approaching = (fighting and can_maneuver) or stage == AT_OBSTACLE
    is_legal = {
        RETREAT: (can_leave if choosing else can_flee) or stage == ENDED,
        RETIRE: choosing,
        ATTACK: fighting,
        **dict.fromkeys((FORCE, FOCUS, FLOW), approaching),
        STAND: stage == FACING,
    }
    return sum(1 << action for action, legal in is_legal.items() if legal)


# Looking it up is several times quicker than working it out.
_OFFERED = np.fromfunction(np.vectorize(_offered), (_STAGES, 2, 2, 2), dtype=int).astype(np.uint8)


@rule
def offer(rules: Rules, state: State, mask: Vec[bool]) -> None:
    stage = state.scene.stage
    allowed = int(rules.can_leave), int(rules.can_flee), int(rules.can_maneuver)
    # With one flag more, which the rooms overwrite, it takes a single store.
    spread_word(_OFFERED[(unsigned(stage), *allowed)], ENTER + 1, mask, 0)
    spread(state.open, rules.room_count, mask, ENTER, int(stage == CHOOSING))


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
