"""Following the games played in training."""

import numpy as np

from udom_agents.training.games import Endings
from udom_agents.training.goal import Goal
from udom_env.engine.records import Array


class Episodes:
    """Keeps how the games ended, and the typical size of a return so far."""

    def __init__(self, games: int, goal: Goal) -> None:
        self.mean_square = 0.0
        self.samples = 0
        self._goal = goal
        self._returns = np.zeros(games)
        self._ended = 0
        self._totals = np.zeros(2)
        self._counts = goal.no_counts()

    def record(self, rewards: Array, endings: Endings, variants: Array | None) -> None:
        """`variants` has what each game had drawn before this step, if rules vary."""
        returns = self._returns
        returns += rewards
        self.samples += 1
        square = float(returns @ returns) / len(returns)
        self.mean_square += (square - self.mean_square) / self.samples
        returns[endings.rows] = 0
        self._ended += len(endings.rows)
        self._totals += endings.steps.sum(), endings.timed_out.sum()
        if variants is None:
            self._counts += endings.counters.sum(axis=0)
        else:
            np.add.at(self._counts, variants[endings.rows], endings.counters)

    @property
    def reward_unit(self) -> float:
        """Rewards are learnt in this unit, so that one set of settings suits any scale of pay."""
        return float(self.mean_square**0.5) or 1.0

    def take_means(self) -> dict[str, float]:
        """Means over the games that ended since the last call; none if no game did."""
        if not self._ended:
            return {}
        length, truncated = (self._totals / self._ended).tolist()
        figures = self._goal.figures(self._counts / self._ended)
        self._ended, self._totals[:], self._counts[:] = 0, 0, 0
        return figures | {"length": length, "truncated": truncated}
