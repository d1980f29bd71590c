"""The contract of the native vector environment."""

import copy
import itertools
import json
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

from tests.support.play import arrays_in, legal_actions, plain, play_batch
from udom_env import RulesError
from udom_env.envs.vector import GameVectorEnv

SIZE = 5
LONGEST = 1_000  # steps to wait for enough games to end
in_one_game = pytest.mark.parametrize("env_id", ["udom/Delve-v0"])  # no rule has a part in these


def native_and(kind, env_id, mode=AutoresetMode.NEXT_STEP, size=SIZE, **arguments):
    native = gym.make_vec(env_id, size, autoreset_mode=mode, **arguments)
    other = gym.make_vec(env_id, size, kind, vector_kwargs={"autoreset_mode": mode}, **arguments)
    return native, other


def play_in_step(native, other, steps, games):
    """Checks that both return the same, for at least so many steps and so many whole games."""
    rng, endings = np.random.default_rng(0), 0
    mode, size = native.metadata["autoreset_mode"], native.num_envs
    assert plain(native.reset(seed=11)) == plain(other.reset(seed=11))
    for step in range(LONGEST):
        if step >= steps and endings >= games:
            break
        actions = legal_actions(native.unwrapped.action_masks(), rng)
        actions[step % size] = rng.integers(native.single_action_space.n)  # often illegal
        output = native.step(actions)
        assert plain(output) == plain(other.step(actions))
        ended = output[2] | output[3]
        endings += ended.sum()
        if native.render_mode:
            assert native.render() == other.render()
        if mode == AutoresetMode.DISABLED and ended.any():
            first, second = (e.reset(options={"reset_mask": ended}) for e in (native, other))
            assert plain(first) == plain(second)
    assert endings >= games


def test_make_vec_gives_the_native_environment(env):
    envs = gym.make_vec(env.spec.id, SIZE)
    assert type(envs) is GameVectorEnv
    assert envs.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    assert envs.single_observation_space == env.observation_space
    assert envs.single_action_space == env.action_space
    observations, info = envs.reset(seed=0, options={})
    assert observations in envs.observation_space
    assert (envs.action_masks() == info["action_mask"]).all()
    assert envs.action_masks().dtype == np.bool_
    assert "episode" not in info


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "arguments",
    [{}, {"max_episode_steps": 4}, {"overrides": {"max_steps": 5}, "render_mode": "ansi"}],
    ids=["plain", "time limit", "max_steps and narration"],
)
def test_it_equals_sync_vector_env(env_id, mode, arguments):
    play_in_step(*native_and("sync", env_id, mode, **arguments), steps=60, games=SIZE)


def test_it_equals_async_vector_env(env_id):
    native, workers = native_and("async", env_id, size=2)
    try:
        play_in_step(native, workers, steps=50, games=1)
    finally:
        workers.close()


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("seed", [None, 40, [7, None, 9, None, 7]])
@pytest.mark.parametrize("env_id", ["udom/Delve-v0", "udom/DelveRandom-v0"])
def test_resets_in_mid_game_equal_sync_vector_env(env_id, mode, seed):
    native, sync = native_and("sync", env_id, mode)
    rng = np.random.default_rng(1)
    assert plain(native.reset(seed=0)) == plain(sync.reset(seed=0))
    for turn in range(12):
        for _ in range(3):
            actions = legal_actions(native.action_masks(), rng)
            assert plain(native.step(actions)) == plain(sync.step(actions))
        options = {"reset_mask": np.arange(SIZE) % 3 != turn % 3} if turn % 4 else {}
        got = native.reset(seed=seed, options=options)
        assert len(options) == bool(turn % 4), "the mask must not be popped"
        assert plain(got) == plain(sync.reset(seed=seed, options=options))


@in_one_game
def test_an_int_seed_means_seed_plus_slot(env_id):
    envs = gym.make_vec(env_id, 3)
    expected = plain([envs.reset(seed=[20, 21, 22]), play_batch(envs, 30)])
    assert plain([envs.reset(seed=20), play_batch(envs, 30)]) == expected


