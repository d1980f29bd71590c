"""What compiled code assumes of every game's records and is never told."""

import gymnasium as gym
import numpy as np
import pytest

from tests.support.play import ENV_IDS
from udom_env import load_rules
from udom_env.compile.records import scalar_fields
from udom_env.runtime.batch import Batch
from udom_env.runtime.loops import step_games


@pytest.mark.parametrize("env_id", ENV_IDS)
def test_a_state_is_whole_words_without_padding(env_id):
    dtype = load_rules(gym.spec(env_id).kwargs["rules"]).mechanics.State
    assert sum(size for _, _, size in scalar_fields(dtype)) == dtype.itemsize
    assert dtype.itemsize % 8 == 0


def test_odd_arrays_of_actions_compile_nothing_new():
    batch = Batch(load_rules("icehouse"), 4)
    batch.reset()
    batch.step(np.zeros(4, np.int64))
    compiled = list(batch.compiled(step_games).signatures)
    for actions in (np.broadcast_to(0, 4), np.zeros(8, np.int64)[::2], np.zeros(4, np.uint8)):
        batch.step(actions)
    assert batch.compiled(step_games).signatures == compiled
