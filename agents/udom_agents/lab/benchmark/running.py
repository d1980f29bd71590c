"""Running a suite in two stages: training and solving, and then scoring, which needs both."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from udom_agents.lab.benchmark.folder import Folder, checkpoint_name
from udom_agents.lab.benchmark.jobs import Job, Scoring, Solving, Training, do
from udom_agents.lab.benchmark.records import Record, Reference, Run, Score
from udom_agents.lab.benchmark.results import Benchmark, Board, Result, Standing
from udom_agents.lab.benchmark.suite import OPTIMAL, RANDOM, Entrant, Environment, Suite
from udom_agents.lab.jobs import Failure, PackedAgent, WorkerPool, Workers, open_pool, pack_agent
from udom_agents.plugins import LEARNERS, plugins
from udom_agents.training.settings import Settings

_SEEDED_PLAYERS = ("planner", "explorer")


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
        work.finish("Training and solving", work.first_jobs(), pool)
        work.finish("Scoring", work.scoring_jobs(), pool)
    return work.benchmark()


class _Work:
    def __init__(
        self, suite: Suite, folder: Folder, device: str, watcher: Callable[[Step], None]
    ) -> None:
        self._suite, self._folder = suite, folder
        self._device, self._watcher = device, watcher
        self._found: dict[str, Record | Failure] = {}  # by digest

    def first_jobs(self) -> Iterator[tuple[Job, str]]:
        for place in self._suite.environments:
            yield self._solving(place), f"solving {place.label}"
        for entrant in self._suite.entrants:
            if isinstance(entrant.player, Settings) and entrant.environment.home is None:
                for seed in range(self._suite.seeds):
                    job = self._training(entrant.environment, entrant.player, seed)
                    yield job, _in_words(entrant, seed)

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
                    if not outcome.short_of_memory:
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
                standings += [Standing(entrant, results)] if results else []
        reference = self._reference(place)
        if isinstance(reference, Failure):
            return Board(place, None, None, reference.reason, standings)
        floor = self._scored(Result(None), self._floor(place))
        return Board(place, reference, floor.score, floor.failure, standings)

    def _scored(self, result: Result, job: Scoring | None) -> Result:
        found = job and self._found[job.digest]
        if isinstance(found, Failure):
            return replace(result, failure=found.reason)
        return replace(result, score=found) if isinstance(found, Score) else result

    def _unscored(self, entrant: Entrant) -> Iterator[tuple[Result, Scoring | None]]:
        """Each seed's result as the first stage leaves it, with any job that it still needs."""
        place, player = entrant.environment, entrant.player
        reference = self._reference(place)
        for seed in range(self._suite.seeds) if _is_seeded(player) else [None]:
            if isinstance(reference, Failure):
                yield Result(seed, failure="not scored, since solving the game failed"), None
            elif isinstance(player, Settings):
                yield self._trained(place, player, seed or 0, reference)
            elif player != OPTIMAL:
                yield Result(seed), self._scoring(place, player, seed or 0, reference)
            elif reference.best_play:
                yield Result(seed, reference.best_play), None

    def _trained(
        self, place: Environment, settings: Settings, seed: int, reference: Reference
    ) -> tuple[Result, Scoring | None]:
        training = self._training(place.home or place, settings, seed)
        run = self._found[training.digest]
        if isinstance(run, Failure):
            return Result(seed, failure=run.reason), None
        assert isinstance(run, Run)
        network = pack_agent(str(self._folder.checkpoint(training).absolute()))
        result = Result(seed, run=run, checkpoint=checkpoint_name(training))
        return result, self._scoring(place, network, 0, reference)

    def _floor(self, place: Environment) -> Scoring | None:
        """Random play is scored wherever there is an optimum, whether it is entered or not."""
        reference = self._reference(place)
        if isinstance(reference, Failure) or reference.optimum is None:
            return None
        return self._scoring(place, RANDOM, 0, reference)

    def _reference(self, place: Environment) -> Reference | Failure:
        found = self._found[self._solving(place).digest]
        assert isinstance(found, Reference | Failure)
        return found

    def _solving(self, place: Environment) -> Solving:
        return Solving(place.rules, self._suite.episodes, self._suite.max_states)

    def _training(self, place: Environment, settings: Settings, seed: int) -> Training:
        network = pack_agent(settings.network) if settings.has_custom_network else None
        learner = plugins(LEARNERS).get(settings.algorithm)
        seeded = settings.model_copy(update={"seed": seed})
        return Training(place.rules, seeded, self._device, network, learner)

    def _scoring(
        self, place: Environment, player: PackedAgent, seed: int, reference: Reference
    ) -> Scoring:
        suite = self._suite
        return Scoring(
            place.rules, player, seed, suite.episodes, suite.max_states, reference.solved
        )


def _is_seeded(player: Settings | PackedAgent) -> bool:
    """Whether another seed makes another player."""
    if isinstance(player, Settings):
        return True
    is_code = any(name.endswith(".py") for name, _ in player.files)
    return is_code or player.name.partition(":")[0] in _SEEDED_PLAYERS


def _in_words(entrant: Entrant, seed: int | None) -> str:
    words = f"{entrant.label} in {entrant.environment.label}"
    return words if seed is None else f"{words}, seed {seed}"
