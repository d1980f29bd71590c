"""How the episodes of training ended, for the curves."""

import numpy as np

from udom_agents.training.games import Endings
from udom_agents.training.objective import Objective
from udom_env.compile.records import Array


class EpisodeLog:
    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        self._ended = 0
        self._totals = np.zeros(2)
        self._counts = objective.no_counts()

    def record(self, endings: Endings, variants: Array, counted: Array) -> None:
        """`variants` has each environment's rules, and `counted` marks the endings to keep."""
        self._ended += int(counted.sum())
        self._totals += endings.steps[counted].sum(), endings.timed_out[counted].sum()
        np.add.at(self._counts, variants[endings.rows[counted]], endings.counters[counted])

    def take_means(self) -> dict[str, float]:
        """Means over the episodes that ended since the last call; none if no episode did."""
        if not self._ended:
            return {}
        length, truncated = (self._totals / self._ended).tolist()
        figures = self._objective.figures(self._counts / self._ended)
        self._ended, self._totals[:], self._counts[:] = 0, 0, 0
        return figures | {"length": length, "truncated": truncated}
