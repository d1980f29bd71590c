"""DQN: its update, and what it remembers."""

import copy

import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests.support.learners import learner_of
from udom_agents.training.dqn import DQN, ReplayBuffer, Transitions


def model_of(overrides=None, **settings):
    given = {"algorithm": "dqn", "envs": 256, "layers": [16]} | settings
    return learner_of(DQN, "one-fight", overrides, **given)


def test_the_network_chooses_the_next_action_and_the_target_values_it():
    model = model_of(gamma=0.9, target_rate=0.3)
    for _ in range(3):
        model.train_iteration()
    steps, rows = model.explore(1), torch.arange(256)
    assert 0 < steps.not_done.mean() < 1
    network, target = copy.deepcopy(model.network), copy.deepcopy(model.target)
    best = network(steps.next_inputs).argmax(dim=1)
    assert (best != target(steps.next_inputs).argmax(dim=1)).any()
    targets = steps.rewards + 0.9 * steps.not_done * target(steps.next_inputs)[rows, best]
    errors = network(steps.inputs)[rows, steps.actions] - targets
    torch.testing.assert_close(model.update(steps), errors.square().mean())
    for name, weight in model.target.state_dict().items():
        expected = 0.7 * target.state_dict()[name] + 0.3 * model.network.state_dict()[name]
        torch.testing.assert_close(weight, expected)


def test_a_time_out_goes_on_from_where_the_game_stood():
    model = model_of({"max_steps": 4}, restarts=0)
    for _ in range(4):
        steps = model.explore(1)
    anew = model.envs.batch.runtimes["steps"] == 0
    timed_out = anew & (steps.not_done.numpy() == 1)
    assert 0 < timed_out.sum() < anew.sum()
    assert (steps.next_inputs.numpy()[timed_out] != model.envs.inputs[timed_out]).any()
    np.testing.assert_equal(steps.next_inputs.numpy()[~anew], model.envs.inputs[~anew])


@given(st.integers(1, 4), st.integers(1, 5), st.integers(1, 12))
def test_the_replay_holds_the_latest_steps(games, slots, additions):
    replay = ReplayBuffer(games * slots)
    for numbers in torch.arange(games * additions).split(games):
        replay.add(Transitions(*[numbers] * 5))
    held = replay.select(torch.arange(len(replay))).actions
    assert sorted(held.tolist()) == list(range(games * additions))[-games * slots :]


def test_a_restored_target_is_the_restored_net():
    model, fresh = model_of(), model_of()
    model.train_iteration()
    fresh.restore(model.snapshot(), model.steps)
    torch.testing.assert_close(fresh.target.state_dict(), model.network.state_dict())
