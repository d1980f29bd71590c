"""A game with nothing but its rules, and mistakes in declaring one."""

import json
from dataclasses import replace

import gymnasium as gym
import pytest

from udom_env import GameError, RulesError, api, load_rules
from udom_env.api import F32, I8, I64, Action, Actions, Record, bounded, one_of, rule, set_of


class Reward(api.Rewards):
    coin: api.Payment = api.pays(1, "coins", "for each coin")


class Spec(api.Spec):
    length: api.Whole = api.option(3, "steps to the end")
    reward: Reward = api.option(Reward, "the score")


class Params(api.GameParams):
    length: I64 = api.setting("length")


class State(Record):
    steps: I8 = bounded("length", label="Steps")
    side: I8 = one_of(("left", "right"))
    visited: I8 = set_of(("left", "right"))


class Counters(Record):
    coins: I64


@rule
def walk(params, state, dice, counters, side):
    counters.coins += side != state.side
    state.steps += 1
    state.side = side
    state.visited |= 1 << side


GAME = api.Game(
    name="zigzag",
    spec=Spec,
    params=Params,
    state=State,
    counters=Counters,
    actions=Actions(Action("go {}", walk, each=("left", "right"))),
    turn=lambda params, state: api.OVER if state.steps == params.length else api.PLAYER,
)


def test_all_else_has_a_default(own_registries, udom):
    api.register_game(GAME)
    env = gym.make("udom/Zigzag-v0").unwrapped
    assert env.feature_names == (
        "steps",
        "side: left",
        "side: right",
        "visited: left",
        "visited: right",
    )
    env.reset(seed=0)
    assert env.step(1)[0].tolist() == pytest.approx([1 / 3, 0, 1, 0, 1])
    assert env.get_state()["position"] == {"steps": 1, "side": "right", "visited": ["right"]}
    with pytest.raises(RulesError, match="steps: must be from 0 to 3"):
        env.set_state({"position": {"steps": 4}})
    assert json.loads(udom("evaluate", "zigzag", "--json", "--episodes", 10).out)["optimum"] == 3
    assert "chooses go right" in udom("watch", "zigzag", "--agent", "optimal").out


@pytest.mark.slow
def test_a_game_with_no_scripts_is_probed_and_trained(own_registries, udom):
    api.register_game(GAME)
    for command in ("probe zigzag --episodes 100", "train zigzag --out run --steps 2048"):
        ran = udom(*command.split())
        assert ran.status == 0, ran.err


def record(name, **fields):
    declared = {key: it[1] for key, it in fields.items() if len(it) > 1}
    return type(
        name, (Record,), {"__annotations__": {k: it[0] for k, it in fields.items()}} | declared
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: {"state": record("S", steps=(I8,))}, "S.steps needs a bound"),
        (lambda: {"state": record("S", steps=(int, bounded(3)))}, "S.steps must be Flag, I8"),
        (lambda: {"state": record("S", steps=(F32, bounded(3)))}, "only whole numbers"),
        (lambda: {"state": record("S", steps=(I8, 3))}, "cannot have a default"),
        (
            lambda: {"counters": record("C", coin=(I64,))},
            "pays for no counter; did you mean 'coin'",
        ),
        (lambda: {"counters": record("C", coins=(I8,))}, "C.coins must be I64"),
        (lambda: {"turn": lambda state: 0}, r"turn must be a function of \(params, state\)"),
        (
            lambda: {"actions": Actions(Action("rest", None))},
            "handler of 'rest' must be a function",
        ),
        (lambda: {"actions": Actions(Action("go", walk))}, "but walk takes"),
        (lambda: {"scripts": {"a": api.Script("")}}, "scripts and scripted_action go together"),
        (lambda: {"name": "Zig Zag"}, "only lower-case"),
    ],
)
def test_a_mistake_is_named_when_the_game_is_declared(change, cause):
    with pytest.raises(GameError, match=cause):
        replace(GAME, **change())


def unmarked(params, state):
    return api.PLAYER


@rule
def misspelt(params, state):
    return state.stepz


@pytest.mark.parametrize(
    ("turn", "cause"), [(unmarked, "unmarked is compiled, so it needs @rule"), (misspelt, "stepz")]
)
def test_a_mistake_in_a_rule_is_named_with_its_line(own_registries, turn, cause):
    api.register_game(replace(GAME, turn=turn))
    with pytest.raises(GameError, match=rf"test_declarations.py, line \d+: .*{cause}"):
        gym.make("udom/Zigzag-v0").reset()


def test_a_bound_that_its_type_cannot_hold_is_refused(own_registries):
    api.register_game(GAME)
    with pytest.raises(RulesError, match="steps could reach 200"):
        assert load_rules("zigzag", {"length": 200}).features
