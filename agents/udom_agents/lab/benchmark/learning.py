"""One training run of a suite. Every learner is counted, measured and stopped in the same way."""

import hashlib
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch

from udom_agents.errors import RunError
from udom_agents.evaluation.returns import exact_return
from udom_agents.lab.benchmark.records import Machine, Point, Run
from udom_agents.lab.benchmark.scoring import MOST_SCORED_STATES
from udom_agents.lab.benchmark.trial import Trial
from udom_agents.players import Agent
from udom_agents.players.checkpoints import checkpoint_bytes
from udom_agents.players.learned import Greedy
from udom_agents.players.policy import PolicyAgent
from udom_agents.training.algorithms import learner_class
from udom_agents.training.evaluation import WATCHED_GAMES, Evaluation
from udom_agents.training.hardware import check_memory, find_device, seed_everything, torch_set_up
from udom_agents.training.objective import Objective
from udom_agents.training.task import BudgetSpent, Meter, Task
from udom_agents.user_code import load_reference
from udom_env import Ruleset, TooLargeError
from udom_env.solver import solve


class Saved(NamedTuple):
    suffix: str
    content: bytes


class Snapshot(NamedTuple):
    """A learner's policy as it stands."""

    agent_for: Callable[[Ruleset], Agent]
    save: Callable[[float], Saved | None]  # with its score


class Learnt(NamedTuple):
    run: Run
    agent_for: Callable[[Ruleset], Agent]  # the final policy
    files: dict[int, bytes]  # by the step of the checkpoint


def learn(rules: Ruleset, trial: Trial, device: str) -> Learnt:
    with torch_set_up(threads=1):
        return _Learning(rules, trial, find_device(device)).run()


class _Learning:
    def __init__(self, rules: Ruleset, trial: Trial, device: torch.device) -> None:
        self._rules, self._trial, self._device = rules, trial, device
        settings = self._settings = trial.settings
        interval = settings.checkpoint_interval
        self._meter = Meter(
            [*range(interval, settings.steps, interval), settings.steps], self._mark
        )
        # Curves are under these rules alone, even if the learner trains on a range of them.
        self._objective = Objective(rules, settings.proxy)
        fewer = {"evaluation_games": min(settings.evaluation_games, WATCHED_GAMES)}
        self._in_full = Evaluation(self._objective, settings)
        self._in_brief = Evaluation(self._objective, settings.model_copy(update=fewer))
        self._snapshot: Callable[[], Snapshot | None] = lambda: None
        self._curve: list[Point] = []
        self._saved: dict[int, Saved] = {}  # by step
        self._is_worth_following = True
        self._started = time.perf_counter()  # it is put off by the time that measuring takes

    def run(self) -> Learnt:
        seed = seed_everything(self._settings.seed)
        try:
            if self._trial.code:
                self._learn_outside(seed)
            else:
                self._learn_here(seed)
        except BudgetSpent:
            if not self._meter.steps:
                raise RunError(
                    f"the learner's first step would pass the budget of {self._meter.budget:,}. "
                    "Give it fewer environments, or more steps"
                ) from None
        self._meter.finish()
        if not (final := self._snapshot()) or not self._curve:
            raise RunError(
                "the learner reported no policy within its budget. Call task.report(policy) "
                "before training, as the policy may go on learning"
            )
        on_a_gpu = self._device.type == "cuda"
        accelerator = torch.cuda.get_device_name(self._device) if on_a_gpu else self._device.type
        last = self._saved.get(self._meter.budget)
        run = Run(
            machine=Machine.here(None if self._device.type == "cpu" else accelerator),
            steps=self._meter.steps,
            seconds=self._curve[-1].seconds,
            curve=self._curve,
            checkpoint_steps=self._meter.budget,
            checkpoint_sha256=last and hashlib.sha256(last.content).hexdigest(),
            checkpoint_suffix=last.suffix if last else "",
            restores_states=self._meter.restores_states,
        )
        return Learnt(run, final.agent_for, {k: it.content for k, it in self._saved.items()})

    def _learn_here(self, seed: int) -> None:
        settings, meter = self._settings, self._meter
        if network := self._trial.network:
            settings = settings.model_copy(update={"network": network.name_here()})
        check_memory(self._rules, settings)
        objective = Objective(self._rules, settings.proxy, settings.vary)
        model = learner_class(settings.algorithm)(objective, settings, self._device, seed)
        model.envs.meter, meter.restores_states = meter, settings.restarts > 0

        def snapshot() -> Snapshot:
            checkpoint = model.checkpoint()

            def save(score: float) -> Saved:
                checkpoint.header.score = score
                return Saved(".safetensors", checkpoint_bytes(checkpoint))

            return Snapshot(partial(Greedy, checkpoint), save)

        self._snapshot, self._started = snapshot, time.perf_counter()
        while model.steps < meter.budget:
            model.train_iteration()
            model.steps = max(model.steps, meter.steps)

    def _learn_outside(self, seed: int) -> None:
        assert self._trial.code is not None
        paying = self._objective.paying_variants[0]
        task = Task(paying, seed, self._meter, self._trial.config, str(self._device))
        function = load_reference(self._trial.code.name_here())

        def snapshot() -> Snapshot | None:
            if task.reported is None:
                return None
            policy, save = task.reported

            def agent_for(rules: Ruleset) -> Agent:
                if hasattr(policy, "act") and not callable(policy):
                    return policy  # type: ignore[no-any-return]
                return PolicyAgent(torch.no_grad()(policy), paying, seed)

            return Snapshot(agent_for, lambda score: _file_from(save) if save else None)

        self._snapshot, self._started = snapshot, time.perf_counter()
        function(task)

    def _mark(self, steps: int) -> None:
        paused = time.perf_counter()
        if snapshot := self._snapshot():
            exact = self._exact_return(snapshot)
            evaluation = self._in_full if exact is None else self._in_brief
            figures = evaluation.of(snapshot.agent_for).figures
            if exact is not None:
                figures["return"] = exact
            is_kept = self._settings.keep_checkpoints or steps == self._meter.budget
            saved = snapshot.save(figures[self._objective.pursued]) if is_kept else None
            if saved:
                self._saved[steps] = saved
            seconds = round(paused - self._started, 2)
            self._curve.append(
                Point(
                    steps=steps,
                    seconds=seconds,
                    figures=figures,
                    exact=exact is not None,
                    is_kept=bool(saved),
                )
            )
        self._started += time.perf_counter() - paused

    def _exact_return(self, snapshot: Snapshot) -> float | None:
        """In a game that does not solve, one policy that reaches too many states settles it."""
        if not self._is_worth_following:
            return None
        exact = exact_return(self._rules, snapshot.agent_for(self._rules), MOST_SCORED_STATES)
        if exact is None:
            try:
                solve(self._rules)
            except TooLargeError:
                self._is_worth_following = False
        return exact


def _file_from(save: Callable[[Path], object]) -> Saved:
    """Some libraries add an ending to the name."""
    with tempfile.TemporaryDirectory(prefix="udom-policy-") as folder:
        save(Path(folder, "policy"))
        files = list(Path(folder).iterdir())
        if len(files) != 1 or not files[0].is_file():
            raise RunError("save(path) must write one file, at that path or with an ending added")
        return Saved(files[0].suffix, files[0].read_bytes())
