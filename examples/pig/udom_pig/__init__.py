"""Solitaire Pig: roll a die as often as you dare, and reach the goal in the fewest turns."""

from typing import Annotated

from pydantic import Field

from udom_env import api
from udom_env.api import I16, I32, I64, Dice, Distribution, bounded, option, pays, rule, setting


class Reward(api.Rewards):
    turn: api.Payment = pays(-1, "turns", "for each turn")


class Spec(api.Spec):
    goal: Annotated[api.Whole, Field(ge=1, le=10_000)] = option(100, "the score to reach")
    sides: Annotated[api.Whole, Field(ge=2, le=100)] = option(6, "of the die")
    reward: Reward = option(Reward, "what the player tries to raise")


class Params(api.GameParams):
    goal: I32 = setting("goal")
    die: I32 = setting(lambda spec: Distribution.die(range(1, spec.sides + 1)))


class State(api.Record):
    score: I16 = bounded("goal", label="Score")
    turn_total: I16 = bounded("goal", label="Turn total")


class Counters(api.Record):
    turns: I64
    busts: I64


@rule
def roll(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    """Add a die to the turn total. A 1 loses that total and ends the turn."""
    if state.turn_total == 0:
        counters.turns += 1
    face = api.roll(dice, params.die)
    if face == 1:
        counters.busts += 1
        state.turn_total = 0
    elif state.score + state.turn_total + face >= params.goal:
        state.score, state.turn_total = params.goal, 0
    else:
        state.turn_total += face


@rule
def hold(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    """Add the turn total to the score, and end the turn."""
    state.score += state.turn_total
    state.turn_total = 0


@rule
def turn(params: Params, state: State) -> int:
    return api.OVER if state.score == params.goal else api.PLAYER


ACTIONS = api.Actions(
    api.Action("roll", roll),
    api.Action("hold", hold, legal=lambda params, state: state.turn_total > 0),
)
ROLL, HOLD = ACTIONS.number("roll"), ACTIONS.number("hold")


@rule
def hold_at(params: Params, state: State, limit: int, mask: api.Vec[bool]) -> int:
    return HOLD if mask[HOLD] and state.turn_total >= limit else ROLL


GAME = api.Game(
    name="pig",
    about="Solitaire Pig: reach the goal in the fewest turns",
    spec=Spec,
    params=Params,
    state=State,
    counters=Counters,
    setbacks={"busts": "rolling a 1"},
    actions=ACTIONS,
    turn=turn,
    scripts={
        "hold": api.Script(
            "holds at {}", settings=lambda spec: range(10, 31), default=lambda spec: 20
        )
    },
    scripted_action=hold_at,
)
