"""Masked training with RLlib's PPO. Importing this starts no Ray process."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from torch import nn

import udom_env  # noqa: F401  (registers the ids in each of Ray's workers)

try:
    from ray.rllib.core.columns import Columns
    from ray.rllib.core.rl_module.apis import ValueFunctionAPI
    from ray.rllib.core.rl_module.torch import TorchRLModule
except ImportError as error:
    hint = 'this needs RLlib; in a clone of udom-env, run pip install ".[rllib]"'
    raise ImportError(hint) from error

__all__ = ["MaskedEnv", "MaskedModule"]

_HIDDEN_SIZES = (64, 64)
_NEVER = -1e9  # finite, since the entropy and the KL divergence multiply it by a chance of 0


class MaskedEnv(gym.ObservationWrapper[dict[str, Any], Any, Any]):
    """An environment with the mask in its observation, which is all that an RLModule is shown.

    `config` is RLlib's `env_config`: an `id`, and other arguments of `gym.make`.
    """

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__(gym.make(**{"id": "udom/Delve-v0", **config}))
        self._masks = self.env.get_wrapper_attr("action_masks")
        masks = gym.spaces.Box(0, 1, (gym.spaces.flatdim(self.action_space),), np.float32)
        self.observation_space = gym.spaces.Dict(
            action_mask=masks, observations=self.env.observation_space
        )

    def observation(self, observation: Any) -> dict[str, Any]:
        return {"action_mask": self._masks().astype(np.float32), "observations": observation}


class MaskedModule(TorchRLModule, ValueFunctionAPI):  # type: ignore[misc]
    """A policy that never takes an illegal action. `model_config` may give `fcnet_hiddens`."""

    def setup(self) -> None:
        hidden = self.model_config.get("fcnet_hiddens", _HIDDEN_SIZES)
        sizes = [*self.observation_space["observations"].shape, *hidden]
        self.policy, self.value = _network(sizes, int(self.action_space.n)), _network(sizes, 1)

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        seen = batch[Columns.OBS]
        logits = self.policy(seen["observations"]).masked_fill(seen["action_mask"] == 0, _NEVER)
        return {Columns.ACTION_DIST_INPUTS: logits}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> torch.Tensor:
        values: torch.Tensor = self.value(batch[Columns.OBS]["observations"]).squeeze(-1)
        return values


def _network(sizes: list[int], outputs: int) -> nn.Sequential:
    layers = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.Tanh())]
    return nn.Sequential(*layers, nn.Linear(sizes[-1], outputs))
