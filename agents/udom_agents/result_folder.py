"""A folder that a command claims for its results."""

import hashlib
import itertools
import json
import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from filelock import FileLock, Timeout

from udom_env import UdomError
from udom_env.files.writing import is_partial, write_whole

_LEDGER_FORMAT = 1


class ResultFolder:
    """One process at a time writes here, and never over a file that the user has edited.

    To tell which those are, a hidden ledger keeps the checksums of what `write` has written.
    """

    def __init__(self, path: Path, command: str, error: type[UdomError] = UdomError) -> None:
        self.path, self._command, self._error = path, command, error
        self._lock, self._ledger = path / f".{command}.lock", path / f".{command}.written"

    @contextmanager
    def claim(self, check: Callable[[], object]) -> Iterator[None]:
        """Hold the folder, if `check` passes. The system lets go if this process is killed."""
        check()  # before the lock too, which would leave a file in a stranger's folder
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self._lock).acquire(blocking=False)
        except Timeout:
            busy = f"{self.path} is in use: another udom {self._command} is running there now"
            raise self._error(busy) from None
        with held:
            check()
            yield

    def is_unused(self, disposable: Collection[str] = ()) -> bool:
        """Whether it holds nothing but what a failed start leaves, which may include these."""
        if not self.path.exists():
            return True
        if not self.path.is_dir():
            raise self._error(f"{self.path} is a file; --out takes a new or empty folder")
        ours = self._ledger.exists()
        return all(
            entry in (self._lock, self._ledger)
            or is_partial(entry)
            or (ours and entry.name in disposable and not self._is_edited(entry.name))
            for entry in self.path.iterdir()
        )

    def manifest(self, name: str, newest_format: int) -> dict[str, Any] | None:
        """The file that says whose folder this is, or None if it is unused. Refuses any other."""
        if self.is_unused():
            return None
        try:
            manifest: dict[str, Any] = json.loads((self.path / name).read_bytes())
            kind, stored_format = manifest["kind"], manifest["format"]
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            kind = stored_format = None
        if kind != f"udom {self._command}":
            held = f"files that are not a {self._command}'s"
        elif stored_format != newest_format:
            held = (
                f"a {self._command} of format {stored_format}, and this release reads "
                f"format {newest_format}"
            )
        else:
            return manifest
        raise self._error(f"{self.path} holds {held}; give --out a new folder")

    def store(self, name: str, content: bytes) -> None:
        """Write a file that only the program reads, in place of any that is there."""
        (self.path / name).parent.mkdir(exist_ok=True)
        write_whole(self.path / name, content)

    def write(self, name: str, content: bytes) -> Path:
        """Write a file for the user. Returns its path, which is another if theirs is kept."""
        wanted, checksum = PurePosixPath(name), _checksum(content)
        others = (wanted.with_stem(f"{wanted.stem}-{n}").as_posix() for n in itertools.count(2))
        free = next(
            it
            for it in itertools.chain([name], others)
            if not self._is_edited(it) or self._checksum_of(it) == checksum
        )
        if free != name:
            logging.getLogger(__name__).warning(
                f"{self.path / name} is not as udom {self._command} left it, so it is kept, and "
                f"the new one is {free}"
            )
        # Both count as ours, as the write may yet fail.
        written = self._written() | {free: [self._checksum_of(free), checksum]}
        write_whole(self._ledger, json.dumps({"format": _LEDGER_FORMAT, "files": written}).encode())
        self.store(free, content)
        return self.path / free

    def discard(self, name: str) -> None:
        """Delete a file from `write` that is out of date, unless the user has edited it."""
        if not self._is_edited(name):
            (self.path / name).unlink(missing_ok=True)

    def _is_edited(self, name: str) -> bool:
        checksum = self._checksum_of(name)
        return checksum is not None and checksum not in self._written().get(name, ())

    def _checksum_of(self, name: str) -> str | None:
        path = self.path / name
        return _checksum(path.read_bytes()) if path.is_file() else None

    def _written(self) -> dict[str, Any]:
        """With no readable ledger, every file counts as the user's."""
        try:
            return dict(json.loads(self._ledger.read_bytes())["files"])
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            return {}


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
