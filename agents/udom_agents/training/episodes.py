"""Following the games played in training."""

import numpy as np

from udom_agents.training.vec_env import Endings
from udom_env.engine.records import Array


class Episodes:
    """Keeps each game's true return, and the typical size of a return so far."""

    def __init__(self, games: int, counter_names: tuple[str, ...]) -> None:
        self.mean_square = 0.0
        self.samples = 0
        self._names = ("return", "length", "truncated", *(f"counters/{n}" for n in counter_names))
        self._returns = np.zeros(games)
        self._ended: list[Array] = []

    def record(self, rewards: Array, endings: Endings) -> None:
        self._returns += rewards
        self.samples += 1
        self.mean_square += (float(np.mean(self._returns**2)) - self.mean_square) / self.samples
        returns = self._returns[endings.rows]
        self._ended.append(
            np.column_stack([returns, endings.steps, endings.timed_out, endings.counters])
        )
        self._returns[endings.rows] = 0

    @property
    def reward_unit(self) -> float:
        """Rewards are learnt in this unit, so that one set of settings suits any scale of pay."""
        return float(self.mean_square**0.5) or 1.0

    def take_means(self) -> dict[str, float]:
        """Means over the games that ended since the last call; none if no game did."""
        ended, self._ended = np.concatenate(self._ended), []
        if not len(ended):
            return {}
        return dict(zip(self._names, ended.mean(axis=0).tolist(), strict=True))
