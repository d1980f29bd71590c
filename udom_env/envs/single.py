"""One game as a Gymnasium environment: a batch of one."""

import operator
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.envs.registration import EnvSpec

from udom_env.compile.records import Array
from udom_env.core.rule_range import RuleRange, varied
from udom_env.core.ruleset import RulesSource, load_rules, with_levels
from udom_env.envs.arguments import check_options, storable
from udom_env.envs.rendering import RENDER_FPS, RENDER_MODES, checked_render_mode, rendered
from udom_env.envs.spaces import action_space, observation_space
from udom_env.render.moment import Step
from udom_env.render.window import Window
from udom_env.runtime.batch import Batch
from udom_env.runtime.dealing import Weights, choice_in, odds_for
from udom_env.runtime.env_runtime import PLAYING, TERMINATED, TRUNCATED
from udom_env.runtime.snapshots import capture, restore
from udom_env.runtime.steppers import SingleStepper


class GameEnv(gym.Env[Array, Any]):
    """With `vary`, `rules` are those that the game in progress drew from `rule_range`."""

    # gym.make reads this from the class.
    metadata = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}
    _spec: EnvSpec | None = None

    def __init__(
        self,
        rules: RulesSource,
        overrides: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        start_level: int | None = None,
        num_levels: int | None = None,
        vary: Mapping[str, Any] | None = None,
    ) -> None:
        self.rules = with_levels(load_rules(rules, overrides), start_level, num_levels)
        played = varied(self.rules, vary)
        self.rule_range = played if isinstance(played, RuleRange) else None
        self.metadata = dict(self.metadata)  # some versions of SyncVectorEnv write into it
        self.render_mode = checked_render_mode(render_mode, RENDER_MODES)
        self.observation_space = observation_space(played)
        self.action_space = action_space(played)
        self.action_names = played.action_names
        self.feature_names = played.feature_names
        self._batch = Batch(played, 1)
        self._batch.reset()
        self._stepper = SingleStepper(self._batch)
        self._blank_info: dict[str, Any] = dict.fromkeys((*self.rules.counter_names, "action_mask"))
        self._seeded = False
        self._status: int | None = None
        self._last: tuple[int, list[bytes]] | None = None  # an action, and the game before it
        self._window = Window(self.rules.name) if render_mode == "human" else None

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        """`gym.make` sets it. Wrappers read the step limit from it, and datasets store it."""
        variants = self.rule_range.variants if self.rule_range else [self.rules]
        limit = max(variant.max_steps for variant in variants)
        self._spec = spec and replace(storable(spec), max_episode_steps=limit)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        check_options(options)
        choice = choice_in(options, self._batch.played, 1) if options else None
        super().reset(seed=seed)
        self._seed_dice(seed)
        if choice is None:
            return self._begin(self._stepper.restart())
        self._batch.reset(choice=choice)
        self._stepper = SingleStepper(self._batch)
        return self._begin(self._batch.observe()[0])

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if self._status != PLAYING:
            raise gym.error.ResetNeeded("no game is in progress: call reset() first")
        number = self._checked(action)
        if self.render_mode is not None:
            # As bytes, which is quick: Stable-Baselines3 asks for a mode and never renders.
            self._last = number, [part.tobytes() for part in _changing_parts(self._batch)]
        observation, reward = self._stepper.step(number)
        self._status = status = self._batch.status.item()
        if self._window:
            self._show(self._window, self.metadata["render_fps"])
        return observation, reward, status == TERMINATED, status == TRUNCATED, self._info()

    def action_masks(self) -> Array:
        """Which actions are legal now, as booleans."""
        mask: Array = self._batch.masks[0].astype(np.bool_)
        return mask

    def set_weights(self, levels: Weights = None, variants: Weights = None) -> None:
        """From now on, draw each in proportion to its weight. Without weights the draw is even."""
        self._batch.odds = odds_for(self._batch.played, levels, variants)
        self._stepper = SingleStepper(self._batch)

    def get_state(self) -> dict[str, Any]:
        """The position, counters, step count and dice, as plain data."""
        return capture(self._batch, 0)

    def set_state(self, state: Mapping[str, Any]) -> tuple[Array, dict[str, Any]]:
        """Go on from what `get_state` gave, or an edit of it. Returns what `reset` returns."""
        self._seed_dice(None)
        restore(self._batch, [state])
        self._stepper = SingleStepper(self._batch)
        return self._begin(self._batch.observe()[0])

    def render(self) -> Any:
        """What the last step brought and how things stand: as text, an array, or in a window."""
        if self.render_mode is None:
            gym.logger.warn(
                "render() needs a render_mode, such as gym.make(id, render_mode='ansi')"
            )
            return None
        if self._window:
            return self._show(self._window)
        return rendered(self.render_mode, self._batch, self._last_step())

    def close(self) -> None:
        if self._window:
            self._window.close()

    def _show(self, window: Window, fps: float = 0) -> None:
        window.show(rendered("rgb_array", self._batch, self._last_step()), fps)

    def _last_step(self) -> Step | None:
        if self._last is None:
            return None
        (action, kept), before = self._last, self._batch.select(np.arange(1))
        for part, content in zip(_changing_parts(before), kept, strict=True):
            part[:] = np.frombuffer(content, part.dtype).reshape(part.shape)
        return Step(before, action)

    def _checked(self, action: Any) -> int:
        try:
            number = operator.index(action)
        except TypeError:
            raise ValueError(f"an action is one integer, not {action!r}") from None
        if not 0 <= number < len(self.action_names):
            raise ValueError(f"action {number} is outside the space {self.action_space}")
        return number

    def _seed_dice(self, seed: int | None) -> None:
        if seed is not None or not self._seeded:
            self._batch.seed([int(self.np_random.integers(2**63)) if seed is None else seed])
            self._seeded = True

    def _begin(self, observation: Array) -> tuple[Array, dict[str, Any]]:
        self.rules, self._status = self._batch.rules_at(0), self._batch.status.item()
        self._last = None
        self._blank_info |= {key: it.item() for key, it in self._batch.dealt().items()}
        if self._window:
            self._show(self._window)
        return observation, self._info()

    def _info(self) -> dict[str, Any]:
        info = self._blank_info.copy()  # quicker than letting a new dict grow
        info.update(zip(self._blank_info, self._stepper.counters.tolist()))  # noqa: B905
        info["action_mask"] = self._stepper.mask.copy()
        return info


def _changing_parts(batch: Batch) -> tuple[Array, ...]:
    return batch.states, batch.counter_records, batch.runtimes, batch.status, batch.masks
