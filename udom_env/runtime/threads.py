"""Threads that run one kernel together, each taking a chunk of games whenever it is free.

OpenMP's threads would hang any process that is forked afterwards.
"""

import numbers
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from udom_env.compile.intrinsics import fetch_and_add, read_shared
from udom_env.compile.jit import rule
from udom_env.compile.records import Array

CHUNK = 256  # games
TAKEN, DONE = range(2)  # the places of a `progress` array, which count games and start at zero
_PATIENCE = 200_000  # looks, about 0.1 ms. Waking a sleeping thread takes nearly as long.


@rule
def take_chunk(progress: Array) -> int:
    """The first game of it, which is past the last when none are left."""
    return fetch_and_add(progress, TAKEN, CHUNK)


@rule
def mark_done(progress: Array, games: int) -> None:
    fetch_and_add(progress, DONE, games)


@rule
def wait_briefly(awaited: Array, goal: int) -> int:
    """Until the array's first number reaches the goal. Returns that number."""
    for _ in range(_PATIENCE):
        if read_shared(awaited, 0) >= goal:
            break
    return read_shared(awaited, 0)


def unshared() -> tuple[Array, Array, int]:
    """A kernel's last arguments, for a thread that works alone."""
    progress = np.zeros(2, np.int64)
    return progress, progress, 0


MOST_THREADS = 256


class StepThreadPool:
    """The calling thread and `size - 1` helpers, which start when they are first needed."""

    def __init__(self, size: int) -> None:
        if not isinstance(size, numbers.Integral) or not 1 <= size <= MOST_THREADS:
            raise ValueError(
                f"num_threads must be a whole number from 1 to {MOST_THREADS}, not {size!r}"
            )
        self.size: int = int(size)
        self._pool: ThreadPoolExecutor | None = None
        self._process: int = os.getpid()
        self._next_progress: Array = np.zeros(2, np.int64)

    def run(self, kernel: Callable[..., int], arguments: tuple[Any, ...], games: int) -> int:
        """Call a kernel that takes chunks of `progress`, and ends with `wait_briefly`."""
        if self.size == 1 or games <= CHUNK:
            return kernel(*arguments, *unshared())
        progress, self._next_progress = self._next_progress, np.zeros(2, np.int64)
        # Helpers stay awake until the next step's first chunk is taken, when the GIL is free.
        pending = [partial(kernel, *arguments, progress, self._next_progress[TAKEN:], 1)]
        pool, helpers = self._own_pool(), min(self.size - 1, (games - 1) // CHUNK)
        jobs = [pool.submit(_run_if_pending, pending) for _ in range(helpers)]
        done = kernel(*arguments, progress, progress[DONE:], games)
        pending.clear()  # so that a helper that is late keeps no arrays alive
        if 0 <= done < games:
            for job in jobs:
                if not job.cancel():
                    job.result()
        return done

    def close(self) -> None:
        if self._pool and self._process == os.getpid():
            self._pool.shutdown()
        self._pool = None

    def _own_pool(self) -> ThreadPoolExecutor:
        if self._pool is None or self._process != os.getpid():  # a fork has no threads
            self._pool, self._process = ThreadPoolExecutor(self.size - 1, "udom-env"), os.getpid()
        return self._pool


def _run_if_pending(pending: Sequence[Callable[[], int]]) -> None:
    for call in pending:  # none, once it is withdrawn
        call()
