"""The three kinds of job. Each is a value that any worker can do, named by what decides it."""

import hashlib
import itertools
import json
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from udom_agents.lab.benchmark.records import Machine, Point, Record, Reference, Run, Score
from udom_agents.lab.benchmark.scoring import BEST_SCRIPT, choose_script, reference_of, score_of
from udom_agents.lab.jobs import PackedAgent
from udom_agents.lab.jobs.release import code_of
from udom_agents.players.checkpoints import checkpoint_of, read_checkpoint
from udom_agents.plugins import Plugin
from udom_agents.training import runs
from udom_agents.training.evaluation import Evaluation
from udom_agents.training.objective import Objective
from udom_agents.training.settings import Settings
from udom_env import Ruleset, TooLargeError
from udom_env.solver import Solution, solve
from udom_env.solver.budget import noting_shortages

_EVALUATION = "evaluation/"


class Done(NamedTuple):
    record: Record
    checkpoint: bytes | None = None
    short_of_memory: bool = False  # then it serves this run, and is not kept for another


@dataclass(frozen=True)
class Job:
    record_type: ClassVar[type[Record]]
    rules: Ruleset

    @cached_property
    def digest(self) -> str:
        """Two jobs with one digest have one result, whatever suite or label asks for them."""
        identity = [type(self).__name__, code_of(self.rules), self.rules.digest, self._inputs()]
        return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:20]

    @property
    def cost(self) -> float:
        """A rough guess, which only orders jobs of one stage."""
        raise NotImplementedError

    def do(self) -> Done:
        raise NotImplementedError

    def _inputs(self) -> list[Any]:
        raise NotImplementedError


def do(job: Job) -> Done:
    with noting_shortages() as shortages:
        return job.do()._replace(short_of_memory=bool(shortages))


@dataclass(frozen=True)
class Solving(Job):
    record_type = Reference
    episodes: int
    max_states: int

    @property
    def cost(self) -> float:
        return 0  # short beside training, so these fill the gaps at its end

    def do(self) -> Done:
        return Done(reference_of(self.rules, self.episodes, self.max_states))

    def _inputs(self) -> list[Any]:
        return [self.episodes, self.max_states]


@dataclass(frozen=True)
class Training(Job):
    record_type = Run
    settings: Settings
    device: str
    network: PackedAgent | None = None  # the code of a user's own
    learner: Plugin | None = None

    @property
    def cost(self) -> float:
        widths = [len(self.rules.feature_names), *self.settings.layers]
        widths.append(len(self.rules.action_names))
        return self.settings.steps * sum(a * b for a, b in itertools.pairwise(widths))

    def do(self) -> Done:
        import torch  # slow to import

        from udom_agents.training import trainer
        from udom_agents.training.hardware import find_device

        curve: list[Point] = []
        started = None

        def watch(progress: trainer.Progress) -> None:
            nonlocal started
            started = started or time.perf_counter()  # so that imports and set-up are not timed
            if progress.steps == progress.saved_steps > 0:
                figures = self._figures(progress.figures, runs.Run(Path(folder)).last)
                seconds = round(time.perf_counter() - started, 2)
                curve.append(Point(steps=progress.steps, seconds=seconds, figures=figures))

        with tempfile.TemporaryDirectory(prefix="udom-benchmark-") as folder:
            config = self.settings.model_dump()
            trainer.train(
                self.rules,
                out=folder,
                config=config,
                network=self.network.name_here() if self.network else None,
                device=self.device,
                watcher=watch,
                compare_with_scripts=False,
            )
            best = checkpoint_of(Path(folder))
            checkpoint, header = best.read_bytes(), read_checkpoint(best).header
        device = find_device(self.device)
        accelerator = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
        run = Run(
            machine=Machine.here(None if device.type == "cpu" else accelerator),
            steps=curve[-1].steps,
            seconds=curve[-1].seconds,
            curve=curve,
            checkpoint_steps=header.steps,
            checkpoint_sha256=hashlib.sha256(checkpoint).hexdigest(),
        )
        return Done(run, checkpoint)

    def _figures(self, evaluated: Mapping[str, float], latest: Path) -> dict[str, float]:
        """A run's own figures are means over any range, and regret is under these rules alone."""
        if self.settings.vary:
            objective = Objective(self.rules, self.settings.proxy)
            return Evaluation(objective, self.settings).of(read_checkpoint(latest)).figures
        return {name.removeprefix(_EVALUATION): value for name, value in evaluated.items()}

    def _inputs(self) -> list[Any]:
        settings = self.settings.model_dump(mode="json")
        if self.network:  # known by its content, and not by where it lies
            settings["network"] = [self.network.name.rpartition(":")[2], self.network.digest]
        return [settings, self.device, self.learner and self.learner.digest]


@dataclass(frozen=True)
class Scoring(Job):
    record_type = Score
    player: PackedAgent
    seed: int  # the player's own; the games are the same for all
    episodes: int
    max_states: int
    solved: bool

    @property
    def cost(self) -> float:
        return self.rules.max_steps * len(self.rules.action_names)

    def do(self) -> Done:
        script = (
            choose_script(self.rules, self.episodes) if self.player.name == BEST_SCRIPT else None
        )
        player = PackedAgent(script) if script else self.player
        make = partial(player.make, self.rules, self.seed, solver=self._solution)
        score = score_of(self.rules, make, self.episodes, self.solved)
        return Done(score.model_copy(update={"script": script}))

    def _solution(self) -> Solution:
        if not self.solved:
            raise TooLargeError(f"{self.rules.name} has no exact solution")
        return solve(self.rules, max_states=self.max_states)

    def _inputs(self) -> list[Any]:
        """A player with files is known by their content, and not by where they lie."""
        name, files = self.player.name, self.player.files
        if files:
            name = name.rpartition(":")[2] if files[0][0].endswith(".py") else ""
        return [name, self.player.digest, self.seed, self.episodes, self.solved]
