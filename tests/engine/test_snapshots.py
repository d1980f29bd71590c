"""The part of a saved state that is the same for every game."""

import re

import gymnasium as gym
import pytest

from tests.support.play import GAME_IDS, play
from udom_env import RulesError


@pytest.fixture(params=GAME_IDS)
def env(request):
    env = gym.make(request.param).unwrapped
    env.reset(seed=0)
    play(env, 2)
    return env


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format: must be 1"),
        ({"position": None}, "position: "),
        ({"step": 1}, "step: unknown key; did you mean 'steps'?"),
        ({"steps": -1}, "steps: must be at least 0"),
        ({"steps": 2**31}, "steps: must be at most"),
        ({"dice": 2**63}, "dice: must be at most"),
        ({"dice": 1.2345e18}, "dice: was saved as a float, which lost digits"),
        ({"counters": {"legal_action": 1}}, "unknown counter 'legal_action'; did you mean"),
        ({"counters": {"legal_actions": 2**63}}, "counters.legal_actions: must be at most"),
    ],
)
def test_a_wrong_state_is_refused_and_changes_nothing(env, change, message):
    before = env.get_state()
    with pytest.raises(RulesError, match=re.escape(f"state: {message}")):
        env.set_state(before | change)
    assert env.get_state() == before


def test_without_dice_the_game_keeps_its_own(env):
    before = env.get_state()
    env.set_state({"position": before["position"]})
    blank = {"steps": 0, "counters": dict.fromkeys(before["counters"], 0)}
    assert env.get_state() == before | blank


def test_dice_may_be_quoted(env):
    before = env.get_state()
    env.reset(seed=1)
    env.set_state(before | {"dice": str(before["dice"])})
    assert env.get_state() == before


def test_the_step_count_is_restored(env):
    state, last = env.get_state(), env.rules.max_steps
    env.set_state(state | {"steps": last - 1})
    assert env.step(env.action_masks().argmin())[2:4] == (False, True)
    env.set_state(state | {"steps": last})
    with pytest.raises(gym.error.ResetNeeded):
        env.step(0)


def test_an_ended_game_can_be_taken_back(env):
    state = env.get_state()
    env.set_state(state | {"steps": env.rules.max_steps})
    env.set_state(state)
    assert env.step(env.action_masks().argmin())[2:4] == (False, False)
