"""Threads that run one kernel together. OpenMP's would hang any process forked afterwards."""

import numbers
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from udom_env.engine.shares import DONE, SHARE

MOST_THREADS = 256


class Crew:
    """The calling thread and `size - 1` helpers, which start when they are first needed."""

    def __init__(self, size: int) -> None:
        if not isinstance(size, numbers.Integral) or not 1 <= size <= MOST_THREADS:
            raise ValueError(
                f"num_threads must be a whole number from 1 to {MOST_THREADS}, not {size!r}"
            )
        self.size: int = int(size)
        self._pool: ThreadPoolExecutor | None = None
        self._process: int = os.getpid()

    def run(self, kernel: Callable[..., int], arguments: tuple[Any, ...], games: int) -> int:
        """Call a kernel that takes shares, and ends with `wait_briefly` for its last argument."""
        progress = np.zeros(2, np.int64)
        if self.size == 1 or games <= SHARE:
            return kernel(*arguments, progress, games)
        # Helpers wait for one game more, so that this thread is the first to get the GIL back.
        pool, helpers = self._own_pool(), min(self.size - 1, (games - 1) // SHARE)
        offer = [partial(kernel, *arguments, progress, games + 1)]
        jobs = [pool.submit(_take_up, offer) for _ in range(helpers)]
        done = kernel(*arguments, progress, games)
        offer.clear()  # so that a helper that is late keeps no arrays alive
        if 0 <= done < games:
            for job in jobs:
                if not job.cancel():
                    job.result()
            done = games
        progress[DONE] += 1
        return done

    def close(self) -> None:
        if self._pool and self._process == os.getpid():
            self._pool.shutdown()
        self._pool = None

    def _own_pool(self) -> ThreadPoolExecutor:
        if self._pool is None or self._process != os.getpid():  # a fork has no threads
            self._pool, self._process = ThreadPoolExecutor(self.size - 1, "udom-env"), os.getpid()
        return self._pool


def _take_up(offer: Sequence[Callable[[], int]]) -> None:
    for call in offer:  # none, once it is withdrawn
        call()
