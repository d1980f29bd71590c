"""Scores over several environments, as Agarwal and others (NeurIPS 2021) advise for few seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from udom_agents.lab.benchmark.results import Benchmark, Board
from udom_agents.lab.figures import Figure
from udom_env.engine.records import Array

RESAMPLES = 10_000
_BOOTSTRAP_SEED = 0
_SCORES_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Aggregate:
    """An agent has no figures if any of its jobs failed, since the rest might flatter it."""

    agent: str
    seeds: int
    iqm: Figure | None = None  # with no interval, for a single seed
    mean: Figure | None = None


@dataclass(frozen=True)
class Comparison:
    """The agents that all played the same environments, best first."""

    environments: Sequence[str]
    aggregates: Sequence[Aggregate]


def comparisons(benchmark: Benchmark) -> list[Comparison]:
    """One for each set of scaled environments that some agent played, largest first."""
    boards = [it for it in benchmark.boards if it.scale and it.environment.home is None]
    played = {
        agent: tuple(number for number, it in enumerate(boards) if it.standing_of(agent))
        for agent in benchmark.suite.agents
    }
    found = []
    for numbers in sorted(dict.fromkeys(filter(None, played.values())), key=len, reverse=True):
        shared = [boards[number] for number in numbers]
        agents = [agent for agent in played if set(numbers) <= set(played[agent])]
        aggregates = [_aggregate(agent, shared, benchmark.suite.seeds) for agent in agents]
        aggregates.sort(key=lambda it: -it.iqm.value if it.iqm else np.inf)
        found.append(Comparison([it.environment.label for it in shared], aggregates))
    return found


def _aggregate(agent: str, boards: Sequence[Board], seeds: int) -> Aggregate:
    rows = []
    for board in boards:
        standing = board.standing_of(agent)
        assert standing is not None
        if not standing.complete:
            return Aggregate(agent, len(standing.results))
        rows.append([board.scaled(score.value) for score in standing.scores])
    scores = np.array(rows, np.float64)
    if scores.shape[1] > 1:
        return Aggregate(agent, seeds, *(bootstrap(scores, it) for it in (iqm, pooled_mean)))
    # A fixed player's score stands for each seed, so that the same share is trimmed as for others.
    scores = scores.repeat(seeds, axis=1)
    return Aggregate(agent, 1, *(Figure(float(it(scores))) for it in (iqm, pooled_mean)))


def iqm(scores: Array) -> Array:
    """The mean without the lowest and highest quarters. The last two axes are pooled."""
    pooled = np.sort(scores.reshape(*scores.shape[:-2], -1))
    cut = pooled.shape[-1] // 4
    means: Array = pooled[..., cut : pooled.shape[-1] - cut].mean(axis=-1)
    return means


def pooled_mean(scores: Array) -> Array:
    means: Array = scores.mean(axis=(-2, -1))
    return means


def bootstrap(scores: Array, statistic: Callable[[Array], Array]) -> Figure:
    """A 95% percentile interval. Each row is an environment, whose seeds are redrawn apart."""
    generator, (environments, seeds) = np.random.default_rng(_BOOTSTRAP_SEED), scores.shape
    rows, at_once = np.arange(environments)[:, None], max(_SCORES_AT_ONCE // scores.size, 1)
    resampled = []
    for first in range(0, RESAMPLES, at_once):
        picks = generator.integers(seeds, size=(min(at_once, RESAMPLES - first), *scores.shape))
        resampled.append(statistic(scores[rows, picks]))
    low, high = np.percentile(np.concatenate(resampled), [2.5, 97.5])
    return Figure(float(statistic(scores)), (float(low), float(high)))
