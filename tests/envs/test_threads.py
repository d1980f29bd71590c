"""Threads change nothing but the speed."""

import copy
import gc
import pickle
import threading

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from tests.support.play import arrays_in
from tests.support.processes import run_python
from udom_env.runtime.threads import CHUNK

SIZE = 9 * CHUNK + 71  # the last share and its last block are both short


def started(env_id="udom/Delve-v0", **options):
    envs = gym.make_vec(env_id, SIZE, **options)
    envs.reset(seed=0)
    return envs


def played(envs, steps=12):
    """The bytes of all outputs. Some actions are masked ones."""
    generator, outputs = np.random.default_rng(0), []
    for _ in range(steps):
        masks = envs.action_masks()
        outputs.append(envs.step((generator.random(masks.shape) + 0.8 * masks).argmax(axis=1)))
    return b"".join(array.tobytes() for array in arrays_in(outputs))


def helpers():
    return {thread for thread in threading.enumerate() if thread.name.startswith("udom-env")}


def test_any_number_of_threads_gives_the_same_games(env_id):
    assert played(started(env_id, num_threads=3), 5) == played(started(env_id), 5)


def test_restarting_within_the_step_is_the_same_too():
    options = {"autoreset_mode": AutoresetMode.SAME_STEP, "max_episode_steps": 5}
    assert played(started(num_threads=2, **options)) == played(started(**options))


def test_a_game_plays_alike_wherever_it_sits_in_the_batch():
    envs, singles = started(num_threads=2), {}
    for row in (0, 63, 64, CHUNK - 1, CHUNK, SIZE - 1):
        singles[row] = gym.make_vec("udom/Delve-v0", 1)
        singles[row].reset(seed=row)
    generator = np.random.default_rng(0)
    for _ in range(30):
        masks = envs.action_masks()
        actions = (generator.random(masks.shape) * masks).argmax(axis=1)
        together = list(arrays_in(envs.step(actions)))
        for row, single in singles.items():
            for whole, part in zip(together, arrays_in(single.step(actions[[row]])), strict=True):
                np.testing.assert_array_equal(whole[row], part[0])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_has_threads_of_its_own(duplicate):
    envs = started(num_threads=2)
    played(envs)
    twin = duplicate(envs)
    expected = played(envs)
    envs.close()
    before = helpers()
    assert played(twin) == expected
    assert len(helpers() - before) == 1


@pytest.mark.parametrize("closes", [True, False])
def test_threads_end_when_the_environment_is_closed_or_dropped(closes):
    before, envs = helpers(), started(num_threads=2)
    played(envs, 2)
    (thread,) = helpers() - before
    if closes:
        envs.close()
    else:
        del envs
        gc.collect()
        thread.join(60)
    assert not thread.is_alive()


def test_one_wrong_action_changes_no_game():
    envs = started(num_threads=2)
    with pytest.raises(ValueError, match="action 99 is outside"):
        envs.step(np.append(np.zeros(SIZE - 1, int), 99))
    assert played(envs) == played(started())


def test_a_forked_process_plays_on():
    script = """
import os, threading, gymnasium as gym, numpy as np, udom_env
envs = gym.make_vec("udom/Delve-v0", 2000, num_threads=2)
envs.reset(seed=0)
envs.step(np.zeros(2000, int))
child = os.fork()
if child:
    os.waitpid(child, 0)
morale = envs.step(np.full(2000, 7))[0][:, 4]
threads = threading.active_count()
envs.close()
print(morale.sum(), threads, flush=True)
"""
    child, parent = run_python("-W", "ignore", "-c", script).splitlines()
    assert child == parent


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2", None, 10**6])
def test_a_wrong_number_of_threads_is_refused(threads):
    with pytest.raises(ValueError, match="num_threads must be a whole number from 1"):
        gym.make_vec("udom/Delve-v0", 4, num_threads=threads)


def test_the_batched_space_is_the_one_that_gymnasium_would_make():
    envs = gym.make_vec("udom/Delve-v0", 5)
    ours, theirs = envs.observation_space, batch_space(envs.single_observation_space, 5)
    assert (ours, repr(ours)) == (theirs, repr(theirs))
    np.testing.assert_array_equal(ours.sample(), theirs.sample())
