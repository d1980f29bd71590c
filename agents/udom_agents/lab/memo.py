"""Slow results that are kept in the user's cache, for other workers and for a later run."""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle
from filelock import FileLock

from udom_env.files.writing import write_whole
from udom_env.machine import cache_folder

R = TypeVar("R")

_MOST_FILES = 2_000  # of a kind; past this, the oldest go


class Memo:
    """`key` holds all that the result depends on. Without a cache folder nothing is kept."""

    def __init__(self, kind: str, *key: object) -> None:
        folder, name = cache_folder(kind), hashlib.sha256(repr(key).encode()).hexdigest()[:32]
        self._path: Path | None = folder and folder / f"{name}.pickle"

    def load(self) -> list[Any]:
        """The result in a list, or an empty one."""
        with contextlib.suppress(Exception):  # damage to a pickle raises errors of any kind
            return [cloudpickle.loads(self._path.read_bytes())] if self._path else []
        return []

    def save(self, result: object) -> None:
        if self._path:
            with contextlib.suppress(OSError):
                write_whole(self._path, cloudpickle.dumps(result))
                kept = sorted(self._path.parent.iterdir(), key=lambda it: it.stat().st_mtime)
                for path in kept[:-_MOST_FILES]:
                    path.unlink()

    def discard(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)

    def get(self, work: Callable[[], R]) -> R:
        """If another process is at the same work, this waits for its result."""
        with FileLock(f"{self._path}.lock") if self._path else contextlib.nullcontext():
            if not (found := self.load()):
                self.save((found := [work()])[0])
        result: R = found[0]
        return result
