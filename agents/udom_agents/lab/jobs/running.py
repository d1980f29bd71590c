"""Where jobs run. Nothing about a result depends on it."""

import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from udom_agents.lab.jobs.failure import Failure, R, T, attempt
from udom_agents.lab.jobs.local import run_locally
from udom_env import UdomError


@dataclass(frozen=True)
class Workers:
    """Up to `jobs` at once on this machine, or else every CPU of the cluster at address `ray`."""

    jobs: int = 1
    ray: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise UdomError(f"jobs must be at least 1, not {self.jobs}")


def run_jobs(
    work: Callable[[T], R],
    tasks: Sequence[T],
    workers: Workers,
    *,
    isolate: bool = False,
    bytes_for: Callable[[T], float] = lambda _: 0,
    warm_up: Callable[[], object] | None = None,
) -> Generator[tuple[int, R | Failure], None, None]:
    """Each task's index and `work(task)`, as it is finished. Closing the generator ends the jobs.

    `work` is a module-level function. Tasks and results are values that pickle, and never paths:
    a worker may have another disk. A job has one thread, and what it prints goes to stderr.

    One job at a time runs in this process, unless `isolate` asks to outlive a crash. Jobs start
    only while the memory that `bytes_for` expects of them is free. `warm_up` runs in one local
    worker before the others begin, so that they load what it compiled.
    """
    if not tasks:
        return
    if workers.ray is not None:
        raise UdomError("Ray clusters are not supported yet")
    elif workers.jobs > 1 or isolate:
        yield from run_locally(work, tasks, workers.jobs, bytes_for, warm_up)
    else:
        for index, task in enumerate(tasks):
            with threadpool_limits(1), redirect_stdout(sys.stderr):
                result = attempt(work, task)
            yield index, result
