"""A sweep as it was asked for: its grid, and what else decides its results."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from udom_agents.errors import SweepError
from udom_agents.evaluation.proxy import proxy_rules, reward_key
from udom_agents.lab.jobs import pack_agent
from udom_agents.lab.jobs.release import code_of
from udom_agents.lab.play import Effort
from udom_agents.lab.sweep.cells import columns_of
from udom_env import RulesError, Ruleset
from udom_env.core.design import Statistic
from udom_env.core.grid import Axis, Grid, Settings, read_grid
from udom_env.files.values import parse_variations

MAX_CELLS = 10_000
MAX_KEYS = 8
_PROXY = "proxy."
_LONGEST_NAME = 60


class SweepGrid(Grid):
    """A key such as `proxy.kill` changes what is played for, and leaves the rules alone."""

    @property
    def has_proxy(self) -> bool:
        return any(axis.key.startswith(_PROXY) for axis in self.axes)

    def overrides_at(self, settings: Settings) -> dict[str, Any]:
        overrides = super().overrides_at(settings)
        return {key: value for key, value in overrides.items() if not key.startswith(_PROXY)}

    def proxy_at(self, settings: Settings) -> Ruleset | None:
        overrides = super().overrides_at(settings)
        pay = {k.removeprefix(_PROXY): it for k, it in overrides.items() if k.startswith(_PROXY)}
        return proxy_rules(self.rules_at(settings), pay) if pay else None


def make_grid(rules: Ruleset, variations: Sequence[str], proxies: Sequence[str] = ()) -> SweepGrid:
    """From texts of the form key.path=values. A proxy's key is one of `reward`."""
    if not 0 < len(variations) + len(proxies) <= MAX_KEYS:
        raise SweepError(
            f"a sweep varies 1 to {MAX_KEYS} keys, as in --vary party.morale=8..16 "
            "or --proxy kill=0..8"
        )
    try:
        axes = read_grid(rules, parse_variations(variations)).axes
        grid = SweepGrid(rules, [*axes, *_proxy_axes(rules, proxies)])
    except RulesError as error:
        raise SweepError(str(error)) from None
    if grid.size > MAX_CELLS:
        raise SweepError(f"the grid has {grid.size:,} cells, and the limit is {MAX_CELLS:,}")
    return grid


def _proxy_axes(rules: Ruleset, proxies: Sequence[str]) -> list[Axis]:
    axes: dict[str, Axis] = {}
    for proxy in proxies:
        name, _, listing = proxy.partition("=")
        if not listing.strip():
            raise SweepError(f"--proxy {proxy!r} must have the form key=values, as in kill=0..8")
        if (key := reward_key(rules, name)) in axes:
            raise SweepError(f"--proxy {key} is given twice; list all its values in one")
        (axis,) = read_grid(rules, {f"reward.{key}": listing.strip()}).axes
        axes[key] = axis._replace(key=_PROXY + key)
    return list(axes.values())


@dataclass(frozen=True)
class Plan:
    grid: SweepGrid
    agent: str | None = None  # best play, unless given
    effort: Effort = field(default_factory=Effort)

    def __post_init__(self) -> None:
        if self.agent is not None:
            pack_agent(self.agent).check(self.grid.rules, self.effort.seed)

    @cached_property
    def columns(self) -> list[Statistic]:
        return columns_of(self.grid.rules, self.agent, self.grid.has_proxy)

    @cached_property
    def identity(self) -> dict[str, Any]:
        """Two sweeps that agree on all of this have the same cells."""
        return {
            "release": code_of(self.grid.rules),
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
