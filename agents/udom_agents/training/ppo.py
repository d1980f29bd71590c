"""MaskablePPO on a GameVecEnv. The updates are sb3-contrib's; play is gathered in whole arrays."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import ConstantSchedule

from udom_agents.training.episodes import Episodes
from udom_agents.training.policy import ACTIVATIONS, LeanPolicy
from udom_agents.training.settings import Settings
from udom_agents.training.vec_env import GameVecEnv
from udom_env import Ruleset
from udom_env.engine.records import Array

# The entropy bonus starts high, or an agent that still loses its fights learns to quit at once and
# never tries again. It fades with this power of the steps left, so most of a run is fine tuning.
_ENTROPY_FADE = 4


class BatchPPO(MaskablePPO):
    policy: LeanPolicy

    def __init__(self, rules: Ruleset, settings: Settings, device: torch.device, seed: int) -> None:
        self.settings = settings
        self.episodes = Episodes(settings.envs, rules.counter_names)
        super().__init__(
            LeanPolicy,
            GameVecEnv(rules, settings.envs),
            n_steps=_rollout_steps(settings, steps_done=0),
            batch_size=settings.batch_size,
            n_epochs=settings.epochs,
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            clip_range=settings.clip_range,
            normalize_advantage=False,  # done once a rollout; a minibatch of one would give NaN
            vf_coef=settings.value_weight,
            max_grad_norm=settings.max_grad_norm,
            policy_kwargs={
                "net_arch": settings.layers,
                "activation_fn": ACTIVATIONS[settings.activation],
                "optimizer_kwargs": {"eps": 1e-5, "fused": True},
            },
            seed=seed,
            device=device,
        )
        self.set_logger(Logger(folder=None, output_formats=[]))

    def improve(self) -> dict[str, float]:
        """Play one rollout and learn from it. Returns the figures for the curves."""
        settings = self.settings
        done = self.num_timesteps / settings.steps
        rate = _between(settings.learning_rate, settings.final_learning_rate, done)
        self.lr_schedule = ConstantSchedule(rate)
        self.ent_coef = _between(
            settings.final_entropy, settings.entropy, (1 - done) ** _ENTROPY_FADE
        )
        self.n_steps = _rollout_steps(settings, self.num_timesteps)
        self.rollout_buffer.buffer_size = self.n_steps
        self.learn(self.n_steps * self.n_envs, reset_num_timesteps=False, log_interval=None)  # type: ignore[arg-type]
        play = {f"play/{name}": mean for name, mean in self.episodes.take_means().items()}
        return {name: float(value) for name, value in self.logger.name_to_value.items()} | play

    def snapshot(self) -> dict[str, Array]:
        """A copy of all that training needs in order to go on."""
        tensors = {name: t.detach().cpu().numpy().copy() for name, t in self._state().items()}
        return tensors | {"returns": np.array([self.episodes.mean_square, self.episodes.samples])}

    def restore(self, tensors: Mapping[str, Array], steps: int) -> None:
        """Go on from a snapshot. Raises ValueError if it is of other nets than these."""
        shapes = {name: tensor.shape for name, tensor in self.snapshot().items()}
        for name in {**shapes, **tensors}:
            if name not in tensors or tensors[name].shape != shapes.get(name):
                raise ValueError(f"{name} is missing or has another shape")
        for name, tensor in self._state().items():
            tensor.detach().copy_(torch.tensor(tensors[name]))
        mean_square, samples = tensors["returns"].tolist()
        self.episodes.mean_square, self.episodes.samples = mean_square, int(samples)
        self.num_timesteps = steps

    @torch.no_grad()
    def collect_rollouts(
        self,
        env: Any,
        callback: Any,
        rollout_buffer: Any,
        n_rollout_steps: int,
        use_masking: bool = True,
    ) -> bool:
        rollout_buffer.reset()
        observations: Any = self._last_obs
        starts = self._last_episode_starts
        for _ in range(n_rollout_steps):
            masks = env.action_masks()
            chosen, values, log_chances = self.policy(self._tensor(observations), False, masks)
            actions = chosen.cpu().numpy()
            following, rewards, endings = env.advance(actions)
            self.episodes.record(rewards, endings)
            rewards = rewards / self.episodes.reward_unit
            if endings.timed_out.any():  # the game would have gone on, so add what it was worth
                worth = self._worth(endings.observations[endings.timed_out]).cpu().numpy()
                rewards[endings.rows[endings.timed_out]] += self.gamma * worth
            rollout_buffer.add(
                observations, actions, rewards, starts, values, log_chances, action_masks=masks
            )
            observations, starts = following, np.zeros(env.num_envs, np.bool_)
            starts[endings.rows] = True
        self.num_timesteps += n_rollout_steps * env.num_envs
        self._last_obs, self._last_episode_starts = observations, starts
        rollout_buffer.compute_returns_and_advantage(self._worth(observations), starts)
        advantages = rollout_buffer.advantages
        rollout_buffer.advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        return True

    def _state(self) -> dict[str, torch.Tensor]:
        """The live weights and Adam's record of each, by their names in a checkpoint."""
        state: dict[str, torch.Tensor] = {}
        for name, parameter in self.policy.stored_parameters().items():
            record = self.policy.optimizer.state[parameter]
            if not record:  # Adam would make it at its first step
                record["step"] = parameter.new_zeros(())
                record["exp_avg"] = torch.zeros_like(parameter)
                record["exp_avg_sq"] = torch.zeros_like(parameter)
            state[name] = parameter
            state |= {f"adam.{name}.{key}": tensor for key, tensor in record.items()}
        return state

    def _tensor(self, observations: Array) -> torch.Tensor:
        return torch.as_tensor(observations, device=self.device)

    def _worth(self, observations: Array) -> torch.Tensor:
        return self.policy.predict_values(self._tensor(observations))[:, 0]


def _rollout_steps(settings: Settings, steps_done: int) -> int:
    """The last rollout is cut short, so that a run overshoots by less than one step a game."""
    return min(settings.rollout_steps, math.ceil((settings.steps - steps_done) / settings.envs))


def _between(first: float, last: float, done: float) -> float:
    return first + (last - first) * done
