"""A sweep as it was asked for: what decides its results, and so what it may resume."""

import contextlib
import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from udom_agents.lab.jobs import pack_agent
from udom_agents.lab.jobs.release import this_release
from udom_agents.lab.play import Effort
from udom_agents.lab.sweep.cells import columns_of
from udom_agents.lab.sweep.grid import SweepGrid
from udom_agents.players import make_agent
from udom_env.core.design import Statistic

_LONGEST_NAME = 60


@dataclass(frozen=True)
class Plan:
    grid: SweepGrid
    agent: str | None = None  # best play, unless given
    effort: Effort = field(default_factory=Effort)

    def __post_init__(self) -> None:
        if self.agent is not None:
            with contextlib.suppress(_NeedsSolving):  # by then the name is known to be good
                make_agent(self.agent, self.grid.rules, self.effort.seed, solver=_do_not_solve)

    @cached_property
    def columns(self) -> list[Statistic]:
        return columns_of(self.grid.rules, self.agent, self.grid.has_proxy)

    @cached_property
    def identity(self) -> dict[str, Any]:
        """Two sweeps that agree on all of this have the same cells."""
        return {
            "release": this_release(),
            "rules": self.grid.rules.digest,
            "vary": [[axis.key, [it.text for it in axis.values]] for axis in self.grid.axes],
            "agent": self.agent and [self.agent, pack_agent(self.agent).digest],
            **asdict(self.effort),
        }

    @property
    def usual_folder(self) -> Path:
        words = "-".join([self.grid.rules.name, *(axis.key for axis in self.grid.axes)])
        name = re.sub(r"[^a-z0-9]+", "-", words.lower())[:_LONGEST_NAME].strip("-")
        digest = hashlib.sha256(json.dumps(self.identity).encode()).hexdigest()
        return Path("reports", f"sweep-{name}-{digest[:8]}")


class _NeedsSolving(Exception):
    pass


def _do_not_solve() -> NoReturn:
    raise _NeedsSolving
