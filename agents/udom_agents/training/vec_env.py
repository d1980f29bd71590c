"""Many games as one Stable-Baselines3 VecEnv, stepped in one compiled call."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from udom_agents.training.task import Meter
from udom_env import RuleRange, load_rules
from udom_env.compile.records import Array
from udom_env.core.rule_range import varied
from udom_env.core.ruleset import RulesSource
from udom_env.envs.arguments import check_options
from udom_env.envs.spaces import action_space, observation_space
from udom_env.runtime.batch import Batch
from udom_env.runtime.dealing import Weights, choice_in, odds_for
from udom_env.runtime.env_runtime import PLAYING, TRUNCATED

# What `get_attr` finds on each game, as it would on a single environment.
_SHARED_ATTRIBUTES = (
    "rule_range",
    "action_names",
    "feature_names",
    "observation_space",
    "action_space",
    "render_mode",
)


class GameVecEnv(VecEnv):
    """Step for step the same as a DummyVecEnv of single environments."""

    def __init__(
        self,
        rules: RulesSource,
        num_envs: int,
        overrides: Mapping[str, Any] | None = None,
        vary: Mapping[str, Any] | None = None,
    ) -> None:
        self.rules = load_rules(rules, overrides)
        played = varied(self.rules, vary)
        self.rule_range = played if isinstance(played, RuleRange) else None
        self.action_names = played.action_names
        self.feature_names = played.feature_names
        self.render_mode = None
        self._batch = Batch(played, num_envs)
        self._batch.seed(np.random.default_rng().integers(2**63, size=num_envs))
        self._batch.reset()  # so that there are masks before the first `reset`
        self._started = False
        self.meter: Meter | None = None  # in a suite
        self._actions: Array | None = None
        super().__init__(num_envs, observation_space(played), action_space(played))

    def reset(self) -> Array:
        choices = {}
        for row, options in enumerate(self._options):
            if options:
                check_options(options)
                choices[row] = choice_in(options, self._batch.played, 1)
        seeded = {row: seed for row, seed in enumerate(self._seeds) if seed is not None}
        self._batch.seed(list(seeded.values()), np.fromiter(seeded, np.int64))
        self._reset_seeds()
        self._reset_options()
        self._batch.reset(np.setdiff1d(np.arange(self.num_envs), list(choices)))
        for row, choice in choices.items():
            self._batch.reset(np.array([row]), choice)
        self._started, self._actions = True, None
        self.reset_infos = self._infos(np.arange(self.num_envs))
        return self._batch.observe()

    def step_async(self, actions: Array) -> None:
        self._actions = np.array(actions)

    def step_wait(self) -> VecEnvStepReturn:
        actions, self._actions = self._actions, None
        if actions is None:
            raise RuntimeError("call step_async() before step_wait()")
        if not self._started:
            raise gym.error.ResetNeeded("call reset() before step()")
        if self.meter:
            self.meter.spend(self.num_envs)
        batch = self._batch
        observations, rewards = batch.step(actions)
        dones, infos = batch.status != PLAYING, self._infos(np.arange(self.num_envs))
        for info, status in zip(infos, batch.status.tolist(), strict=True):
            info["TimeLimit.truncated"] = status == TRUNCATED
        if len(ended := np.flatnonzero(dones)):
            batch.reset(ended)
            for row, reset_info in zip(ended.tolist(), self._infos(ended), strict=True):
                infos[row]["terminal_observation"] = observations[row].copy()
                self.reset_infos[row] = reset_info
            observations[ended] = batch.observe(ended)
        return observations, rewards.astype(np.float32), dones, infos

    def action_masks(self) -> Array:
        """Which actions are legal now, as one row of booleans a game."""
        return self._batch.masks.astype(np.bool_)

    def set_weights(self, levels: Weights = None, variants: Weights = None) -> None:
        """From now on, draw each in proportion to its weight. Without weights the draw is even."""
        self._batch.odds = odds_for(self._batch.played, levels, variants)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        rows = self._rows(indices)
        if attr_name == "action_masks":
            return [partial(self._mask_of, row) for row in rows]
        if attr_name == "rules":
            return [self._batch.rules_at(row) for row in rows]
        if attr_name not in _SHARED_ATTRIBUTES:
            raise AttributeError(f"a game has no attribute {attr_name!r}")
        return [getattr(self, attr_name)] * len(rows)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"cannot set {attr_name!r}: a game is changed through its rules")

    def env_method(
        self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        if method_name == "action_masks":  # MaskablePPO asks at every step
            return list(self.action_masks()[self._rows(indices)])
        raise AttributeError(f"a game has no method {method_name!r}")

    def env_is_wrapped(self, wrapper_class: type[Any], indices: VecEnvIndices = None) -> list[bool]:
        return [False] * len(self._rows(indices))

    def close(self) -> None:
        """The games hold nothing but memory."""

    def _rows(self, indices: VecEnvIndices) -> list[int]:
        rows = range(self.num_envs)
        return [rows[index] for index in self._get_indices(indices)]

    def _mask_of(self, row: int) -> Array:
        mask: Array = self._batch.masks[row].astype(np.bool_)
        return mask

    def _infos(self, rows: Array) -> list[dict[str, Any]]:
        batch, names = self._batch, self.rules.counter_names
        infos: list[dict[str, Any]] = [
            dict(zip(names, counts, strict=True), action_mask=mask)
            for counts, mask in zip(batch.counters[rows].tolist(), batch.masks[rows], strict=True)
        ]
        for key, numbers in batch.dealt().items():
            for info, number in zip(infos, numbers[rows].tolist(), strict=True):
                info[key] = number
        return infos
