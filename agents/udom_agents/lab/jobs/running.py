"""Where jobs run. Nothing about a result depends on it."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Protocol

from udom_agents.lab.jobs.connection import connected
from udom_agents.lab.jobs.failure import Failure, R, T, attempt
from udom_agents.lab.jobs.local import LocalPool
from udom_env import UdomError


@dataclass(frozen=True)
class Workers:
    """Up to `jobs` at once on this machine, or else every CPU of the cluster at address `ray`."""

    jobs: int = 1
    ray: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise UdomError(f"jobs must be at least 1, not {self.jobs}")


class WorkerPool(Protocol):
    """Workers that stay from one batch of jobs to the next, with whatever they have cached."""

    def run(
        self, work: Callable[[T], R], tasks: Sequence[T], bytes_for: Callable[[T], float]
    ) -> Generator[tuple[int, R | Failure], None, None]:
        """As `run_jobs`. Jobs start only while the memory that `bytes_for` expects is free."""


def run_jobs(
    work: Callable[[T], R],
    tasks: Sequence[T],
    workers: Workers,
    *,
    isolate: bool = False,
    bytes_for: Callable[[T], float] = lambda _: 0,
) -> Generator[tuple[int, R | Failure], None, None]:
    """Each task's index and `work(task)`, as it is finished. Closing the generator ends the jobs.

    `work` is a module-level function. Tasks and results are values that pickle, and never paths:
    a worker may have another disk. A job has one thread, and what it prints stays off stdout.
    """
    if tasks:
        with open_pool(workers, isolate=isolate) as pool:
            yield from pool.run(work, tasks, bytes_for)


@contextmanager
def open_pool(workers: Workers, *, isolate: bool = False) -> Iterator[WorkerPool]:
    """One job at a time runs in this process, unless `isolate` asks to outlive a crash."""
    if workers.ray is not None:
        with connected(workers.ray):
            from udom_agents.lab.jobs.cluster import ClusterPool  # needs Ray, which is an extra

            yield ClusterPool()
    elif workers.jobs > 1 or isolate:
        with closing(LocalPool(workers.jobs)) as pool:
            yield pool
    else:
        yield _ThisProcess()


class _ThisProcess:
    def run(
        self, work: Callable[[T], R], tasks: Sequence[T], bytes_for: Callable[[T], float]
    ) -> Generator[tuple[int, R | Failure], None, None]:
        for index, task in enumerate(tasks):
            yield index, attempt(work, task)
