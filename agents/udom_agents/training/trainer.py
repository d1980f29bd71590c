"""Training, from an empty folder or a checkpoint to a finished run."""

import logging
import os
import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

import torch
from torch.utils.tensorboard import SummaryWriter

from udom_agents.errors import RunError
from udom_agents.evaluation.figures import Figure
from udom_agents.players.checkpoints import Checkpoint, read_checkpoint, write_checkpoint
from udom_agents.players.learned import Greedy
from udom_agents.training.algorithms import learner_class
from udom_agents.training.evaluation import BestScript, Evaluated, Evaluation
from udom_agents.training.hardware import check_memory, find_device, seed_everything, torch_set_up
from udom_agents.training.networks import NetworkFactory
from udom_agents.training.objective import Objective
from udom_agents.training.runs import Run, check_same_rules, resumed_settings, rules_in
from udom_agents.training.settings import Settings, SettingsSource, settings_for
from udom_env import load_rules
from udom_env.compile.records import Array
from udom_env.core.ruleset import RulesSource
from udom_env.files.writing import write_whole
from udom_env.games import DEFAULT_PRESET

_log = logging.getLogger(__name__)
_POINTS_ON_A_CURVE = 200  # writing after every update would take a tenth of the time


@dataclass(frozen=True)
class Progress:
    """How far a run has come. Scores are mean returns in the evaluation games.

    With a proxy they are the proxy's. `figures` has the last evaluation, named as its curves are.
    A finished run also has the `best_script`, on the same games.
    """

    steps: int
    target: int
    score: float | None = None
    best_score: float | None = None
    saved_steps: int = 0
    figures: Mapping[str, float] = field(default_factory=dict, compare=False)
    best_script: BestScript | None = field(default=None, compare=False)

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
    network: str | NetworkFactory | None = None,
    steps: int | None = None,
    seed: int | None = None,
    resume: bool = False,
    device: str = "cpu",
    threads: int = 1,
    watcher: Callable[[Progress], None] = lambda progress: None,
    stop: Event | None = None,
    compare_with_scripts: bool = True,
) -> Progress:
    """Train an agent into the folder `out`, as `udom train` does.

    `network` is a name, as in the settings, or a class that is built as `Class(inputs, actions)`.
    `watcher` is called at the start and after each update. Setting `stop` saves and returns.
    """
    run = Run(Path(out))
    given: dict[str, Any] = {
        "algorithm": algorithm,
        "proxy": proxy,
        "vary": vary,
        "steps": steps,
        "seed": seed,
    }
    given["network"], factory = _named_network(network)
    options = {key: value for key, value in given.items() if value is not None}
    if rules is None:
        rules = run.rules() if resume else DEFAULT_PRESET
    ruleset, torch_device = load_rules(rules, overrides), find_device(device)
    with torch_set_up(threads), ExitStack() as held:
        if resume:
            held.enter_context(run.claim(resume))
            check_same_rules(run, run.rules(), ruleset)
            ruleset, settings = run.rules(), resumed_settings(run, config, options)
        else:
            run.check_unused()
            settings = settings_for(ruleset, config, options)
            check_memory(ruleset, settings)
        objective = Objective(ruleset, settings.proxy, settings.vary)
        trainer = _Trainer(run, objective, settings, torch_device, factory)
        if not resume:  # only now, so that a wrong proxy, range or network leaves no folder
            held.enter_context(run.claim(resume))
            run.create(ruleset, settings, str(torch_device))
        elif not trainer.progress.finished:
            run.record_resumption(settings, trainer.progress.steps, str(torch_device))
        watcher(trainer.progress)
        if not trainer.progress.finished:
            trainer.go_on(watcher, stop or Event())
        if trainer.progress.finished and compare_with_scripts:
            trainer.compare_with_scripts()
        return trainer.progress


def _named_network(network: Any) -> tuple[str | None, NetworkFactory | None]:
    """The name for the settings, and the class if it was given itself."""
    if network is None or isinstance(network, str):
        return network, None
    if isinstance(network, torch.nn.Module) or not callable(network):
        raise RunError(
            "network takes a class, or a function that builds the module from (inputs, actions), "
            f"not an instance of {type(network).__name__}"
        )
    named = getattr(network, "func", network)  # within a functools.partial
    name = getattr(named, "__name__", type(named).__name__).strip("<>")
    return re.sub(r"[^\w.:]", "_", f"{named.__module__}:{name}"), network


