"""Stable-Baselines3's PPO and sb3-contrib's MaskablePPO, on our environments and schedules."""

import io
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import FloatSchedule
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn
from torch import Tensor, nn

from udom_agents.training.algorithms import uses_masks
from udom_agents.training.envs import TrainingEnvs
from udom_agents.training.learner import Learner
from udom_agents.training.networks import NetworkFactory
from udom_agents.training.ppo import entropy_weight
from udom_agents.training.settings import PPOSettings
from udom_env.compile.records import Array
from udom_env.envs.spaces import action_space, observation_space

_FIGURES = "entropy_loss", "value_loss", "approx_kl", "clip_fraction"


def new_model(settings: PPOSettings, envs: VecEnv, device: torch.device | str) -> MaskablePPO | PPO:
    activation = {"relu": nn.ReLU, "tanh": nn.Tanh}[settings.activation]
    model: MaskablePPO | PPO = (MaskablePPO if uses_masks(settings.algorithm) else PPO)(
        "MlpPolicy",
        envs,
        n_steps=settings.rollout_steps,
        batch_size=min(settings.batch_size, settings.envs * settings.rollout_steps),
        n_epochs=settings.epochs,
        gamma=settings.gamma,
        gae_lambda=settings.gae_lambda,
        clip_range=settings.clip_range,
        vf_coef=settings.value_weight,
        max_grad_norm=settings.max_grad_norm,
        policy_kwargs={"net_arch": settings.layers, "activation_fn": activation},
        device=device,
    )
    model.set_logger(Logger(None, []))
    return model


class SB3(Learner):
    """For `udom train`. The library collects each rollout and makes each update."""

    settings: PPOSettings

    def build(
        self, factory: NetworkFactory | None
    ) -> tuple[nn.Module, torch.optim.Optimizer, TrainingEnvs]:
        envs, rules = self.make_envs(), self.objective.paying
        adapted = _AsVecEnv(envs, observation_space(rules), action_space(rules))
        self.model = new_model(self.settings, adapted, self.device)
        return self.model.policy, self.model.policy.optimizer, envs

    def rollout_steps(self) -> int:
        return self.settings.rollout_steps  # its buffer has one size

    def learn(self, rollout_steps: int, progress: float) -> dict[str, float]:
        model = self.model
        model.learning_rate = self.optimizer.param_groups[0]["lr"]
        model.lr_schedule = FloatSchedule(model.learning_rate)
        model.ent_coef, model.num_timesteps = entropy_weight(self.settings, progress), self.steps
        model.learn(rollout_steps * len(self.envs), reset_num_timesteps=False)
        return {name: float(model.logger.name_to_value[f"train/{name}"]) for name in _FIGURES}

    def weights(self) -> dict[str, Tensor]:
        """Named as those of our own PPO, so that the checkpoints are alike."""
        policy: Any = self.model.policy
        nets = {
            "actor": [*policy.mlp_extractor.policy_net[::2], policy.action_net],
            "critic": [*policy.mlp_extractor.value_net[::2], policy.value_net],
        }
        return {
            f"{net}.{depth}.{kind}": parameter
            for net, layers in nets.items()
            for depth, layer in enumerate(layers)
            for kind, parameter in layer.named_parameters()
        }

    def saved_model(self) -> bytes:
        self.model.save(content := io.BytesIO())
        return content.getvalue()


class _AsVecEnv(VecEnv):
    """Just what the two algorithms ask of a VecEnv. `GameVecEnv` is the one for users' code."""

    def __init__(
        self, envs: TrainingEnvs, observations: gym.Space[Any], actions: gym.Space[Any]
    ) -> None:
        self._envs, self._actions = envs, np.zeros(len(envs), np.int64)
        self.render_mode = None
        super().__init__(len(envs), observations, actions)

    def reset(self) -> Array:
        return self._envs.inputs

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        step, dones = self._envs.step(self._actions), np.zeros(self.num_envs, np.bool_)
        dones[step.ended] = True
        infos: list[dict[str, Any]] = [{}] * self.num_envs
        for row, final in zip(step.timed_out, step.final_inputs, strict=True):
            infos[row] = {"TimeLimit.truncated": True, "terminal_observation": final}
        return self._envs.inputs, step.rewards, dones, infos

    def action_masks(self) -> Array:
        return self._envs.masks.astype(np.bool_)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"cannot set {attr_name!r}")

    def env_method(self, method_name: str, *arguments: Any, **keywords: Any) -> list[Any]:
        return list(getattr(self, method_name)())

    def env_is_wrapped(self, wrapper_class: type[Any], indices: VecEnvIndices = None) -> list[bool]:
        return [False] * self.num_envs

    def close(self) -> None:
        """The environments hold nothing but memory."""
