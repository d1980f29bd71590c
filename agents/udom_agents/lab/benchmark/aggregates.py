"""Scores over several environments, as Agarwal and others (NeurIPS 2021) advise for few seeds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
from scipy.special import stdtrit

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.benchmark.records import Score
from udom_agents.lab.benchmark.results import Benchmark, Board
from udom_env.compile.records import Array

RESAMPLES = 10_000
_BOOTSTRAP_SEED = 0
_SCORES_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Aggregate:
    """An agent has no figures if any of its jobs failed, since the rest might flatter it."""

    agent: str
    seeds: int
    iqm: Figure | None = None  # with no interval, for exact scores that no seed changes
    mean: Figure | None = None
    restores_states: bool = False


@dataclass(frozen=True)
class Comparison:
    """The agents that all played the same environments, best first."""

    environments: Sequence[str]
    aggregates: Sequence[Aggregate]
    tier: str | None = None


def comparisons(benchmark: Benchmark) -> list[Comparison]:
    """Over all the scaled environments, and then over each tier of them."""
    boards = [it for it in benchmark.boards if it.scale and it.environment.home is None]
    found = _comparisons(benchmark, boards)
    for tier in dict.fromkeys(filter(None, (it.environment.tier for it in boards))):
        own = [it for it in boards if it.environment.tier == tier]
        found += [replace(it, tier=tier) for it in _comparisons(benchmark, own)]
    return found


def _comparisons(benchmark: Benchmark, boards: Sequence[Board]) -> list[Comparison]:
    """One for each set of the boards that some agent played, largest first."""
    played = {
        agent: tuple(number for number, it in enumerate(boards) if it.standing_of(agent))
        for agent in benchmark.suite.agents
    }
    found = []
    for numbers in sorted(dict.fromkeys(filter(None, played.values())), key=len, reverse=True):
        shared, aggregates = [boards[number] for number in numbers], []
        for agent in (agent for agent in played if set(numbers) <= set(played[agent])):
            standings = filter(None, (it.standing_of(agent) for it in shared))
            restores = any(it.restores_states for it in standings)
            aggregate = _aggregate(agent, shared, benchmark.suite.seeds)
            aggregates.append(replace(aggregate, restores_states=restores))
        aggregates.sort(key=lambda it: -it.iqm.value if it.iqm else np.inf)
        found.append(Comparison([it.environment.label for it in shared], aggregates))
    return found


def _aggregate(agent: str, boards: Sequence[Board], seeds: int) -> Aggregate:
    rows, doubts = [], []
    for board in boards:
        standing, (floor, ceiling) = board.standing_of(agent), board.scale or (0, 1)
        assert standing is not None
        if not standing.complete:
            return Aggregate(agent, len(standing.results))
        rows.append([board.scaled(score.value) for score in standing.scores])
        doubts.append(luck_of_the_games(standing.scores) / (ceiling - floor))
    scores, doubt = np.array(rows, np.float64), float(np.linalg.norm(doubts)) / len(doubts)
    if np.ptp(scores, axis=1).any():
        middle, mean = (_at_most_best(bootstrap(scores, it, doubt)) for it in (iqm, pooled_mean))
        return Aggregate(agent, seeds, middle, mean)
    # A player that no seed changes is one player. Its score stands for each seed, so that the
    # same share is trimmed as for others.
    values = (float(it(scores[:, :1].repeat(seeds, axis=1))) for it in (iqm, pooled_mean))
    middle, mean = (_at_most_best(_around(it, doubt)) if doubt else Figure(it) for it in values)
    return Aggregate(agent, 1, middle, mean)


def _at_most_best(score: Figure) -> Figure:
    return score.within(-math.inf, max(score.value, 1))


def mean_over_seeds(scores: Sequence[Score]) -> Figure:
    """What the agent earns from any seed: Student's interval over these, with the games' luck."""
    values, doubt = np.array([it.value for it in scores]), luck_of_the_games(scores)
    if not np.ptp(values):
        return _around(float(values[0]), doubt) if doubt else Figure(float(values[0]))
    mean = Figure.mean_of(values)
    return _around(mean.value, math.hypot(mean.bounds[1] - mean.value, doubt))


def luck_of_the_games(scores: Sequence[Score]) -> float:
    """Seeds play the same games, so their margins are averaged and not taken to cancel."""
    return fmean(max(abs(end - it.value) for end in it.figure.bounds) for it in scores)


def _around(value: float, margin: float) -> Figure:
    return Figure(value, (value - margin, value + margin))


def iqm(scores: Array) -> Array:
    """The mean without the lowest and highest quarters. The last two axes are pooled."""
    pooled = np.sort(scores.reshape(*scores.shape[:-2], -1))
    cut = pooled.shape[-1] // 4
    means: Array = pooled[..., cut : pooled.shape[-1] - cut].mean(axis=-1)
    return means


def pooled_mean(scores: Array) -> Array:
    means: Array = scores.mean(axis=(-2, -1))
    return means


def bootstrap(scores: Array, statistic: Callable[[Array], Array], doubt: float = 0) -> Figure:
    """A 95% interval. Each row is an environment, whose seeds are redrawn apart.

    With few seeds, the resamples' own percentiles are far too close. So their spread, less its
    bias, goes into Student's interval, with the Welch-Satterthwaite degrees of freedom. `doubt` is
    a further margin, that of estimated scores.
    """
    generator, (environments, seeds) = np.random.default_rng(_BOOTSTRAP_SEED), scores.shape
    rows, at_once = np.arange(environments)[:, None], max(_SCORES_AT_ONCE // scores.size, 1)
    resampled = []
    for first in range(0, RESAMPLES, at_once):
        picks = generator.integers(seeds, size=(min(at_once, RESAMPLES - first), *scores.shape))
        resampled.append(statistic(scores[rows, picks]))
    error = float(np.concatenate(resampled).std()) * math.sqrt(seeds / (seeds - 1))
    variances = scores.var(axis=1)
    shares = variances / variances.sum() if variances.any() else np.ones(1)
    margin = float(stdtrit((seeds - 1) / (shares @ shares), 0.975)) * error
    return _around(float(statistic(scores)), math.hypot(margin, doubt))
