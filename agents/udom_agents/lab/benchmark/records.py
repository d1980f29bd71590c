"""What each kind of job finds. These travel back from workers, and are stored as JSON."""

import platform
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import psutil
from pydantic import BaseModel

from udom_agents.evaluation.figures import Figure

_LIBRARIES = "udom-env", "gymnasium", "numba", "numpy", "torch"


class Machine(BaseModel, frozen=True):
    """Where a job ran."""

    system: str
    processor: str
    cores: int | None
    memory_gb: int
    accelerator: str | None = None
    versions: dict[str, str]

    @classmethod
    def here(cls, accelerator: str | None = None) -> "Machine":
        return cls(
            system=f"{platform.system()} {platform.machine()}",
            processor=_processor(),
            cores=psutil.cpu_count(),
            memory_gb=round(psutil.virtual_memory().total / 2**30),
            accelerator=accelerator,
            versions={"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        )


def _processor() -> str:
    """On Linux, `platform.processor` gives only the architecture."""
    if platform.system() == "Linux":
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor()


class Record(BaseModel, frozen=True, allow_inf_nan=False):
    format: Literal[1] = 1
    machine: Machine


class Score(Record, frozen=True):
    """One player under one set of rules. All but an exact `value` are means over `games`."""

    value: float
    interval: tuple[float, float] | None  # None if the value is exact
    games: int
    truncated: float
    illegal_actions: float
    tactics: dict[str, float]
    script: str | None = None  # the one that was best
    refusals: dict[str, int] = {}  # a language model's `Transcript.counts`

    @property
    def figure(self) -> Figure:
        return Figure(self.value, self.interval)


class Reference(Record, frozen=True):
    """What the solver says of a game."""

    solved: bool
    optimum: float | None = None  # only if a player can reach it
    why_none: str = ""
    best_play: Score | None = None


class Point(BaseModel, frozen=True, allow_inf_nan=False):
    """One checkpoint. All but an exact return are means over its evaluation games."""

    steps: int
    seconds: float
    figures: dict[str, float]  # return, truncated, counters/*, tactics/* and so on
    exact: bool = False
    is_kept: bool = False  # as a file


class Run(Record, frozen=True):
    """One training run. The policy that is scored is stored beside it, if it can be."""

    steps: int
    seconds: float
    curve: list[Point]
    checkpoint_steps: int
    checkpoint_sha256: str | None
    checkpoint_suffix: str = ".safetensors"
    restores_states: bool = False
    scores: list[Score] = []  # of an outside learner, whose policy plays only where it was trained
