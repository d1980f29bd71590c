"""A worker process that ends with its parent, and leaves Ctrl-C to it."""

import contextlib
import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from multiprocessing.connection import Connection
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor, process_executor

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Loky replaces a worker that has grown, between jobs. Importing torch passes its own limit.
_MOST_GROWTH_BYTES = 1_000_000_000


class Process:
    """A pool of one, so that a death has one suspect and disturbs no other job."""

    def __init__(self) -> None:
        # No job is lost by that, so the user has nothing to be warned of.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
        self._lifeline, self._held_end = multiprocessing.Pipe(duplex=False)
        self._pool = self._new_pool()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        try:
            future: Future[Any] = self._pool.submit(function, *arguments)
        except BrokenProcessPool:
            self._pool = self._new_pool()
            future = self._pool.submit(function, *arguments)
        return future

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)
        self._held_end.close()
        self._lifeline.close()

    def _new_pool(self) -> Any:
        pool = ProcessPoolExecutor(
            1, initializer=_set_up_worker, initargs=(self._lifeline,), env=_ONE_THREAD
        )
        with _ctrl_c_ignored():
            pool.submit(os.getpid)  # starts the process
        return pool


@contextlib.contextmanager
def _ctrl_c_ignored() -> Iterator[None]:
    """A process started here inherits this, and so prints no traceback while it is importing."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():  # no other may set a handler
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            stack.callback(signal.signal, signal.SIGINT, handler)
        yield


def _set_up_worker(lifeline: Connection) -> None:
    """The pipe closes however the parent ends, even by kill -9, and the worker ends with it."""

    def watch() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    process_executor._MAX_MEMORY_LEAK_SIZE = _MOST_GROWTH_BYTES
    os.dup2(2, 1)  # what a user's agent prints must not get into the results
    threading.Thread(target=watch, daemon=True).start()
