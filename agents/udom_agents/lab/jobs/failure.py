"""A job that goes wrong is a result like any other."""

import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import TypeVar

from threadpoolctl import threadpool_limits

from udom_env import UdomError

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Failure:
    """Stands for the result of a job that raised, or whose process died on every try."""

    reason: str


DIED = Failure("its worker process died: it crashed, was killed or ran out of memory")


def attempt(work: Callable[[T], R], task: T) -> R | Failure:
    """Do one job, in the same way wherever it runs: more threads would sum in another order."""
    try:
        with threadpool_limits(1), redirect_stdout(sys.stderr):
            return work(task)
    except UdomError as error:
        return Failure(str(error))
    except (Exception, SystemExit) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return Failure(f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})")
