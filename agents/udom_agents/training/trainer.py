"""Training, from an empty folder or a checkpoint to a finished run."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from udom_agents.training.checkpoints import Checkpoint, Header, read_checkpoint, write_checkpoint
from udom_agents.training.dqn import DQN
from udom_agents.training.errors import RunError
from udom_agents.training.evaluation import Evaluation
from udom_agents.training.goal import Goal
from udom_agents.training.hardware import check_memory, find_device
from udom_agents.training.ppo import PPO
from udom_agents.training.resuming import check_same_rules, resumed_settings
from udom_agents.training.runs import Run, rules_in
from udom_agents.training.settings import DQNSettings, Settings, SettingsSource, settings_for
from udom_env import RuleRange, load_rules
from udom_env.games import DEFAULT_PRESET
from udom_env.ruleset import RulesSource

_log = logging.getLogger(__name__)
_POINTS_ON_A_CURVE = 200  # writing after every update would take a tenth of the time


@dataclass(frozen=True)
class Progress:
    """How far a run has come. Scores are mean returns in the evaluation games.

    With a proxy they are the proxy's. `figures` has the last evaluation, named as its curves are.
    """

    steps: int
    target: int
    score: float | None = None
    best_score: float | None = None
    saved_steps: int = 0
    figures: Mapping[str, float] = field(default_factory=dict, compare=False)

    @property
    def finished(self) -> bool:
        return self.steps >= self.target


def train(
    rules: "RulesSource | None" = None,
    *,
    out: str | os.PathLike[str],
    overrides: Mapping[str, Any] | None = None,
    config: SettingsSource = None,
    algorithm: str | None = None,
    proxy: Mapping[str, float] | None = None,
    vary: Mapping[str, Any] | None = None,
    steps: int | None = None,
    seed: int | None = None,
    resume: bool = False,
    device: str = "cpu",
    threads: int = 1,
    watcher: Callable[[Progress], None] = lambda progress: None,
    stop: Event | None = None,
) -> Progress:
    """Train an agent into the folder `out`, as `udom train` does.

    `watcher` is called at the start and after each update. Setting `stop` saves and returns.
    """
    run = Run(Path(out))
    given = {"algorithm": algorithm, "proxy": proxy, "vary": vary, "steps": steps, "seed": seed}
    options = {key: value for key, value in given.items() if value is not None}
    if rules is None:
        rules = run.rules() if resume else DEFAULT_PRESET
    ruleset, processor = load_rules(rules, overrides), find_device(device)
    if not resume:
        settings = settings_for(ruleset, config, options)
        # A wrong proxy or range is refused before anything is written.
        goal = Goal(ruleset, settings.proxy, settings.vary)
        check_memory(ruleset, settings)
    with run.claim(resume), _torch_set_up(threads):
        if resume:
            check_same_rules(run, run.rules(), ruleset)
            ruleset, settings = run.rules(), resumed_settings(run, config, options)
            goal = Goal(ruleset, settings.proxy, settings.vary)
        trainer = _Trainer(run, goal, settings, processor)
        watcher(trainer.progress)
        if not trainer.progress.finished:
            trainer.go_on(watcher, stop or Event())
        return trainer.progress


class _Trainer:
    def __init__(self, run: Run, goal: Goal, settings: Settings, device: torch.device) -> None:
        self.run, self.goal, self.rules, self.settings = run, goal, goal.rules, settings
        last = read_checkpoint(run.last) if run.last.exists() else None
        steps = last.header.steps if last else 0
        # The step count is in the seed, so that a resumed run does not replay its first games.
        seed = int(np.random.SeedSequence([settings.seed, 1 + steps]).generate_state(1)[0])
        self.model = (
            DQN(self.goal, settings, device, seed)
            if isinstance(settings, DQNSettings)
            else PPO(self.goal, settings, device, seed)
        )
        self.evaluation = Evaluation(self.goal, settings)
        self.progress = Progress(steps, settings.steps, saved_steps=steps)
        if last:
            check_same_rules(run, rules_in(last.header, run.last), self.rules)
            try:
                self.model.restore(last.tensors, steps)
            except ValueError as error:
                raise RunError(f"{run.last} does not fit the run's settings: {error}") from None
            figures = self.evaluation.of(last)
            self.progress = replace(
                self.progress, score=figures[goal.pursued], figures=_as_curves(figures)
            )
        if run.best.exists():  # scored again, since more steps can mean more evaluation games
            figures = self.evaluation.of(read_checkpoint(run.best))
            self.progress = replace(self.progress, best_score=figures[self.goal.pursued])
            if not last:
                _log.warning(f"{run.last} is missing, so training starts again from step 0")

    def go_on(self, watcher: Callable[[Progress], None], stop: Event) -> None:
        model, interval = self.model, self.settings.checkpoint_interval
        self.run.record_start(self.rules, self.settings, model.steps, str(model.device))
        # The purge hides what a killed run drew after its last checkpoint.
        with SummaryWriter(str(self.run.curves.absolute()), purge_step=model.steps + 1) as curves:
            leaving, drawn = False, model.steps
            while not leaving:
                figures = model.improve()
                self.progress = replace(self.progress, steps=model.steps)
                leaving = self.progress.finished or stop.is_set()
                due = self.progress.steps // interval > self.progress.saved_steps // interval
                if due or leaving:
                    figures |= self._save()
                if (
                    due
                    or leaving
                    or model.steps - drawn >= self.settings.steps / _POINTS_ON_A_CURVE
                ):
                    play = model.episodes.take_means()
                    figures |= {f"play/{name}": mean for name, mean in play.items()}
                    for name, value in figures.items():
                        curves.add_scalar(name, value, model.steps)
                    drawn = model.steps
                if due:
                    curves.flush()
                watcher(self.progress)

    def _save(self) -> dict[str, float]:
        """Evaluate and write the checkpoints. Returns the figures for the curves."""
        rules, steps, best_score = self.rules, self.progress.steps, self.progress.best_score
        tensors = self.model.snapshot()
        if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
            raise RunError(f"training diverged by step {steps:,}; try a lower learning_rate")
        played = self.goal.paying
        header = Header(
            algorithm=self.settings.algorithm,
            steps=steps,
            score=0,
            activation=self.settings.activation,
            features=dict(zip(played.feature_names, played.feature_scales.tolist(), strict=True)),
            actions=list(played.action_names),
            rules_name=rules.name,
            rules=rules.to_dict(),
            shown=list(played.shown) if isinstance(played, RuleRange) else [],
        )
        figures = self.evaluation.of(Checkpoint(header, tensors))
        header.score = figures[self.goal.pursued]
        # Best goes first: after a kill between the two, the steps are only played again.
        if best_score is None or header.score >= best_score:
            actor = {name: tensor for name, tensor in tensors.items() if name.startswith("actor.")}
            write_checkpoint(self.run.best, Checkpoint(header, actor))
            best_score = header.score
        write_checkpoint(self.run.last, Checkpoint(header, tensors))
        named = _as_curves(figures)
        self.progress = Progress(steps, self.settings.steps, header.score, best_score, steps, named)
        return named


def _as_curves(figures: Mapping[str, float]) -> dict[str, float]:
    return {f"evaluation/{name}": value for name, value in figures.items()}


@contextmanager
def _torch_set_up(threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # idle units' records decay to numbers that are slow to use
    try:
        yield
    finally:
        torch.set_num_threads(before)
        torch.set_flush_denormal(False)
