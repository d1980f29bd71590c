"""Scoring games by what each move gave up. It has the returns' mean, with less of their luck."""

import numpy as np

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.returns import TIMES_UNSEEN
from udom_agents.evaluation.sample import Sample
from udom_env import View
from udom_env.compile.records import Array, take
from udom_env.core.design import Transitions
from udom_env.solver import Solution


class Regrets:
    """Of the games of a sample, under a solution that has no paying loop."""

    def __init__(self, sample: Sample, solution: Solution) -> None:
        rules, count = sample.rules, len(sample.seeds)
        self._optimum, self._by_step = solution.optimum, list[tuple[Array, Array]]()
        self.totals, steps = np.zeros(count), np.zeros(count, np.int64)
        self.left = np.zeros(count)  # what best play would still earn where a game was cut short

        def view_of(records: Array, rows: Array) -> View:
            return View(rules, take(records.view(rules.mechanics.State, np.ndarray), rows))

        def watch(games: Array, step: Transitions) -> None:
            regrets = solution.regrets(view_of(step.before, np.arange(len(games))), step.chosen)
            self._by_step.append((games, regrets))
            self.totals[games] += regrets
            steps[games] += 1
            rows = np.flatnonzero(sample.games.truncated[games] & (steps[games] == rules.max_steps))
            if len(rows):
                self.left[games[rows]] = solution.value(view_of(step.after, rows))

        sample.replay(watch)
        self.totals += self.left

    def of(self, game: int) -> list[float]:
        """Each step's."""
        return [float(it) for games, regrets in self._by_step for it in regrets[games == game]]

    @property
    def mean_return(self) -> Figure:
        """The interval allows for games too rare to have come up, which lose all or nothing."""
        mean, best = Figure.mean_of(self._optimum - self.totals), self._optimum
        unseen = min(TIMES_UNSEEN / len(self.totals), 1)
        low = min(mean.bounds[0], mean.value - unseen * abs(best))
        high = max(mean.bounds[1], mean.value + unseen * (best - mean.value))
        return Figure(mean.value, (low, min(high, max(best, mean.value))), mean.samples)
