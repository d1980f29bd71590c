"""The parts of a probe as jobs, which come out the same wherever they are done."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from udom_agents.lab.jobs import Crew, Failure
from udom_agents.lab.probe.study import Study
from udom_env import UdomError

P = ParamSpec("P")
R = TypeVar("R")

Later = Callable[[], R]

_BYTES_A_STATE = 200  # for the study's own solution, and a variant's or a script's beside it


@dataclass(frozen=True, eq=False)
class _Part:
    doing: str
    study: Study
    exact: bool
    work: Callable[[Study], Any]


class Agenda:
    """Parts wait until a result is asked for, so that all those added by then run together."""

    def __init__(
        self, study: Study, crew: Crew, progress: Callable[[str], None] = lambda _: None
    ) -> None:
        self.study, self._crew, self._progress = study, crew, progress
        self._waiting: list[_Part] = []
        self._results: dict[_Part, Any] = {}

    def add(
        self,
        doing: str,
        function: Callable[Concatenate[Study, P], R],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Later[R]:
        """`function` gets its worker's copy of the study. It must not depend on earlier parts."""
        study = self.study
        part = _Part(doing, study, study.exact, lambda own: function(own, *args, **kwargs))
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
        with closing(self._crew.run(_do, parts, _bytes_for)) as results:
            for index, result in results:
                if isinstance(result, Failure):
                    raise UdomError(f"{parts[index].doing}: {result.reason}")
                self._results[parts[index]] = result
                if unfinished := [part for part in parts if part not in self._results]:
                    self._progress(unfinished[0].doing)


def _do(part: _Part) -> Any:
    if part.study.exact != part.exact:
        raise UdomError("only some machines have the memory to solve this; lower --max-states")
    return part.work(part.study)


def _bytes_for(part: _Part) -> float:
    return _BYTES_A_STATE * part.study.cost if part.exact else 0
