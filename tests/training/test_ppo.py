"""Our PPO does what that of Stable-Baselines3 does."""

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO as PlainPPO
from stable_baselines3.common.logger import Logger

from udom_agents.training import GameVecEnv
from udom_agents.training.goal import Goal
from udom_agents.training.network import Network
from udom_agents.training.ppo import PPO
from udom_agents.training.settings import load_settings, uses_masks
from udom_env import load_rules


def model_of(rules="icehouse", overrides=None, **settings):
    settings = load_settings({"envs": 64, "rollout_steps": 16} | settings)
    return PPO(Goal(load_rules(rules, overrides), {}), settings, torch.device("cpu"), seed=0)


def twin_of(model, rate, bonus, epochs):
    """SB3's learner with the model's weights, and its parameters by our names."""
    settings = model.settings
    activation = {"relu": torch.nn.ReLU, "tanh": torch.nn.Tanh}[settings.activation]
    twin = (MaskablePPO if uses_masks(settings.algorithm) else PlainPPO)(
        "MlpPolicy",
        GameVecEnv(model.games.rules, settings.envs),
        learning_rate=rate,
        n_steps=settings.rollout_steps,
        batch_size=settings.envs * settings.rollout_steps,
        n_epochs=epochs,
        gamma=settings.gamma,
        gae_lambda=settings.gae_lambda,
        ent_coef=bonus,
        normalize_advantage=False,
        policy_kwargs={"net_arch": settings.layers, "activation_fn": activation},
        device="cpu",
    )
    twin.set_logger(Logger(None, []))
    policy, state = twin.policy, model.nets.state()
    nets = {
        "actor": [*policy.mlp_extractor.policy_net[::2], policy.action_net],
        "critic": [*policy.mlp_extractor.value_net[::2], policy.value_net],
    }
    parameters = {
        f"{net}.{depth}.{kind}": parameter.data.copy_(state[f"{net}.{depth}.{kind}"])
        for net, layers in nets.items()
        for depth, layer in enumerate(layers)
        for kind, parameter in layer.named_parameters()
    }
    return twin, parameters


def watched(model):
    """The rewards and endings of each step that the model plays from now on."""
    seen, play = [], model.play
    model.play = lambda actions: (seen.append(step := play(actions)), step)[1]
    return seen


@pytest.mark.parametrize(("algorithm", "activation"), [("maskable-ppo", "relu"), ("ppo", "tanh")])
def test_a_rollout_and_its_updates_agree_with_sb3(algorithm, activation):
    model = model_of(algorithm=algorithm, activation=activation, gamma=0.9)
    twin, parameters = twin_of(model, rate=0.01, bonus=0.1, epochs=8)
    seen, samples = watched(model), model.gather(16)
    buffer, starts = twin.rollout_buffer, np.zeros(64)
    for step, (rewards, endings) in enumerate(seen):
        observations, masks, actions, *_ = (part[64 * step :][:64] for part in samples)
        masking = {"action_masks": masks.numpy()} if uses_masks(algorithm) else {}
        with torch.no_grad():
            values, log_chances, _ = twin.policy.evaluate_actions(observations, actions, **masking)
        arrays = observations.numpy(), actions.numpy(), rewards, starts
        buffer.add(*arrays, values, log_chances, **masking)
        starts = np.isin(np.arange(64), endings.rows)
    last = twin.policy.predict_values(torch.from_numpy(model.observations)).detach()
    buffer.compute_returns_and_advantage(last, starts)
    buffer.advantages = (buffer.advantages - buffer.advantages.mean()) / buffer.advantages.std()
    np.testing.assert_allclose(samples.returns, buffer.returns.ravel(), atol=1e-4)
    np.testing.assert_allclose(samples.advantages, buffer.advantages.ravel(), atol=1e-4)

    twin.train()
    for _ in range(8):
        model.update(samples, rate=0.01, bonus=0.1)
    assert twin.logger.name_to_value["train/clip_fraction"] > 0.05
    ours = model.nets.state()
    torch.testing.assert_close({n: ours[n] for n in parameters}, parameters, atol=2e-4, rtol=0)

    observations, masks = samples.observations.numpy(), samples.masks.numpy()
    sizes = observations.shape[1], masks.shape[1]
    network = Network(model.snapshot(), activation, *sizes, uses_masks(algorithm))
    masking = {"action_masks": masks} if uses_masks(algorithm) else {}
    expected, _ = twin.predict(observations, deterministic=True, **masking)
    assert (network.best_actions(observations, masks) == expected).mean() > 0.99


def test_actions_are_drawn_by_their_chances():
    model = model_of()
    masks = np.zeros((20_000, model.games.masks.shape[1]), np.int8)
    masks[:, [1, 3]] = 1
    model.nets.state()["actor.2.bias"][3] = np.log(3)
    blank = np.zeros((len(masks), model.observations.shape[1]), np.float32)
    actions, log_chances = model.draw(blank, masks)
    assert set(actions) == {1, 3}
    assert (actions == 3).mean() == pytest.approx(0.75, abs=0.01)
    np.testing.assert_allclose(np.exp(log_chances), np.where(actions == 3, 0.75, 0.25), rtol=1e-5)


@pytest.mark.parametrize("algorithm", ["maskable-ppo", "ppo"])
def test_only_masks_keep_training_from_illegal_actions(algorithm):
    model = model_of(algorithm=algorithm)
    for _ in range(8):
        model.improve()
    illegal = model.episodes.take_means()["counters/illegal_actions"]
    assert (illegal == 0) == uses_masks(algorithm)


def test_a_time_out_bootstraps_and_an_ending_on_the_last_step_does_not():
    model = model_of("one-fight", {"max_steps": 3})
    model.nets.state()["critic.2.weight"].zero_()
    model.nets.state()["critic.2.bias"].fill_(1000)
    seen, samples = watched(model), model.gather(3)
    endings = seen[-1][1]
    assert set(endings.timed_out[endings.steps == 3]) == {True, False}
    np.testing.assert_equal(samples.returns[-64:].numpy()[endings.rows] > 500, endings.timed_out)


def test_a_snapshot_restores_the_weights_and_the_optimizer():
    model, fresh = model_of(), model_of()
    model.improve()
    fresh.restore(model.snapshot(), model.steps)
    np.testing.assert_equal(fresh.snapshot(), model.snapshot())
    assert fresh.snapshot()["adam.actor.0.weight.exp_avg"].any()
