"""Sharing a solve among the cores. Kernels release the interpreter's lock, so threads will do."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from udom_env.machine import usable_cores

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 8  # more would only wait for the one that numbers the states


def in_parallel(work: Callable[[T], R], parts: Sequence[T]) -> Iterator[R]:
    """The results in order, so that they do not depend on the number of cores."""
    if (threads := min(usable_cores(), _MOST_THREADS, len(parts))) <= 1:
        yield from map(work, parts)
        return
    with ThreadPoolExecutor(threads) as pool:
        # A few at a time, so that results do not pile up and a refusal comes soon.
        waiting = [pool.submit(work, part) for part in parts[: 2 * threads]]
        for part in parts[2 * threads :]:
            yield waiting.pop(0).result()
            waiting.append(pool.submit(work, part))
        yield from (future.result() for future in waiting)


def spans(count: int, size: int) -> list[slice]:
    return [slice(first, min(first + size, count)) for first in range(0, count, size)]
