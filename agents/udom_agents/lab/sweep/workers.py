"""Running jobs on this machine's cores."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from multiprocessing.connection import Connection
from typing import Any

import joblib
import psutil
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from udom_agents.lab.play import Effort, PlannedPlay, SolvedPlay
from udom_agents.lab.sweep.cells import OPTIMUM, Cell, Job, measure
from udom_env import load_rules
from udom_env.solver import solve

_BYTES_A_WORKER = 500e6
_BYTES_A_STATE = 1_000  # generous: the number of states is itself an estimate
_SHARE_OF_FREE_MEMORY = 0.4  # for the workers themselves, and as much again for their solves
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_DIED = Cell("failed", note="its worker process died: it crashed, was killed or ran out of memory")


def run_locally(
    jobs: Sequence[Job], workers: int | None = None
) -> Generator[tuple[int, Cell], None, None]:
    """Each cell with its number, as it is finished. Closing the generator ends the workers."""
    memory = _SHARE_OF_FREE_MEMORY * psutil.virtual_memory().available
    count = min(workers or joblib.cpu_count(), len(jobs), max(1, int(memory / _BYTES_A_WORKER)))
    crowded_out = []
    with contextlib.ExitStack() as stack:
        crew = [stack.enter_context(contextlib.closing(_Worker())) for _ in range(count)]
        if count > 1:
            # One compiles while the rest start, and then they all load what it compiled.
            plans = not all(map(_looks_solvable, jobs))
            wait([crew[0].submit(_compile, jobs[0], plans)])
        for job, cell in _share_out(jobs, crew, memory):
            if count > 1 and _may_have_lacked_memory(job, cell):
                crowded_out.append(job)
            else:
                yield job.number, cell
        # With the memory to itself, a cell comes out as it would have with one worker.
        for job, cell in _share_out(crowded_out, crew[:1], memory):
            yield job.number, cell


class _Worker:
    """A pool of one, so that a death has one suspect and disturbs no other cell."""

    def __init__(self) -> None:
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
            1, initializer=_follow_parent, initargs=(self._lifeline,), env=_ONE_THREAD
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


def _follow_parent(lifeline: Connection) -> None:
    """The pipe closes however the parent ends, even by kill -9, and the worker ends with it."""

    def watch() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    os.dup2(2, 1)  # what a user's agent prints must not get into the results
    threading.Thread(target=watch, daemon=True).start()


def _share_out(
    jobs: Sequence[Job], crew: Sequence[_Worker], memory: float
) -> Generator[tuple[Job, Cell], None, None]:
    """A job starts when there is a worker and memory for it, or when nothing else is running."""
    waiting, idle = deque((job, _bytes_for(job)) for job in jobs), list(crew)
    running: dict[Future[Cell], tuple[Job, float, _Worker]] = {}
    while waiting or running:
        while waiting and idle:
            job, needed = waiting[0]
            if running and needed + sum(held for _, held, _ in running.values()) > memory:
                break
            waiting.popleft()
            worker = idle.pop(0)
            running[worker.submit(measure, job)] = job, needed, worker
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            job, _, worker = running.pop(future)
            idle.append(worker)
            died = isinstance(future.exception(), BrokenProcessPool)
            yield job, _DIED if died else future.result()


def _bytes_for(job: Job) -> float:
    return _BYTES_A_STATE * min(job.rules.game.size(job.rules.spec).states, job.effort.max_states)


def _looks_solvable(job: Job) -> bool:
    size = job.rules.game.size(job.rules.spec)
    return not size.endless and size.states <= job.effort.max_states


def _may_have_lacked_memory(job: Job, cell: Cell) -> bool:
    if cell.status == "failed":
        return cell is _DIED or "MemoryError" in cell.note
    return not cell.figures[OPTIMUM.key].exact and _looks_solvable(job)


def _compile(job: Job, plans: bool) -> None:
    """Do what cells do, on the game's smallest preset."""
    game, effort = job.rules.game, Effort(episodes=2, planner_episodes=2)
    rules = min(map(load_rules, game.presets.values()), key=lambda it: game.size(it.spec).states)
    if rules.family:  # whose cells are all planned
        PlannedPlay(rules, effort).sample.expect(rules.design.measure)
        return
    solve(rules, flat=True)
    best = SolvedPlay(solve(rules, cache=False), effort)
    best.expect(rules.design.measure)
    if job.agent or plans:
        (PlannedPlay(rules, effort) if plans else best).sample.expect(rules.design.measure)
