"""The interface through which any learner enters a suite."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import gymnasium as gym
import numpy as np

from udom_agents.errors import RunError
from udom_env import Ruleset
from udom_env.envs.single import GameEnv
from udom_env.envs.vector import GameVectorEnv
from udom_env.runtime.env_runtime import PLAYING

if TYPE_CHECKING:
    from udom_agents.training.vec_env import GameVecEnv


class BudgetSpent(BaseException):
    """It ends a learner's loop, which may catch every `Exception`."""


class Meter:
    """Counts a learner's steps. Before they pass a mark it calls `at_mark`, and the last mark is
    the budget."""

    def __init__(self, marks: Iterable[int], at_mark: Callable[[int], None]) -> None:
        self._marks, self._at_mark = sorted(marks), at_mark
        self.budget, self.steps, self.restores_states = self._marks[-1], 0, False

    def spend(self, steps: int) -> None:
        while self._marks and self.steps + steps > self._marks[0]:
            self._at_mark(self._marks.pop(0))
        if not self._marks:
            raise BudgetSpent
        self.steps += steps

    def finish(self) -> None:
        while self._marks:
            self._at_mark(self._marks.pop(0))

    def __deepcopy__(self, memo: dict[int, Any]) -> "Meter":
        """A copy of an environment is a saved state, and its steps count too."""
        self.restores_states = True
        return self

    def __reduce__(self) -> NoReturn:
        raise RunError("a task's environments cannot be pickled, as their steps must be counted")


class Reported(NamedTuple):
    policy: Any
    save: Callable[[Path], object] | None


class Task:
    """What a learner, `learn(task)`, is given: environments, a `seed`, a `budget` and its `config`.

    The environments count every move. One that would pass the budget ends the run.
    """

    def __init__(
        self, rules: Ruleset, seed: int, meter: Meter, config: Mapping[str, Any], device: str
    ) -> None:
        self.seed, self.budget, self.config, self.device = seed, meter.budget, dict(config), device
        self.reported: Reported | None = None
        self._rules, self._meter, self._generator = rules, meter, np.random.default_rng(seed)

    @property
    def steps(self) -> int:
        """Spent so far."""
        return self._meter.steps

    def make(self) -> gym.Env[Any, Any]:
        """One Gymnasium environment."""
        env = _MeteredEnv(self._rules)
        env.meter, env.np_random = self._meter, self._generator.spawn(1)[0]
        return env

    def make_vec(self, num_envs: int, **options: Any) -> GameVectorEnv:
        """A Gymnasium vector environment. It takes `autoreset_mode` and `num_threads`."""
        if unknown := options.keys() - {"autoreset_mode", "num_threads"}:
            raise RunError(f"make_vec takes autoreset_mode and num_threads, not {unknown.pop()}")
        envs = _MeteredVectorEnv(self._rules, num_envs, **options)
        envs.meter, envs.np_random = self._meter, self._generator.spawn(1)[0]
        return envs

    def make_sb3(self, num_envs: int) -> "GameVecEnv":
        """A `VecEnv` for Stable-Baselines3."""
        from udom_agents.training.vec_env import GameVecEnv  # slow to import

        envs = GameVecEnv(self._rules, num_envs)
        envs.seed(int(self._generator.integers(2**31)))
        envs.meter = self._meter
        return envs

    def report(self, policy: Any, save: Callable[[Path], object] | None = None) -> None:
        """Give the policy to score from now on. It may be live, and so go on learning.

        `policy(observations, masks)` gives an action for each row, or a row of probabilities. An
        agent, with `act(view)`, will do too. `save(path)` writes it as one file.
        """
        if not (callable(policy) or hasattr(policy, "act")):
            raise RunError("a policy is a function of (observations, masks), or has act(view)")
        self.reported = Reported(policy, save)


class _MeteredEnv(GameEnv):
    meter: Meter

    def step(self, action: Any) -> Any:
        self.meter.spend(1)
        return super().step(action)

    def set_state(self, state: Any) -> Any:
        self.meter.restores_states = True
        return super().set_state(state)


class _MeteredVectorEnv(GameVectorEnv):
    meter: Meter

    def step(self, actions: Any) -> Any:
        """A game that only starts anew makes no move."""
        self.meter.spend(int(np.count_nonzero(self._batch.status == PLAYING)))
        return super().step(actions)

    def set_state(self, states: Any) -> Any:
        self.meter.restores_states = True
        return super().set_state(states)