@pytest.mark.parametrize("seed", [0, None])
def test_games_differ_across_slots_and_across_autoresets(env_id, seed):
    envs = gym.make_vec(env_id, 8, autoreset_mode=AutoresetMode.SAME_STEP, max_episode_steps=20)
    envs.np_random = np.random.default_rng(0)
    envs.reset(seed=seed)
    games, ages = [[b""] for _ in range(8)], np.zeros(8, int)
    for _ in range(200):
        masks = envs.action_masks()
        last_legal = masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)
        # No chance is in the choice, so that only the dice can make games differ.
        actions = np.where(ages % 3 == 2, masks.argmax(axis=1), last_legal)
        observations, _, terminated, truncated, _ = envs.step(actions)
        ages = np.where(terminated | truncated, 0, ages + 1)
        for slot, observation, ended in zip(
            games, observations, terminated | truncated, strict=True
        ):
            slot[-1] += observation.tobytes()
            slot += [b""] * int(ended)
    assert len({tuple(slot) for slot in games}) == 8
    assert all(len(set(slot[:-1])) > 1 for slot in games)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_outputs_share_no_memory_and_never_change(env_id, mode):
    envs = gym.make_vec(env_id, SIZE, autoreset_mode=mode, max_episode_steps=2)
    outputs = [envs.reset(seed=0), envs.action_masks(), *play_batch(envs, 4)]
    kept = plain(outputs)
    play_batch(envs, 10)
    envs.reset(seed=1)
    assert plain(outputs) == kept
    for first, second in itertools.combinations(arrays_in(outputs), 2):
        assert not np.shares_memory(first, second)


def test_writing_into_outputs_does_not_change_the_games(env_id):
    clean, scribbled = (gym.make_vec(env_id, SIZE) for _ in range(2))
    expected, got = clean.reset(seed=0), scribbled.reset(seed=0)
    for seed in range(30):
        assert plain(got) == plain(expected)
        for array in arrays_in(got):
            array[:] = 0
        expected, got = play_batch(clean, 1, seed), play_batch(scribbled, 1, seed)


def through_json(envs):
    other = gym.make_vec(envs.spec.id, SIZE, render_mode="ansi")
    other.set_state(json.loads(json.dumps(envs.get_state())))
    return other


def through_pickle(envs):
    return pickle.loads(pickle.dumps(envs))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle, through_json])
def test_a_copy_goes_on_identically_and_independently(env_id, duplicate):
    envs = gym.make_vec(env_id, SIZE, render_mode="ansi")
    envs.reset(seed=3)
    while not play_batch(envs, 1, seed=envs.get_state()[0]["steps"])[0][2].any():
        envs.render()
    twin, before = duplicate(envs), envs.get_state()
    expected = plain([play_batch(twin, 12), twin.render()])
    assert envs.get_state() == before
    assert plain([play_batch(envs, 12), envs.render()]) == expected


@pytest.mark.parametrize(
    "actions",
    [
        [0, 0, -1],
        [0, 0, 10**6],
        np.array([0, 0, 2**64 - 1], np.uint64),
        np.array([0, 0, 2**32]),
        [0, 0],
        [[0], [0], [0]],
        0,
        [0.0, 0.0, 0.0],
        [True, False, True],
        None,
    ],
)
@in_one_game
def test_wrong_actions_raise_and_change_nothing(env_id, actions):
    envs = gym.make_vec(env_id, 3, render_mode="ansi")
    envs.reset(seed=0)
    play_batch(envs, 1)
    before = plain([envs.get_state(), envs.action_masks(), envs.render()])
    for wrong in (actions, [0, 0, envs.single_action_space.n]):
        with pytest.raises(ValueError, match="action"):
            envs.step(wrong)
    assert plain([envs.get_state(), envs.action_masks(), envs.render()]) == before


