"""A finished benchmark: each agent's results, and the scale that they are set against."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from udom_agents.lab.benchmark.discovery import Discovery, discovery
from udom_agents.lab.benchmark.records import Machine, Reference, Run, Score
from udom_agents.lab.benchmark.suite import Entrant, Environment, Suite
from udom_agents.lab.benchmark.trial import Trial

_LEAST_SPAN = 1e-6  # between random and best play; a scale on less would only magnify rounding


@dataclass(frozen=True)
class Result:
    """One agent from one seed. It has a score, or else a failure."""

    seed: int | None  # None for a player that every seed would make the same
    score: Score | None = None
    failure: str = ""
    run: Run | None = None
    checkpoints: Mapping[int, str] = field(default_factory=dict)  # in the folder, by step
    transcript: str | None = None

    @property
    def checkpoint(self) -> str | None:
        """The one that was scored."""
        return self.checkpoints.get(self.run.checkpoint_steps) if self.run else None


@dataclass(frozen=True)
class Standing:
    """One agent in one environment."""

    entrant: Entrant
    results: Sequence[Result]
    trial: Trial | None = None  # the one that tuning picked
    tuning: Sequence[float | None] = ()  # each trial's mean return, or None if it failed

    @property
    def scores(self) -> list[Score]:
        return [it.score for it in self.results if it.score]

    @property
    def runs(self) -> list[Run]:
        return [it.run for it in self.results if it.run]

    @property
    def restores_states(self) -> bool:
        return any(run.restores_states for run in self.runs)

    @property
    def complete(self) -> bool:
        return len(self.scores) == len(self.results)


@dataclass(frozen=True)
class Board:
    """One environment."""

    environment: Environment
    reference: Reference | None
    random: Score | None  # only where there is an optimum
    failure: str  # why one of those two is missing
    standings: Sequence[Standing]

    @property
    def optimum(self) -> float | None:
        return self.reference.optimum if self.reference else None

    @property
    def scale(self) -> tuple[float, float] | None:
        """The returns that score 0 and 1."""
        if self.optimum is None or self.random is None:
            return None
        is_wide = self.optimum - self.random.figure.bounds[1] > _LEAST_SPAN
        return (self.random.value, self.optimum) if is_wide else None

    def scaled(self, value: float) -> float | None:
        if self.scale is None:
            return None
        floor, ceiling = self.scale
        return 1 - (self.regret(value) or 0) / (ceiling - floor) if value != floor else 0

    def regret(self, value: float) -> float | None:
        """Best play that is valued by another route may differ by rounding, which is dropped."""
        if self.optimum is None:
            return None
        return 0 if math.isclose(value, self.optimum, rel_tol=1e-9) else self.optimum - value

    def discovery_by(self, standing: Standing) -> Discovery | None:
        least = self.environment.discovery
        return discovery(standing.runs, least) if least and standing.runs else None

    def standing_of(self, agent: str) -> Standing | None:
        return next((it for it in self.standings if it.entrant.label == agent), None)


@dataclass(frozen=True)
class Benchmark:
    suite: Suite
    boards: Sequence[Board]
    machines: Sequence[Machine]  # each that did a job, once

    @property
    def failures(self) -> list[tuple[str, str]]:
        """What failed, in words, and why."""
        failures = []
        for board in self.boards:
            place = board.environment.label
            if board.failure:
                failures.append((f"the scale of {place}", board.failure))
            for standing in board.standings:
                for result in standing.results:
                    if result.failure:
                        seed = "" if result.seed is None else f", seed {result.seed}"
                        what = f"{standing.entrant.label} in {place}{seed}"
                        failures.append((what, result.failure))
        return failures