class _Trainer:
    def __init__(
        self,
        run: Run,
        objective: Objective,
        settings: Settings,
        device: torch.device,
        factory: NetworkFactory | None,
    ) -> None:
        self.run, self.objective, self.settings = run, objective, settings
        self.rules = objective.rules
        last = read_checkpoint(run.last) if run.last.exists() else None
        steps = last.header.steps if last else 0
        seed = seed_everything(settings.seed, steps)
        self.model = learner_class(settings.algorithm)(objective, settings, device, seed, factory)
        self.evaluation = Evaluation(objective, settings)
        self.progress = Progress(steps, settings.steps, saved_steps=steps)
        self._best: Array | None = None  # the returns of the best checkpoint
        self._peak: Array | None = None  # those with the highest mean so far
        if last:
            check_same_rules(run, rules_in(last.header, run.last), self.rules)
            try:
                self.model.restore(last.tensors, steps)
            except ValueError as error:
                raise RunError(f"{run.last} does not fit the run's settings: {error}") from None
            figures = self._evaluated(last).figures
            self.progress = replace(
                self.progress, score=figures[objective.pursued], figures=_as_curves(figures)
            )
        if run.best.exists():  # scored again, since more steps can mean more evaluation games
            self._keep_as_best(self._evaluated(read_checkpoint(run.best)))
            if not last:
                _log.warning(f"{run.last} is missing, so training starts again from step 0")

    def go_on(self, watcher: Callable[[Progress], None], stop: Event) -> None:
        model, interval = self.model, self.settings.checkpoint_interval
        between_points = self.settings.steps / _POINTS_ON_A_CURVE
        # The purge hides what a killed run drew after its last checkpoint.
        with SummaryWriter(str(self.run.curves.absolute()), purge_step=model.steps + 1) as curves:
            leaving, drawn = False, model.steps
            while not leaving:
                figures = model.train_iteration()
                self.progress = replace(self.progress, steps=model.steps)
                leaving = self.progress.finished or stop.is_set()
                due = self.progress.steps // interval > self.progress.saved_steps // interval
                if due or leaving:
                    figures |= self._save()
                if due or leaving or model.steps - drawn >= between_points:
                    play = model.envs.log.take_means()
                    figures |= {f"play/{name}": mean for name, mean in play.items()}
                    for name, value in figures.items():
                        curves.add_scalar(name, value, model.steps)
                    drawn = model.steps
                if due:
                    curves.flush()
                watcher(self.progress)

    def compare_with_scripts(self) -> None:
        if self._best is None or not self.rules.game.scripts:
            return
        script = self.evaluation.best_script(self._best)
        self.progress = replace(self.progress, best_script=script)
        if script.lead.value < 0:
            is_clear = script.lead.bounds[1] < 0
            doubt = "" if is_clear else ", though these games cannot tell the two apart"
            _log.warning(
                f"this run ends below the best script: {self.progress.best_score:,.4g} against "
                f"{script.score:,.4g} for {script.name}{doubt}. More --steps may help"
            )

    def _save(self) -> dict[str, float]:
        """Evaluate and write the checkpoints. Returns the figures for the curves."""
        policy, steps = self.model.checkpoint(), self.progress.steps
        header = policy.header
        evaluated = self._evaluated(policy)
        header.score = evaluated.figures[self.objective.pursued]
        # The latest has learnt most, so it takes a real drop, and not bad luck, to pass it over.
        if self._peak is None or Figure.mean_of(evaluated.returns - self._peak).bounds[1] >= 0:
            # Best goes first: after a kill between the two, the steps are only played again.
            write_checkpoint(self.run.best, policy)
            if model_zip := self.model.saved_model():
                write_whole(self.run.sb3_model, model_zip)
            self._keep_as_best(evaluated)
        if self.settings.keep_checkpoints:
            self.run.checkpoints.mkdir(exist_ok=True)
            write_checkpoint(self.run.checkpoints / f"{steps}.safetensors", policy)
        write_checkpoint(self.run.last, Checkpoint(header, self.model.snapshot()))
        named = _as_curves(evaluated.figures)
        self.progress = replace(self.progress, score=header.score, saved_steps=steps, figures=named)
        return named

    def _evaluated(self, checkpoint: Checkpoint) -> Evaluated:
        return self.evaluation.of(partial(Greedy, checkpoint))

    def _keep_as_best(self, evaluated: Evaluated) -> None:
        self._best = evaluated.returns
        if self._peak is None or self._best.mean() > self._peak.mean():
            self._peak = self._best
        self.progress = replace(self.progress, best_score=evaluated.figures[self.objective.pursued])


def _as_curves(figures: Mapping[str, float]) -> dict[str, float]:
    return {f"evaluation/{name}": value for name, value in figures.items()}
