"""The faster parts of MaskablePPO do what the originals do."""

import numpy as np
import pytest
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

from udom_agents.training.network import Network
from udom_agents.training.ppo import BatchPPO
from udom_agents.training.settings import load_settings
from udom_env import load_rules


def model_of(rules="icehouse", overrides=None, **settings):
    settings = load_settings({"envs": 64, "rollout_steps": 16} | settings)
    return BatchPPO(load_rules(rules, overrides), settings, torch.device("cpu"), seed=0)


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_the_policy_and_the_stored_network_agree_with_sb3(activation):
    model = model_of(activation=activation, learning_rate=0.02)
    for _ in range(3):
        model.improve()
    batch = next(model.rollout_buffer.get())
    arguments = batch.observations, batch.actions.long().flatten(), batch.action_masks
    torch.testing.assert_close(
        model.policy.evaluate_actions(*arguments),
        MaskableActorCriticPolicy.evaluate_actions(model.policy, *arguments),
    )
    observations, masks = batch.observations.numpy(), batch.action_masks.numpy()
    network = Network(model.snapshot(), activation, observations.shape[1], masks.shape[1])
    expected, _ = model.predict(observations, deterministic=True, action_masks=masks)
    np.testing.assert_equal(network.best_actions(observations, masks), expected)


def test_actions_are_drawn_by_their_chances():
    policy = model_of().policy
    choices, features = policy.action_space.n, policy.observation_space.shape[0]
    masks = np.zeros((20_000, choices), np.bool_)
    masks[:, [1, 3]] = True
    with torch.no_grad():
        policy.action_net.bias[3] = np.log(3)
        actions = policy(torch.zeros(len(masks), features), action_masks=masks)[0].numpy()
    assert set(actions) == {1, 3}
    assert (actions == 3).mean() == pytest.approx(0.75, abs=0.01)


def test_training_takes_no_illegal_action():
    model = model_of()
    for figures in [model.improve() for _ in range(8)]:
        assert figures["play/counters/illegal_actions"] == 0 < figures["play/length"]


def test_a_time_out_bootstraps_and_an_ending_on_the_last_step_does_not():
    model = model_of("one-fight", {"max_steps": 3}, rollout_steps=3)
    with torch.no_grad():
        model.policy.value_net.weight.zero_()
        model.policy.value_net.bias.fill_(1000)
    seen, advance = [], model.env.advance
    model.env.advance = lambda actions: (seen.append(step := advance(actions)), step)[1]
    model.improve()
    endings = seen[-1][2]
    on_the_last_step = endings.steps == 3
    assert set(endings.timed_out[on_the_last_step]) == {True, False}
    np.testing.assert_equal(model.rollout_buffer.rewards[-1, endings.rows] > 500, endings.timed_out)


def test_a_snapshot_restores_the_weights_and_the_optimizer():
    model, fresh = model_of(), model_of()
    model.improve()
    fresh.restore(model.snapshot(), model.num_timesteps)
    np.testing.assert_equal(fresh.snapshot(), model.snapshot())
    assert fresh.snapshot()["adam.actor.0.weight.exp_avg"].any()
