"""Numbers that know whether they are exact."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.special import stdtrit

from udom_env.compile.records import Array

UPPER_BOUND = "an upper bound, with the key known"  # what the optimum is when rules hide something


@dataclass(frozen=True)
class Figure:
    """Exact, or the mean of one sample a game with its 95% interval."""

    value: float
    interval: tuple[float, float] | None = None
    samples: Array | None = field(default=None, repr=False, compare=False)
    # How much of the interval, below and above, is not for luck but for a player's weakness.
    slack: tuple[float, float] = (0, 0)

    @classmethod
    def mean_of(cls, samples: Array) -> "Figure":
        """Student's interval, which needs two samples."""
        mean, count = float(samples.mean()), len(samples)
        margin = float(stdtrit(count - 1, 0.975) * samples.std(ddof=1) / np.sqrt(count))
        return cls(mean, (mean - margin, mean + margin), samples)

    @property
    def exact(self) -> bool:
        return self.interval is None

    @property
    def bounds(self) -> tuple[float, float]:
        return self.interval or (self.value, self.value)

    @property
    def margin(self) -> float:
        """What goes after ±. An interval may be lopsided, and this covers its longer side."""
        low, high = self.bounds
        return max(self.value - low, high - self.value)

    def share_of(self, whole: "Figure", floor: float = 0) -> "Figure":
        """The ratio above the floor, by the delta method. Samples of the same games are paired."""
        share = (self.value - floor) / (whole.value - floor)
        if self.samples is None and whole.samples is None:
            return Figure(share)
        mine, theirs = _paired(self, whole)
        errors = (mine - self.value - share * (theirs - whole.value)) / (whole.value - floor)
        scale = abs(whole.value - floor)
        down, up = ((self.slack[n] + abs(share) * whole.slack[1 - n]) / scale for n in (0, 1))
        return Figure.mean_of(share + errors - errors.mean()).widened(down, up)

    def minus(self, other: "Figure") -> "Figure":
        if self.samples is None and other.samples is None:
            return Figure(self.value - other.value)
        gaps = np.subtract(*_paired(self, other))
        gap = Figure.mean_of(self.value - other.value + gaps - gaps.mean())
        return gap.widened(self.slack[0] + other.slack[1], self.slack[1] + other.slack[0])

    def rest(self) -> "Figure":
        """What a share leaves of the whole."""
        interval = self.interval and (1 - self.interval[1], 1 - self.interval[0])
        return Figure(1 - self.value, interval)

    def widened(self, down: float, up: float) -> "Figure":
        (low, high), slack = self.bounds, (self.slack[0] + down, self.slack[1] + up)
        return Figure(self.value, (low - down, high + up), self.samples, slack)

    def within(self, least: float, most: float) -> "Figure":
        """An estimate, kept to where the truth is known to lie."""
        if self.exact:
            return self
        value, low, high = (min(max(it, least), most) for it in (self.value, *self.bounds))
        slack = min(self.slack[0], value - low), min(self.slack[1], high - value)
        return Figure(value, (low, high), self.samples, slack)

    def to_json(self) -> dict[str, Any]:
        return {"value": json_number(self.value), "exact": self.exact, "interval": self.interval}


def json_number(value: float) -> float | str:
    return value if np.isfinite(value) else number(value)


def _paired(first: Figure, second: Figure) -> tuple[Any, Any]:
    """Both figures' samples for the games that both played. An exact figure is a constant."""
    count = min(len(it.samples) for it in (first, second) if it.samples is not None)
    mine, theirs = (
        it.value if it.samples is None else it.samples[:count] for it in (first, second)
    )
    return mine, theirs


def number(value: float) -> str:
    """Three significant digits or so, with an exponent only for a vast or tiny number."""
    if not np.isfinite(value):
        return f"{'-' * (value < 0)}unbounded"
    if abs(value) >= 1e12 or 1e-9 < abs(value) < 0.001:
        return f"{value:.3g}"
    digits = 0 if abs(value) >= 1000 else 1 if abs(value) >= 100 else 2 if abs(value) >= 0.1 else 3
    return f"{round(value, digits) + 0.0:,.{digits if value else 0}f}"


def percent(share: float) -> str:
    digits = 2 if 1e-9 < abs(share) < 0.01 else 1
    return (
        f"{round(100 * share, digits) + 0.0:,.{digits}f}%" if np.isfinite(share) else number(share)
    )


def spoken(figure: Figure, is_share: bool = False) -> str:
    """As it goes in a sentence: an estimate says that it is one, and gives its interval."""
    show = percent if is_share else number
    if figure.interval is None:
        return show(figure.value)
    return f"about {show(figure.value)} ({show(figure.interval[0])} to {show(figure.interval[1])})"
