"""The parts of a probe as jobs, which come out the same wherever and whenever they are done."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from udom_agents.lab.jobs import Failure, WorkerPool
from udom_agents.lab.memo import Memo
from udom_agents.lab.probe.context import ProbeContext
from udom_env import UdomError

P = ParamSpec("P")
R = TypeVar("R")

Later = Callable[[], R]

_BYTES_A_STATE = 200  # for the context's own solution, and a variant's or a script's beside it


class Stopped(Exception):
    """The user has stopped the probe before this part was done."""


class Watcher(Protocol):
    def working(self, doing: str, done: int, known: int) -> None:
        """`done` and `known` count parts. More may be added."""

    def finished(self, result: object) -> None: ...


@dataclass(frozen=True, eq=False)
class _Part:
    doing: str
    context: ProbeContext
    exact: bool
    work: Callable[[ProbeContext], Any]


class LazyJobs:
    """Parts wait until a result is asked for, so that all those added by then run together.

    With an `identity`, finished parts are kept until `forget`, for a run that has the same.
    """

    def __init__(
        self,
        context: ProbeContext,
        pool: WorkerPool,
        watcher: Watcher | None = None,
        identity: object = None,
    ) -> None:
        self.context, self.is_stopped = context, False
        self._pool, self._watcher, self._identity = pool, watcher, identity
        self._parts: dict[_Part, Memo | None] = {}
        self._results: dict[_Part, Any] = {}
        self._history = hashlib.sha256()

    def add(
        self,
        doing: str,
        function: Callable[Concatenate[ProbeContext, P], R],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Later[R]:
        """`function` gets its worker's copy of the context. It must not depend on earlier parts."""
        context = self.context
        part = _Part(doing, context, context.exact, lambda own: function(own, *args, **kwargs))
        # A run that was cut short took another course, and its later parts must not be reused.
        self._history.update(f"{doing}\0".encode())
        key = self._identity, context.exact, self._history.hexdigest()
        self._parts[part] = memo = Memo("probes", *key) if self._identity else None
        if memo and (kept := memo.load()):
            self._take(part, kept[0])

        def result() -> R:
            if part not in self._results and not self.is_stopped:
                with self.until_stopped():
                    self._finish()
            if part not in self._results:
                raise Stopped
            found: R = self._results[part]
            return found

        return result

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        """Ctrl-C ends the block, whether it comes in a job or between two. No more jobs run."""
        try:
            yield
        except (KeyboardInterrupt, Stopped):
            self.is_stopped = True

    def forget(self) -> None:
        for memo in filter(None, self._parts.values()):
            memo.discard()

    def _finish(self) -> None:
        parts = [part for part in self._parts if part not in self._results]
        self._show()
        with closing(self._pool.run(_do, parts, _bytes_for)) as results:
            for index, result in results:
                if isinstance(result, Failure):
                    raise UdomError(f"{parts[index].doing}: {result.reason}")
                if memo := self._parts[parts[index]]:
                    memo.save(result)
                self._take(parts[index], result)
                self._show()

    def _take(self, part: _Part, result: object) -> None:
        self._results[part] = result
        if self._watcher:
            self._watcher.finished(result)

    def _show(self) -> None:
        waiting = [part for part in self._parts if part not in self._results]
        if self._watcher and waiting:
            self._watcher.working(waiting[0].doing, len(self._results), len(self._parts))


def _do(part: _Part) -> Any:
    if part.context.exact != part.exact:
        raise UdomError("only some machines have the memory to solve this; lower --max-states")
    return part.work(part.context)


def _bytes_for(part: _Part) -> float:
    return _BYTES_A_STATE * part.context.cost if part.exact else 0
