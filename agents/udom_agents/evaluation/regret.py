"""Scoring games by what each move gave up. It has the returns' mean, with less of their luck."""

from collections.abc import Callable

import numpy as np

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.returns import TIMES_UNSEEN
from udom_agents.evaluation.sample import Sample
from udom_agents.evaluation.simulate import Watcher
from udom_env import Ruleset, View
from udom_env.compile.records import Array, take
from udom_env.core.design import Transitions
from udom_env.core.game import OVER
from udom_env.solver import Solution


def decision_watcher(
    rules: Ruleset,
    count: int,
    decided: Callable[[View, Array], None],
    cut_off: Callable[[View], None],
) -> Watcher:
    """For `count` games. `decided` gets the states of each step, with the actions that were chosen,
    and `cut_off` those in which `max_steps` ends a game."""
    steps = np.zeros(count, np.int64)

    def watch(games: Array, step: Transitions) -> None:
        before, after = (
            records.view(rules.mechanics.State, np.ndarray) for records in (step.before, step.after)
        )
        decided(View(rules, before, games=games), step.chosen)
        steps[games] += 1
        rows = np.flatnonzero((steps[games] == rules.max_steps) & (rules.turns(after) != OVER))
        if len(rows):
            starts = np.zeros(len(rows), np.bool_)
            cut_off(View(rules, take(after, rows), games=games[rows], episode_starts=starts))

    return watch


class Regrets:
    """Of the games of a sample, under a solution that has no paying loop."""

    def __init__(self, sample: Sample, solution: Solution) -> None:
        count = len(sample.seeds)
        self._optimum, self._by_step = solution.optimum, list[tuple[Array, Array]]()
        self.totals = np.zeros(count)
        self.left = np.zeros(count)  # what best play would still earn where a game was cut short

        def decided(view: View, actions: Array) -> None:
            regrets = solution.regrets(view, actions)
            self._by_step.append((view.games, regrets))
            self.totals[view.games] += regrets

        def cut_off(view: View) -> None:
            self.left[view.games] = solution.value(view)

        sample.replay(decision_watcher(sample.rules, count, decided, cut_off))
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