@in_one_game
def test_actions_may_be_any_integers_in_any_layout(env_id):
    envs = gym.make_vec(env_id, SIZE)
    envs.reset(seed=0)
    actions = legal_actions(envs.action_masks(), np.random.default_rng(0))
    expected = plain(envs.step(actions))
    read_only, strided = np.broadcast_to(actions, SIZE), actions.repeat(2)[::2]
    for form in (actions.tolist(), actions.astype(np.uint8), read_only, strided):
        envs.reset(seed=0)
        assert plain(envs.step(form)) == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seed": [1, 2]}, "list of 3"),
        ({"seed": -1}, "0 or more"),
        ({"seed": [1, 2.5, 3]}, "whole number"),
        ({"seed": 1.5}, "whole number"),
        ({"seed": 1, "options": {"reset_mask": np.ones(2, bool)}}, "3 booleans"),
        ({"options": {"reset_mask": np.array([0, 1, 2])}}, "3 booleans"),
    ],
)
@in_one_game
def test_a_wrong_reset_raises_and_changes_nothing(env_id, arguments, cause):
    envs = gym.make_vec(env_id, 3)
    envs.reset(seed=0)
    play_batch(envs, 1)
    before = envs.get_state()
    with pytest.raises((ValueError, gym.error.Error), match=cause):
        envs.reset(**arguments)
    assert envs.get_state() == before


def test_wrong_states_raise_and_change_nothing(env_id):
    envs, unstarted = gym.make_vec(env_id, 2), gym.make_vec(env_id, 2)
    envs.reset(seed=0)
    start = envs.get_state()[0]
    play_batch(envs, 1)
    before = envs.get_state()
    for each in (envs, unstarted):
        with pytest.raises(ValueError, match="a list of 2 states"):
            each.set_state([start])
        with pytest.raises(RulesError, match="unknown key"):
            each.set_state([start, start | {"position": {"no such key": 1}}])
    assert envs.get_state() == before
    with pytest.raises(gym.error.ResetNeeded):
        unstarted.step([0, 0])


@in_one_game
def test_without_autoreset_an_ended_game_must_be_reset(env_id):
    envs = gym.make_vec(env_id, 2, autoreset_mode="Disabled", max_episode_steps=1)
    envs.reset(seed=0)
    envs.step([0, 0])
    envs.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(gym.error.ResetNeeded, match=r"games \[1\]"):
        envs.step([0, 0])


@pytest.mark.parametrize("arguments", [{"num_envs": 0}, {"max_episode_steps": 0}])
@in_one_game
def test_sizes_below_one_are_refused(env_id, arguments):
    with pytest.raises(ValueError, match="at least"):
        gym.make_vec(env_id, **arguments)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@in_one_game
def test_record_episode_statistics_sees_what_it_sees_of_sync_vector_env(env_id, mode):
    rng, pair = np.random.default_rng(0), native_and("sync", env_id, mode)
    native, sync = map(wrappers.RecordEpisodeStatistics, pair)
    native.reset(seed=0)
    sync.reset(seed=0)
    for step in range(LONGEST):
        if step >= 60 and native.episode_count > SIZE:
            break
        actions = legal_actions(pair[0].action_masks(), rng)
        native.step(actions)
        sync.step(actions)
    assert native.episode_count > SIZE
    assert native.return_queue == sync.return_queue
    assert native.length_queue == sync.length_queue


@in_one_game
def test_common_wrappers_give_what_they_give_over_sync_vector_env(env_id):
    native, sync = (
        wrappers.DictInfoToList(wrappers.NormalizeReward(wrappers.NormalizeObservation(envs)))
        for envs in native_and("sync", env_id)
    )
    play_in_step(native, sync, steps=40, games=1)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_without_copies_the_steps_are_the_same_in_the_same_arrays(env_id, mode):
    usual, reusing = (
        gym.make_vec(env_id, 5, autoreset_mode=mode, max_episode_steps=9, copy=it)
        for it in (True, False)
    )
    rng, observations = np.random.default_rng(0), []
    assert plain(usual.reset(seed=1)) == plain(reusing.reset(seed=1))
    for step in range(40):
        if step == 10:
            reusing.set_state(usual.get_state())
        if step == 20:
            reusing = pickle.loads(pickle.dumps(reusing))
        actions = legal_actions(usual.action_masks(), rng)
        outputs = reusing.step(actions)
        assert plain(outputs) == plain(usual.step(actions))
        observations.append(outputs[0])
        outputs[4]["action_mask"][:] = 1  # which must not reach the games
        outputs[4].clear()
    assert observations[-1] is observations[-2]
