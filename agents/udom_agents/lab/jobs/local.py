"""Running jobs on this machine's cores."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Generic, NamedTuple

from joblib.externals.loky import BrokenProcessPool

from udom_agents.lab.jobs.failure import DIED, Failure, R, T, attempt
from udom_agents.lab.jobs.process import Process
from udom_env.machine import free_bytes

_BYTES_A_WORKER = 500e6
_SHARE_OF_FREE_MEMORY = 0.4  # for the workers themselves, and as much again for their jobs


class _Job(NamedTuple, Generic[T]):
    number: int
    task: T
    bytes_needed: float


class LocalPool:
    """Processes start as they are needed, and only as many as memory holds."""

    def __init__(self, most: int) -> None:
        self._memory = _SHARE_OF_FREE_MEMORY * free_bytes()
        self._most = min(most, max(1, int(self._memory / _BYTES_A_WORKER)))
        self._processes: list[Process] = []

    def run(
        self, work: Callable[[T], R], tasks: Sequence[T], bytes_for: Callable[[T], float]
    ) -> Generator[tuple[int, R | Failure], None, None]:
        while len(self._processes) < min(self._most, len(tasks)):
            self._processes.append(Process())
        jobs = [_Job(number, task, bytes_for(task)) for number, task in enumerate(tasks)]
        died = []
        for job, result in _share_out(work, jobs, self._processes, self._memory):
            if result is DIED:
                died.append(job)
            else:
                yield job.number, result
        # Alone this time, in case it was the others that left it no memory.
        for job, result in _share_out(work, died, self._processes[:1], self._memory):
            yield job.number, result

    def close(self) -> None:
        for process in self._processes:
            process.close()


def _share_out(
    work: Callable[[T], R], jobs: Iterable[_Job[T]], pool: Sequence[Process], memory: float
) -> Generator[tuple[_Job[T], R | Failure], None, None]:
    """A job starts when there is a worker and memory for it, or when nothing else is running."""
    waiting, idle = deque(jobs), list(pool)
    running: dict[Future[R | Failure], tuple[_Job[T], Process]] = {}
    while waiting or running:
        while waiting and idle:
            held = sum(job.bytes_needed for job, _ in running.values())
            if running and held + waiting[0].bytes_needed > memory:
                break
            job, worker = waiting.popleft(), idle.pop(0)
            running[worker.submit(attempt, work, job.task)] = job, worker
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            job, worker = running.pop(future)
            idle.append(worker)
            died = isinstance(future.exception(), BrokenProcessPool)
            yield job, DIED if died else future.result()
