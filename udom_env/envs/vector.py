"""Many games as one Gymnasium vector environment, stepped in one compiled call."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from udom_env.compile.records import Array
from udom_env.core.rule_range import RuleRange, varied
from udom_env.core.ruleset import RulesSource, load_rules, with_levels
from udom_env.envs.arguments import check_options
from udom_env.envs.rendering import RENDER_FPS, VECTOR_RENDER_MODES, checked_render_mode, rendered
from udom_env.envs.spaces import action_space, batch_box, observation_space
from udom_env.render.moment import Step
from udom_env.runtime.batch import NO_COUNTS, Batch
from udom_env.runtime.dealing import Choice, Weights, choice_in, odds_for
from udom_env.runtime.env_runtime import PLAYING, TRUNCATED
from udom_env.runtime.snapshots import capture, restore
from udom_env.runtime.steppers import Outputs, VectorStepper

Seeds = int | Sequence[int | None] | None
_NEXT_STEP = AutoresetMode.NEXT_STEP  # a member of an enum is slow to look up


class GameVectorEnv(VectorEnv[Array, Array, Array]):
    """Step for step the same as a SyncVectorEnv of single environments.

    `max_episode_steps` acts as a TimeLimit wrapper does, on top of the rules' own `max_steps`.
    `num_threads` changes only the speed. With `copy=False` each step writes over the arrays that
    the last one returned.
    """

    def __init__(
        self,
        rules: RulesSource,
        num_envs: int = 1,
        overrides: Mapping[str, Any] | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        start_level: int | None = None,
        num_levels: int | None = None,
        num_threads: int = 1,
        vary: Mapping[str, Any] | None = None,
        copy: bool = True,
    ) -> None:
        self.closed = True  # until it is built, since Gymnasium 1.2 closes a half-built one too
        if max_episode_steps == -1:  # as gym.make spells "no limit"
            max_episode_steps = None
        if max_episode_steps is not None and max_episode_steps < 1:
            raise ValueError(f"max_episode_steps must be at least 1, not {max_episode_steps}")
        self._stepper = VectorStepper(num_threads)
        self.rules = with_levels(load_rules(rules, overrides), start_level, num_levels)
        played = varied(self.rules, vary)
        self.rule_range = played if isinstance(played, RuleRange) else None
        self._batch = Batch(played, num_envs)
        self._batch.reset()
        self.num_envs = num_envs
        self.num_threads = self._stepper.threads.size
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {
            "autoreset_mode": self.autoreset_mode,
            "render_modes": list(VECTOR_RENDER_MODES),
            "render_fps": RENDER_FPS,
        }
        self.render_mode = checked_render_mode(render_mode, VECTOR_RENDER_MODES)
        self.single_observation_space = observation_space(played)
        self.single_action_space = action_space(played)
        self.observation_space = batch_box(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.action_names = played.action_names
        self.feature_names = played.feature_names
        self.copy, self._time_limit = copy, max_episode_steps
        self._reused: tuple[Outputs, dict[str, Any]] | None = None
        self._started = False
        self._last_steps: dict[int, Step] = {}
        keys = (*self.rules.counter_names, "action_mask")
        self._presence_keys = tuple(f"_{key}" for key in keys)
        self._blank_info: dict[str, Any] = dict.fromkeys((*keys, *self._presence_keys))
        self.closed = False

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        seeds, chosen = self._seeds(seed), self._reset_mask(options)
        choice = choice_in(options, self._batch.played, self.num_envs)
        if isinstance(seed, numbers.Integral):
            super().reset(seed=int(seed))
        if not self._started:
            self._batch.seed(self._random_seeds())
            self._started = True
        rows = np.arange(self.num_envs) if chosen is None else np.flatnonzero(chosen)
        seeded = {row: seed for row in rows.tolist() if (seed := seeds[row]) is not None}
        self._batch.seed(list(seeded.values()), np.fromiter(seeded, np.int64))
        self._restart(rows, choice.of(rows))
        return self._batch.observe(), self._info_of(chosen)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        batch, restarts_later = self._batch, self.autoreset_mode is _NEXT_STEP
        if not self._started:
            raise gym.error.ResetNeeded("call reset() before step()")
        if not restarts_later and batch.status.any():
            ended = np.flatnonzero(batch.status).tolist()
            raise gym.error.ResetNeeded(f"games {ended} have ended: reset them with a reset_mask")
        before = None if self.render_mode is None else batch.select(np.arange(self.num_envs))
        outputs, info = self._new_outputs() if self.copy else self._reused_outputs()
        self._stepper.step(batch, actions, outputs)
        if before is not None:
            playing = np.flatnonzero(before.status == PLAYING).tolist()
            self._last_steps = {row: Step(before, int(actions[row])) for row in playing}
        terminated, truncated = outputs.flags[-2], outputs.flags[-1]
        if self._time_limit is not None:
            truncated |= batch.runtimes["steps"] >= self._time_limit
            batch.status[truncated & ~terminated] = TRUNCATED
        if restarts_later or self.autoreset_mode is AutoresetMode.DISABLED:
            self._add_dealt(info)
        else:
            final = self._restart_now(terminated | truncated, outputs.observations)
            info = self._info_of() | final
        return outputs.observations, outputs.rewards, terminated, truncated, info

    def action_masks(self) -> Array:
        """Which actions are legal now, as one row of booleans a game."""
        return self._batch.masks.astype(np.bool_)

    def set_weights(self, levels: Weights = None, variants: Weights = None) -> None:
        """From now on, draw each in proportion to its weight. Without weights the draw is even."""
        self._batch.odds = odds_for(self._batch.played, levels, variants)

    def get_state(self) -> list[dict[str, Any]]:
        """One state a game, each as the single environment gives it."""
        return [capture(self._batch, row) for row in range(self.num_envs)]

    def set_state(self, states: Sequence[Mapping[str, Any]]) -> tuple[Array, dict[str, Any]]:
        """Go on from what `get_state` gave, or an edit of it. Returns what `reset` returns."""
        if isinstance(states, Mapping) or len(states) != self.num_envs:
            raise ValueError(f"expected a list of {self.num_envs} states")
        batch = self._batch.select(np.arange(self.num_envs))
        if not self._started:
            batch.seed(self._random_seeds())
        restore(batch, states)
        if self._time_limit is not None:
            late = batch.runtimes["steps"] >= self._time_limit
            batch.status[late & (batch.status == PLAYING)] = TRUNCATED
        self._batch, self._last_steps, self._started = batch, {}, True
        self._reused = None
        return batch.observe(), self._info_of()

    def render(self) -> Any:
        if self.render_mode is None:
            gym.logger.warn("render() needs a render_mode, such as render_mode='ansi'")
            return None
        return tuple(
            rendered(self.render_mode, self._batch, self._last_steps.get(row), row)
            for row in range(self.num_envs)
        )

    def close_extras(self, **_: Any) -> None:
        self._stepper.threads.close()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_reused": None}  # a copy's views would be of nothing

    def _new_outputs(self) -> tuple[Outputs, dict[str, Any]]:
        outputs = Outputs.for_(self._batch)
        return outputs, self._info(outputs.counts, outputs.masks, outputs.flags)

    def _reused_outputs(self) -> tuple[Outputs, dict[str, Any]]:
        """The info has the games' own counters, which it may only read."""
        if self._reused is None:
            outputs, counters = Outputs.for_(self._batch), self._batch.counters
            presence, counters.flags.writeable = np.broadcast_to(True, outputs.flags.shape), False
            info = self._info(counters, outputs.masks, presence)
            self._reused = outputs._replace(counts=NO_COUNTS, flags=outputs.flags[:2]), info
        return self._reused[0], self._reused[1].copy()

    def _random_seeds(self) -> list[int]:
        """Until a game is given a seed, its dice come from `np_random`."""
        return list(self.np_random.integers(2**63, size=self.num_envs).tolist())

    def _restart(self, rows: Array, choice: Choice) -> None:
        self._batch.reset(rows, choice)
        for row in rows.tolist() if self._last_steps else ():
            self._last_steps.pop(row, None)

    def _restart_now(self, ended: Array, observations: Array) -> dict[str, Any]:
        """Restart ended games within the step, and return what they ended with."""
        rows = np.flatnonzero(ended)
        if not len(rows):
            return {}
        final_observations = np.full(self.num_envs, None, object)
        final_observations[rows] = np.fromiter(observations[rows], object, len(rows))
        final_info = self._info_of(ended)
        self._restart(rows, Choice())
        observations[rows] = self._batch.observe(rows)
        return {
            "final_obs": final_observations,
            "_final_obs": ended,
            "final_info": final_info,
            "_final_info": ended.copy(),
        }

    def _seeds(self, seed: Any) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        single = isinstance(seed, numbers.Integral)
        if not single and not np.iterable(seed):
            raise gym.error.Error(f"a seed is a whole number or a list of them, not {seed!r}")
        seeds = range(int(seed), int(seed) + self.num_envs) if single else seed
        if len(seeds) != self.num_envs:
            raise ValueError(f"expected one seed or a list of {self.num_envs}, not {len(seeds)}")
        for each in seeds[:1] if single else seeds:
            if each is not None and not (isinstance(each, numbers.Integral) and int(each) >= 0):
                raise gym.error.Error(f"a seed is a whole number of 0 or more, not {each!r}")
        return seeds

    def _reset_mask(self, options: dict[str, Any] | None) -> Array | None:
        check_options(options, "reset_mask")
        if options is None or "reset_mask" not in options:
            return None
        mask = np.asarray(options["reset_mask"])
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} booleans")
        return mask

    def _info_of(self, present: Array | None = None) -> dict[str, Any]:
        """Of these games, or all."""
        counters, masks = self._batch.copy_counters(), self._batch.masks.copy()
        presence = np.ones((counters.shape[1] + 1, self.num_envs), np.bool_)
        info = self._add_dealt(self._info(counters, masks, presence))
        if present is not None:
            for array in info.values():
                array[~present] = 0
        return info

    def _info(self, counters: Array, masks: Array, presence: Array) -> dict[str, Any]:
        info = self._blank_info.copy()  # quicker than letting a new dict grow
        # The keys run out first, as reaching the end of an array is slow.
        info.update(zip(self.rules.counter_names, counters.T))  # noqa: B905
        info.update(zip(self._presence_keys, presence))  # noqa: B905
        info["action_mask"] = masks
        return info

    def _add_dealt(self, info: dict[str, Any]) -> dict[str, Any]:
        for key, dealt in self._batch.dealt().items():
            info[key], info[f"_{key}"] = dealt, info["_action_mask"].copy()
        return info
