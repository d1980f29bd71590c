"""How many steps a learner takes to find an exploit."""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scipy.special import bdtr

from udom_agents.lab.benchmark.records import Run


class Discovery(NamedTuple):
    """Steps are infinite where seeds had not found it by the end."""

    by_seed: list[float]
    median: float
    low: float
    high: float
    confidence: float  # at least 95%, from 6 seeds on

    @property
    def found(self) -> int:
        return sum(map(math.isfinite, self.by_seed))


def discovery(runs: Sequence[Run], least: Mapping[str, float]) -> Discovery:
    """A seed finds it at the first checkpoint whose figures are all at their `least` or more.

    The interval is for the median seed, from order statistics, so it assumes no distribution. Its
    low end is the checkpoint before, since the find came somewhere between the two.
    """
    spans = [_between(run, least) for run in runs]
    befores, afters = (sorted(ends) for ends in zip(*spans, strict=True))
    count, dropped = len(runs), 0
    while bdtr(dropped + 1, count, 0.5) <= 0.025:
        dropped += 1
    confidence = 1 - 2 * float(bdtr(dropped, count, 0.5))
    by_seed = [after for _, after in spans]
    median = statistics.median(afters)
    return Discovery(by_seed, median, befores[dropped], afters[-1 - dropped], confidence)


def _between(run: Run, least: Mapping[str, float]) -> tuple[float, float]:
    before = 0
    for point in run.curve:
        if all(point.figures[name] >= value for name, value in least.items()):
            return before, point.steps
        before = point.steps
    return before, math.inf
