"""What compiled code assumes of every game's records and is never told."""

import gymnasium as gym
import numpy as np
import pytest

from tests.support.play import ENV_IDS
from udom_env.engine.records import scalar_fields


@pytest.fixture(params=ENV_IDS)
def envs(request):
    return gym.make_vec(request.param, 4)


def test_a_state_is_whole_words_without_padding(envs):
    dtype = envs.rules.mechanics.State.dtype
    assert sum(size for _, _, size in scalar_fields(dtype)) == dtype.itemsize
    assert dtype.itemsize % 8 == 0


def test_odd_arrays_of_actions_compile_nothing_new(envs):
    envs.reset(seed=0)
    envs.step(np.zeros(4, np.int64))
    compiled = list(envs.rules.loops.step_games.signatures)
    for actions in (np.broadcast_to(0, 4), np.zeros(8, np.int64)[::2], np.zeros(4, np.uint8)):
        envs.step(actions)
    assert envs.rules.loops.step_games.signatures == compiled
