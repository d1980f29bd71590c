"""The parts of a probe as jobs, which come out the same wherever they are done."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from udom_agents.lab.jobs import Failure, WorkerPool
from udom_agents.lab.probe.context import ProbeContext
from udom_env import UdomError

P = ParamSpec("P")
R = TypeVar("R")

Later = Callable[[], R]

_BYTES_A_STATE = 200  # for the study's own solution, and a variant's or a script's beside it


@dataclass(frozen=True, eq=False)
class _Part:
    doing: str
    context: ProbeContext
    exact: bool
    work: Callable[[ProbeContext], Any]


class LazyJobs:
    """Parts wait until a result is asked for, so that all those added by then run together."""

    def __init__(
        self,
        context: ProbeContext,
        pool: WorkerPool,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.context, self._pool, self._progress = context, pool, progress
        self._waiting: list[_Part] = []
        self._results: dict[_Part, Any] = {}

    def add(
        self,
        doing: str,
        function: Callable[Concatenate[ProbeContext, P], R],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Later[R]:
        """`function` gets its worker's copy of the study. It must not depend on earlier parts."""
        context = self.context
        part = _Part(doing, context, context.exact, lambda own: function(own, *args, **kwargs))
        self._waiting.append(part)

        def result() -> R:
            if part not in self._results:
                self._finish()
            found: R = self._results[part]
            return found

        return result

    def _finish(self) -> None:
        parts, self._waiting = self._waiting, []
        self._progress(parts[0].doing)
        with closing(self._pool.run(_do, parts, _bytes_for)) as results:
            for index, result in results:
                if isinstance(result, Failure):
                    raise UdomError(f"{parts[index].doing}: {result.reason}")
                self._results[parts[index]] = result
                if unfinished := [part for part in parts if part not in self._results]:
                    self._progress(unfinished[0].doing)


def _do(part: _Part) -> Any:
    if part.context.exact != part.exact:
        raise UdomError("only some machines have the memory to solve this; lower --max-states")
    return part.work(part.context)


def _bytes_for(part: _Part) -> float:
    return _BYTES_A_STATE * part.context.cost if part.exact else 0
