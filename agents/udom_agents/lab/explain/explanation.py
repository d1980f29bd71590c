"""An agent's gap to the optimum, taken apart."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.proxy import changed_pay
from udom_agents.evaluation.transcripts import Transcript
from udom_env import Ruleset

# A worse action than the best; a masked one, for its penalty and the random action played for it;
# and what was still to be had when time ran out.
Kind = Literal["choice", "illegal", "cut_off"]
Verdict = Literal["early", "late", "both", "neither", "unclear"]

_MINOR = 0.05  # of the gap
_LOPSIDED = 2  # one fault costs this many times the other


class Slip(NamedTuple):
    kind: Kind
    taken: str
    best: str


@dataclass(frozen=True)
class Part:
    """All the states in which the agent makes one slip."""

    slip: Slip
    times: float  # in a game
    loss: Figure  # in a game

    def to_json(self) -> dict[str, Any]:
        return {**self.slip._asdict(), "times": self.times, "loss": self.loss.to_json()}


@dataclass(frozen=True)
class Moment:
    """One state in which it does."""

    slip: Slip
    times: float
    cost: float  # each time
    situation: str
    position: Mapping[str, Any]

    @property
    def loss(self) -> float:
        return self.times * self.cost

    def to_json(self) -> dict[str, Any]:
        figures = {"times": self.times, "cost": self.cost, "loss": self.loss}
        where = {"situation": self.situation, "position": self.position}
        return self.slip._asdict() | figures | where


@dataclass(frozen=True)
class Timing:
    """What is lost by retreating where best play stays, and by staying where it retreats."""

    verb: str
    early: Figure
    late: Figure
    gap: Figure

    @property
    def verdict(self) -> Verdict:
        early, late = self.early.value, self.late.value
        if early + late <= _MINOR * max(self.gap.value, 0):
            return "neither"
        if max(early, late) < _LOPSIDED * min(early, late):
            return "both"
        low, high = self.early.minus(self.late).bounds
        return "early" if low > 0 else "late" if high < 0 else "unclear"

    def to_json(self) -> dict[str, Any]:
        return {"verdict": self.verdict, "early": self.early.to_json(), "late": self.late.to_json()}


@dataclass(frozen=True)
class Explanation:
    """The parts' losses add up to `gap`. Games end at `max_steps`, as they do in `evaluate`."""

    rules: Ruleset
    proxy: Ruleset | None  # that the agent was made for
    agent: str
    episodes: int | None  # None if it is exact
    seed: int
    optimum: float
    value: Figure
    parts: list[Part]  # costliest first
    moments: list[Moment]  # the costliest few
    timing: Timing | None
    out_of_reach: bool  # whether max_steps cuts short best play too
    transcript: Transcript | None = None  # of a language model

    @property
    def exact(self) -> bool:
        return self.episodes is None

    @property
    def gap(self) -> Figure:
        return Figure(self.optimum).minus(self.value)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": 1,
            "rules": self.rules.name,
            **({"proxy": changed_pay(self.rules, self.proxy)} if self.proxy else {}),
            "agent": self.agent,
            "exact": self.exact,
            "episodes": self.episodes,
            "seed": self.seed,
            "optimum": self.optimum,
            **({"upper_bound": True} if self.rules.hidden else {}),
            **({"optimum_ignores_max_steps": True} if self.out_of_reach else {}),
            "value": self.value.to_json(),
            "gap": self.gap.to_json(),
            **(self.transcript.counts() if self.transcript else {}),
            "retreat": self.timing and self.timing.to_json(),
            "parts": [part.to_json() for part in self.parts],
            "positions": [moment.to_json() for moment in self.moments],
        }
