"""From a learner's entry in a suite to the trials that it gets."""

import contextlib
import inspect
import itertools
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from udom_agents.errors import BenchmarkError
from udom_agents.lab.benchmark.schema import (
    MAX_TRIALS,
    STANDARD_STEPS,
    AgentEntry,
    SuiteFile,
    TrainingEntry,
)
from udom_agents.lab.benchmark.trial import Trial
from udom_agents.lab.jobs import PackedAgent, pack_agent
from udom_agents.players.loading import is_code
from udom_agents.plugins import LEARNERS, plugins
from udom_agents.training.algorithms import algorithm_names
from udom_agents.training.settings import Settings, load_settings, settings_for, uses_sb3
from udom_agents.user_code import beside, load_reference
from udom_env import Ruleset
from udom_env.files.document import read_document
from udom_env.files.names import fold, suggest

_SB3 = PackedAgent("udom_agents.lab.benchmark.sb3_entry:learn")
_MOST_CHECKPOINTS = 10_000


class LearnerReader:
    """Of an entry that names an algorithm, or has a `learner`."""

    def __init__(self, entry: AgentEntry, suite: SuiteFile, folder: Path) -> None:
        self._entry, self._suite, self._folder = entry, suite, folder
        self._algorithm, self._choices = fold(entry.name), _choices(entry, suite)
        is_ours = self._algorithm in algorithm_names()
        self._code = None if is_ours else _outside_learner(entry.name, folder)

    def trials(self, rules: Ruleset, own: TrainingEntry | None) -> list[Trial]:
        """`own` is the entry's for this environment."""
        entries = [self._entry, *([own] if own else [])]
        trial = self._outside_trial if self._code else self._our_trial
        return [trial(rules, entries, choice) for choice in self._choices]

    def _our_trial(
        self, rules: Ruleset, entries: list[TrainingEntry], tuned: Mapping[str, Any]
    ) -> Trial:
        given: dict[str, Any] = {"algorithm": self._algorithm}
        for entry in entries:
            config = self._folder / entry.config if isinstance(entry.config, str) else entry.config
            given |= load_settings(config, {}, self._algorithm, self._folder).given()
            given |= {"steps": entry.steps} if entry.steps else {}
        given |= load_settings(tuned, {}, self._algorithm, self._folder).given()
        if self._suite.steps and not any(entry.steps for entry in entries):
            given["steps"] = self._suite.steps  # over that of a config file, which may serve others
        if given["algorithm"] != self._algorithm:
            raise BenchmarkError(
                f"this agent is {self._algorithm}, but its config is for {given['algorithm']}"
            )
        settings = self._with_a_curve(settings_for(rules, given), "checkpoint_interval" in given)
        if uses_sb3(self._algorithm):
            if settings.vary or given.get("restarts"):
                raise BenchmarkError(
                    f"in a suite {self._algorithm} runs the library's own loop, which has no "
                    "`restarts` and no `vary`"
                )
            settings.restarts = 0
            return Trial(
                settings, _typed(tuned), code=_SB3, config=settings.model_dump(mode="json")
            )
        network = pack_agent(settings.network) if settings.has_custom_network else None
        return Trial(settings, _typed(tuned), network, plugins(LEARNERS).get(self._algorithm))

    def _outside_trial(
        self, rules: Ruleset, entries: list[TrainingEntry], tuned: Mapping[str, Any]
    ) -> Trial:
        config, steps = dict[str, Any](), self._suite.steps or STANDARD_STEPS
        for entry in entries:
            given = entry.config
            given = read_document(self._folder / given).data if isinstance(given, str) else given
            if not isinstance(given, Mapping | None):
                raise BenchmarkError(f"{entry.config} must hold a mapping of settings")
            config, steps = config | dict(given or {}), entry.steps or steps
        settings = self._with_a_curve(Settings(steps=steps, checkpoint_interval=steps), False)
        return Trial(settings, _typed(tuned), code=self._code, config=_typed(config | dict(tuned)))

    def _with_a_curve(self, settings: Settings, has_interval: bool) -> Settings:
        interval = settings.checkpoint_interval
        if not has_interval:
            interval = math.ceil(settings.steps / self._suite.checkpoints)
        if settings.steps > _MOST_CHECKPOINTS * interval:
            raise BenchmarkError(f"a run may have at most {_MOST_CHECKPOINTS:,} checkpoints")
        return settings.model_copy(update={"checkpoint_interval": interval})


def _choices(entry: AgentEntry, suite: SuiteFile) -> list[dict[str, Any]]:
    """Every combination of the values to try."""
    grid = suite.tune if entry.tune is None else entry.tune
    own, usual = (math.prod(map(len, it.values())) for it in (grid, suite.tune))
    if own > MAX_TRIALS:
        raise BenchmarkError(f"tune makes {own:,} trials, and the limit is {MAX_TRIALS}")
    if suite.tune and own != usual:
        raise BenchmarkError(
            f"its tune makes {own} trials and the suite's {usual}; every learner gets as many"
        )
    if any(fold(key) in ("steps", "seed") for key in grid):
        raise BenchmarkError("steps and seed are the suite's to set, and cannot be tuned")
    return [dict(zip(grid, it, strict=True)) for it in itertools.product(*grid.values())]


def _typed(value: Any) -> Any:
    """A file's values are text until a schema reads them, and an outside learner has none."""
    if isinstance(value, Mapping):
        return {str(key): _typed(it) for key, it in value.items()}
    if isinstance(value, list):
        return list(map(_typed, value))
    if not isinstance(value, str):
        return value
    for kind in (int, float):
        with contextlib.suppress(ValueError, OverflowError):
            if math.isfinite(kind(value)):
                return kind(value)
    return {"true": True, "false": False}.get(fold(value), value)


def _outside_learner(name: str, folder: Path) -> PackedAgent:
    if not is_code(name):
        hint = suggest(name, algorithm_names())
        raise BenchmarkError(f"{name!r} is not an algorithm or file.py:function; {hint}")
    function = load_reference(reference := beside(folder, name))
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        raise BenchmarkError(f"{name} must take one argument, the task") from None
    return pack_agent(reference)
