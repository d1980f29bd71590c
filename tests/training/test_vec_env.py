"""What Stable-Baselines3 expects of a VecEnv."""

import copy

import gymnasium as gym
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

from udom_agents.players.basic import pick_evenly
from udom_agents.training.vec_env import GameVecEnv


def started(seed=0, games=8, **overrides):
    env = GameVecEnv("icehouse", games, overrides)
    env.seed(seed)
    env.reset()
    return env


def play(env, steps):
    generator = np.random.default_rng(0)
    return [env.step(pick_evenly(get_action_masks(env), generator)) for _ in range(steps)]


@pytest.mark.parametrize("env_id", ["udom/DelveSmall-v0", "udom/DelveRandom-v0"])
def test_it_matches_a_dummy_vec_env(env_id):
    overrides = {"max_steps": 7}
    native = GameVecEnv(gym.spec(env_id).kwargs["rules"], 6, overrides)
    dummy = DummyVecEnv([lambda: gym.make(env_id, overrides=overrides)] * 6)
    assert native.seed(3) == dummy.seed(3)
    for _ in range(2):  # the second reset has no seed, so the dice go on
        np.testing.assert_equal(native.reset(), dummy.reset())
        ours, theirs = play(native, 60), play(dummy, 60)
        np.testing.assert_equal(ours, theirs)
        np.testing.assert_equal(native.reset_infos, dummy.reset_infos)
    assert [part.dtype for part in ours[0][:3]] == [part.dtype for part in theirs[0][:3]]
    assert any(info["TimeLimit.truncated"] for *_, infos in ours for info in infos)


def test_kept_outputs_never_change():
    env = started()
    kept = [play(env, 10), env.env_method("action_masks"), env.reset()]
    copies = copy.deepcopy(kept)
    later = play(env, 50)
    np.testing.assert_equal(kept, copies)
    assert len({id(info) for *_, infos in later for info in infos}) == 50 * 8


def test_a_monitor_counts_each_game_once_and_masks_are_never_empty():
    env = VecMonitor(started())
    env.reset()
    steps = play(env, 100)
    assert env.episode_count == sum(dones.sum() for _, _, dones, _ in steps) > 0
    assert get_action_masks(env).any(axis=1).all()


def test_seeds_and_options_wait_for_the_next_reset():
    env, twin = started(), started()
    env.seed(99)
    env.set_options({})
    np.testing.assert_equal(play(env, 30), play(twin, 30))
    env.reset()
    np.testing.assert_equal(play(env, 30), play(started(99), 30))


@pytest.mark.parametrize("actions", [[0] * 7, [[0]] * 8, [0.0] * 8, [0] * 7 + [99], [-1] * 8])
def test_wrong_actions_raise_and_change_nothing(actions):
    env = started()
    with pytest.raises(ValueError, match="action"):
        env.step(np.array(actions))
    np.testing.assert_equal(play(env, 30), play(started(), 30))


def test_attributes():
    env = started()
    assert env.get_attr("action_names", [1, 2]) == [env.action_names] * 2
    np.testing.assert_equal(env.get_attr("action_masks", 3)[0](), env.action_masks()[3])
    assert not env.has_attr("nothing")
    with pytest.raises(AttributeError):
        env.get_attr("nothing")


def test_plain_maskable_ppo_trains_on_it_legally():
    env = GameVecEnv("icehouse", 8)
    model = MaskablePPO("MlpPolicy", env, n_steps=32, n_epochs=1, seed=0, device="cpu").learn(256)
    buffer = model.rollout_buffer
    assert np.take_along_axis(buffer.action_masks, buffer.actions.astype(int), axis=1).all()
