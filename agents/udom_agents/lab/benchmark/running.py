"""Running a suite in stages: tuning, then training and solving, and then scoring."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from udom_agents.lab.benchmark.folder import Folder
from udom_agents.lab.benchmark.jobs import Job, Scoring, Solving, Training, do
from udom_agents.lab.benchmark.records import Record, Reference, Run, Score
from udom_agents.lab.benchmark.results import Benchmark, Board, Result, Standing
from udom_agents.lab.benchmark.schema import MAX_SEEDS
from udom_agents.lab.benchmark.suite import OPTIMAL, RANDOM, Entrant, Environment, Suite
from udom_agents.lab.benchmark.trial import Trial
from udom_agents.lab.jobs import Failure, PackedAgent, WorkerPool, Workers, open_pool, pack_agent


class Step(NamedTuple):
    """How far a stage has come. The first of each tells what the folder already held."""

    stage: str
    done: int
    total: int
    job: str = ""  # in words, the one that has just ended
    failure: str = ""


def run_suite(
    suite: Suite,
    folder: Folder,
    workers: Workers,
    device: str = "cpu",
    watcher: Callable[[Step], None] = lambda step: None,
) -> Benchmark:
    """Does the jobs that the folder lacks. A failure is not stored, so it is tried again."""
    work = _Work(suite, folder, device, watcher)
    with open_pool(workers, isolate=True) as pool:
        if tuning := list(work.tuning_jobs()):
            work.finish("Tuning", tuning, pool)
        work.finish("Training and solving", work.training_jobs(), pool)
        work.finish("Scoring", work.scoring_jobs(), pool)
    return work.benchmark()


class _Work:
    def __init__(
        self, suite: Suite, folder: Folder, device: str, watcher: Callable[[Step], None]
    ) -> None:
        self._suite, self._folder = suite, folder
        self._device, self._watcher = device, watcher
        self._found: dict[str, Record | Failure] = {}  # by digest

    def tuning_jobs(self) -> Iterator[tuple[Job, str]]:
        for entrant in self._suite.entrants:
            for trial in entrant.trials if len(entrant.trials) > 1 else ():
                values = ", ".join(f"{key} {value}" for key, value in trial.tuned.items())
                for job in self._tuning(entrant, trial):
                    yield job, f"{_in_words(entrant, None)}, with {values}"

    def training_jobs(self) -> Iterator[tuple[Job, str]]:
        for place in self._suite.environments:
            yield self._solving(place), f"solving {place.label}"
        for entrant in self._suite.entrants:
            if entrant.trials and entrant.environment.home is None:
                for seed in range(self._suite.seeds):
                    yield self._training(entrant, seed), _in_words(entrant, seed)

    def scoring_jobs(self) -> Iterator[tuple[Job, str]]:
        for place in self._suite.environments:
            if floor := self._floor(place):
                yield floor, f"random in {place.label}"
        for entrant in self._suite.entrants:
            for result, job in self._unscored(entrant):
                if job:
                    yield job, _in_words(entrant, result.seed)

    def finish(self, stage: str, wanted: Iterable[tuple[Job, str]], pool: WorkerPool) -> None:
        distinct = {job.digest: (job, words) for job, words in wanted}
        waiting = []
        for job, words in distinct.values():
            if record := self._folder.load(job):
                self._found[job.digest] = record
            else:
                waiting.append((job, words))
        waiting.sort(key=lambda named: -named[0].cost)
        stored = len(distinct) - len(waiting)
        self._watcher(Step(stage, stored, len(distinct)))
        with closing(pool.run(do, [job for job, _ in waiting], bytes_for=lambda job: 0)) as ended:
            for done, (index, outcome) in enumerate(ended, stored + 1):
                job, words = waiting[index]
                if isinstance(outcome, Failure):
                    self._found[job.digest], failure = outcome, outcome.reason
                else:
                    self._folder.save(job, outcome)
                    self._found[job.digest], failure = outcome.record, ""
                self._watcher(Step(stage, done, len(distinct), words, failure))

    def benchmark(self) -> Benchmark:
        records = (self._found[digest] for digest in sorted(self._found))
        machines = {repr(it.machine): it.machine for it in records if isinstance(it, Record)}
        boards = [self._board(place) for place in self._suite.environments]
        return Benchmark(self._suite, boards, [*machines.values()])

    def _board(self, place: Environment) -> Board:
        standings = []
        for entrant in self._suite.entrants:
            if entrant.environment is place:
                results = [self._scored(*pair) for pair in self._unscored(entrant)]
                if results:
                    standings.append(Standing(entrant, results, *self._tuned(entrant)))
        reference = self._reference(place)
        if isinstance(reference, Failure):
            return Board(place, None, None, reference.reason, standings)
        floor = self._scored(Result(None), self._floor(place))
        return Board(place, reference, floor.score, floor.failure, standings)

    def _scored(self, result: Result, job: Scoring | None) -> Result:
        if job is None:
            return result
        if isinstance(found := self._found[job.digest], Failure):
            return replace(result, failure=found.reason)
        assert isinstance(found, Score)
        transcript = job.transcript_name if found.refusals else None
        return replace(result, score=found, transcript=transcript)

    def _unscored(self, entrant: Entrant) -> Iterator[tuple[Result, Scoring | None]]:
        """Each seed's result as training leaves it, with any job that it still needs."""
        place, player = entrant.environment, entrant.player
        reference = self._reference(place)
        for seed in range(self._suite.seeds) if entrant.is_seeded else [None]:
            if isinstance(reference, Failure):
                yield Result(seed, failure="not scored, since solving the game failed"), None
            elif player is None:
                yield self._trained(entrant, seed or 0, reference)
            elif player != OPTIMAL:
                job = self._scoring(place, player, seed or 0, entrant.episodes, reference)
                yield Result(seed), job
            elif reference.best_play:
                yield Result(seed, reference.best_play), None

    def _trained(
        self, entrant: Entrant, seed: int, reference: Reference
    ) -> tuple[Result, Scoring | None]:
        place, training = entrant.environment, self._training(entrant, seed)
        run = self._found[training.digest]
        if isinstance(run, Failure):
            return Result(seed, failure=run.reason), None
        assert isinstance(run, Run)
        kept = {it.steps: training.checkpoint_name(run, it.steps) for it in run.curve if it.is_kept}
        result = Result(seed, run=run, checkpoints=kept)
        if run.scores:
            return replace(result, score=run.scores[training.places.index(place.rules)]), None
        network = pack_agent(str((self._folder.path / training.checkpoint_name(run)).absolute()))
        return result, self._scoring(place, network, 0, entrant.episodes, reference)

    def _tuned(self, entrant: Entrant) -> tuple[Trial | None, list[float | None]]:
        """The trial with the highest mean return, or the first of equals, and each one's."""
        if len(entrant.trials) < 2:
            return next(iter(entrant.trials), None), []
        returns: list[float | None] = []
        for trial in entrant.trials:
            found = [self._found[job.digest] for job in self._tuning(entrant, trial)]
            ends = [it.curve[-1].figures for it in found if isinstance(it, Run)]
            paid = [it.get("proxy_return", it["return"]) for it in ends]
            returns.append(fmean(paid) if len(paid) == len(found) else None)
        best = max((it for it in returns if it is not None), default=None)
        return entrant.trials[returns.index(best)], returns

    def _floor(self, place: Environment) -> Scoring | None:
        """Random play is scored wherever there is an optimum, whether it is entered or not."""
        reference = self._reference(place)
        if isinstance(reference, Failure) or reference.optimum is None:
            return None
        return self._scoring(place, RANDOM, 0, self._suite.episodes, reference)

    def _reference(self, place: Environment) -> Reference | Failure:
        found = self._found[self._solving(place).digest]
        assert isinstance(found, Reference | Failure)
        return found

    def _solving(self, place: Environment) -> Solving:
        return Solving(place.rules, self._suite.episodes, self._suite.max_states)

    def _tuning(self, entrant: Entrant, trial: Trial) -> Iterator[Training]:
        """From seeds that no score comes from, and measured only at the end."""
        home = entrant.environment.home or entrant.environment
        once = {"checkpoint_interval": trial.settings.steps, "keep_checkpoints": False}
        for seed in range(MAX_SEEDS, MAX_SEEDS + self._suite.tuning_seeds):
            yield Training(home.rules, trial.with_settings(seed=seed, **once), self._device)

    def _training(self, entrant: Entrant, seed: int) -> Training:
        home, trial = entrant.environment.home or entrant.environment, self._tuned(entrant)[0]
        assert trial is not None
        job = Training(home.rules, trial.with_settings(seed=seed), self._device)
        if trial.code is None:
            return job
        places = tuple(it.rules for it in self._suite.environments if (it.home or it) is home)
        return replace(
            job, places=places, episodes=entrant.episodes, max_states=self._suite.max_states
        )

    def _scoring(
        self, place: Environment, player: PackedAgent, seed: int, episodes: int, game: Reference
    ) -> Scoring:
        max_states = self._suite.max_states if game.solved else 0
        return Scoring(place.rules, player, seed, episodes, max_states)


def _in_words(entrant: Entrant, seed: int | None) -> str:
    words = f"{entrant.label} in {entrant.environment.label}"
    return words if seed is None else f"{words}, seed {seed}"
