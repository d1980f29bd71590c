"""The three kinds of job. Each is a value that any worker can do, named by what decides it."""

import hashlib
import itertools
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from udom_agents.lab.benchmark.records import Record, Reference, Run, Score
from udom_agents.lab.benchmark.scoring import BEST_SCRIPT, choose_script, reference_of, score_player
from udom_agents.lab.benchmark.trial import Trial
from udom_agents.lab.jobs import PackedAgent
from udom_agents.lab.jobs.release import code_of
from udom_env import Ruleset
from udom_env.solver import solve
from udom_env.solver.budget import noting_shortages


class Done(NamedTuple):
    record: Record
    files: Mapping[str, bytes] = {}  # by their paths in the folder
    short_of_memory: bool = False  # then its record serves this run alone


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
    """An outside learner's policy cannot leave the job, so it is scored here, under `places`."""

    record_type = Run
    trial: Trial
    device: str
    places: tuple[Ruleset, ...] = ()
    episodes: int = 0
    max_states: int = 0

    @property
    def cost(self) -> float:
        settings = self.trial.settings
        widths = [len(self.rules.feature_names), *settings.layers, len(self.rules.action_names)]
        return settings.steps * sum(a * b for a, b in itertools.pairwise(widths))

    def do(self) -> Done:
        from udom_agents.lab.benchmark.learning import learn  # torch is slow to import

        run, agent_for, files = learn(self.rules, self.trial, self.device)
        scores = [
            score_player(it, partial(agent_for, it), self.episodes, self.max_states)[0]
            for it in self.places
        ]
        named = {self.checkpoint_name(run, steps): content for steps, content in files.items()}
        return Done(run.model_copy(update={"scores": scores}), named)

    def checkpoint_name(self, run: Run, steps: int | None = None) -> str:
        """Made only of what is in the digest, so that no renaming in the suite loses it."""
        settings, code = self.trial.settings, self.trial.code
        learner = code.name.rpartition(":")[2] if code else settings.algorithm
        words = [self.rules.game.name, learner, f"seed{settings.seed}", self.digest]
        words += [] if steps in (None, run.checkpoint_steps) else [f"step{steps}"]
        return f"checkpoints/{'-'.join(words)}{run.checkpoint_suffix}"

    def _inputs(self) -> list[Any]:
        places = [it.digest for it in self.places]
        return [self.trial.identity, self.device, places, self.episodes, self.max_states]


@dataclass(frozen=True)
class Scoring(Job):
    record_type = Score
    player: PackedAgent
    seed: int  # the player's own; the games are the same for all
    episodes: int
    max_states: int  # 0 if the game does not solve

    @property
    def cost(self) -> float:
        return self.rules.max_steps * len(self.rules.action_names)

    @property
    def transcript_name(self) -> str:
        return f"transcripts/{self.rules.game.name}-{self.digest}.jsonl"

    def do(self) -> Done:
        is_script = self.player.name == BEST_SCRIPT
        script = choose_script(self.rules, self.episodes) if is_script else None
        player = PackedAgent(script) if script else self.player
        solver = partial(solve, self.rules, max_states=self.max_states)
        make = partial(player.make, self.rules, self.seed, solver=solver)
        name = Path(player.name).name
        score, transcript = score_player(self.rules, make, self.episodes, self.max_states, name)
        files = {self.transcript_name: transcript.content} if transcript else {}
        return Done(score.model_copy(update={"script": script}), files)

    def _inputs(self) -> list[Any]:
        """A player with files is known by their content, and not by where they lie."""
        name, files = self.player.name, self.player.files
        if files:
            name = name.rpartition(":")[2] if files[0][0].endswith(".py") else ""
        return [name, self.player.digest, self.seed, self.episodes, bool(self.max_states)]
