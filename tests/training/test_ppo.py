"""Our PPO does what that of Stable-Baselines3 does."""

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO as PlainPPO
from stable_baselines3.common.logger import Logger

from tests.support.learners import learner_of
from udom_agents.players.numpy_mlp import NumpyMLP, best_actions
from udom_agents.training.algorithms import uses_masks
from udom_agents.training.ppo import PPO
from udom_agents.training.vec_env import GameVecEnv


def model_of(rules="icehouse", overrides=None, **settings):
    return learner_of(PPO, rules, overrides, **{"thermometer": 0, "restarts": 0} | settings)


def twin_of(model, rate, bonus, epochs):
    """SB3's learner with the model's weights, and its parameters by our names."""
    settings = model.settings
    activation = {"relu": torch.nn.ReLU, "tanh": torch.nn.Tanh}[settings.activation]
    twin = (MaskablePPO if uses_masks(settings.algorithm) else PlainPPO)(
        "MlpPolicy",
        GameVecEnv(model.envs.batch.rules, settings.envs),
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
    policy, state = twin.policy, model.weights()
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
    """What each step that the model takes from now on gives."""
    seen, step = [], model.envs.step
    model.envs.step = lambda actions: (seen.append(result := step(actions)), result)[1]
    return seen


@pytest.mark.parametrize(("algorithm", "activation"), [("maskable-ppo", "relu"), ("ppo", "tanh")])
def test_a_rollout_and_its_updates_agree_with_sb3(algorithm, activation):
    model = model_of(algorithm=algorithm, activation=activation, gamma=0.9, entropy=0.1)
    twin, parameters = twin_of(model, rate=0.01, bonus=0.1, epochs=8)
    seen, rollout = watched(model), model.collect_rollout(16)
    buffer, starts = twin.rollout_buffer, np.zeros(64)
    for t, step in enumerate(seen):
        inputs, actions = rollout.inputs[t], rollout.actions[t]
        masking = {"action_masks": rollout.masks[t].numpy()} if uses_masks(algorithm) else {}
        with torch.no_grad():
            values, log_probs, _ = twin.policy.evaluate_actions(inputs, actions, **masking)
        buffer.add(
            inputs.numpy(), actions.numpy(), step.rewards, starts, values, log_probs, **masking
        )
        starts = np.isin(np.arange(64), step.ended)
    last = twin.policy.predict_values(torch.from_numpy(model.envs.inputs)).detach()
    buffer.compute_returns_and_advantage(last, starts)
    buffer.advantages = (buffer.advantages - buffer.advantages.mean()) / buffer.advantages.std()
    np.testing.assert_allclose(rollout.returns, buffer.returns, atol=1e-4)
    np.testing.assert_allclose(rollout.advantages, buffer.advantages, atol=1e-4)

    twin.train()
    model.optimizer.param_groups[0]["lr"] = 0.01
    for _ in range(8):
        (everything,) = model.minibatches(rollout)
        model.update(everything, progress=0)
    assert twin.logger.name_to_value["train/clip_fraction"] > 0.05
    torch.testing.assert_close(model.network.state_dict(), parameters, atol=2e-4, rtol=0)

    inputs, masks = (part.flatten(0, 1).numpy() for part in (rollout.inputs, rollout.masks))
    masking = {"action_masks": masks} if uses_masks(algorithm) else {}
    expected, _ = twin.predict(inputs, deterministic=True, **masking)
    scores = NumpyMLP(model.checkpoint().tensors, activation).scores(inputs)
    assert (best_actions(scores, masking.get("action_masks")) == expected).mean() > 0.99


def test_actions_are_drawn_by_their_probabilities():
    model, logits, masks = model_of(), torch.zeros(20_000, 6), torch.zeros(20_000, 6)
    logits[:, 3], logits[:, 5], masks[:, [1, 3]] = np.log(3), 50, 1
    actions, log_probs = model.sample(model.apply_masks(logits, masks))
    assert set(actions) == {1, 3}
    assert (actions == 3).mean() == pytest.approx(0.75, abs=0.01)
    np.testing.assert_allclose(np.exp(log_probs), np.where(actions == 3, 0.75, 0.25), rtol=1e-5)


@pytest.mark.parametrize("algorithm", ["maskable-ppo", "ppo"])
def test_only_masks_keep_training_from_illegal_actions(algorithm):
    model = model_of(algorithm=algorithm)
    for _ in range(8):
        model.train_iteration()
    illegal = model.envs.log.take_means()["counters/illegal_actions"]
    assert (illegal == 0) == uses_masks(algorithm)


def test_a_time_out_bootstraps_and_an_ending_on_the_last_step_does_not():
    model = model_of("one-fight", {"max_steps": 3})
    model.weights()["critic.2.weight"].data.zero_()
    model.weights()["critic.2.bias"].data.fill_(1000)
    seen, rollout = watched(model), model.collect_rollout(3)
    ended, timed_out = seen[-1].ended, seen[-1].timed_out
    on_the_last_step = np.setdiff1d(ended, [*seen[0].ended, *seen[1].ended])
    assert 0 < len(timed_out) < len(on_the_last_step)
    np.testing.assert_equal(rollout.returns[-1, ended].numpy() > 500, np.isin(ended, timed_out))


def test_a_recurrent_update_sees_what_the_rollout_saw():
    """Across new episodes, and across restarts, which bring their memory with them."""
    model = model_of(network="gru", layers=[16], restarts=0.5, batch_size=256)
    for _ in range(4):
        model.train_iteration()
    rollout = model.collect_rollout(16)
    after_an_ending = rollout.memory[1:][rollout.not_done[:-1] == 0].abs().sum(dim=1)
    assert 0.2 < (after_an_ending == 0).float().mean() < 0.8
    batches = list(model.minibatches(rollout))
    assert [batch.actions.shape for batch in batches] == [(16, 16)] * 4
    model.optimizer.param_groups[0]["lr"] = 0
    for batch in batches:
        assert model.update(batch, 0)["approx_kl"] < 1e-7
    assert model.network.gru.weight_hh.grad.any()


@pytest.mark.parametrize("share_layers", [False, True])
def test_a_snapshot_restores_the_weights_and_the_optimizer(share_layers):
    model, fresh = (model_of(share_layers=share_layers) for _ in range(2))
    model.train_iteration()
    fresh.restore(model.snapshot(), model.steps)
    np.testing.assert_equal(fresh.snapshot(), model.snapshot())
    assert fresh.snapshot()["adam.actor.0.weight.exp_avg"].any()
    assert ("critic.1.weight" in fresh.snapshot()) != share_layers
