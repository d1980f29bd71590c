"""Numba's cache on disk, made to heal itself.

Numba loads whatever a file holds, and damaged machine code can crash the process. Here each file
starts with a checksum, and one that fails it is compiled and written again.
"""

import contextlib
import functools
import hashlib
import logging
import pickle
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

from udom_env.machine import cache_folder

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def keep_on_disk(dispatcher: Any) -> None:
    """Its function's name must change with whatever the code depends on."""
    if folder := cache_folder("compiled"):
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher._cache = _CheckedCache(dispatcher.py_func)
        finally:
            numba.config.CACHE_DIR = previous


@functools.cache
def _announce_compiling() -> None:
    """Once, so that a first run does not look stuck."""
    logging.getLogger("udom_env").info("Compiling. Later runs reuse the result.")


class _CheckedCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, None)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first load its compiler's tables, which is a third of a process's start."""
        if (compiled := self._load_overload(signature, context)) is None:
            _announce_compiling()
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk costs only the next run's time
            super().save_overload(signature, compiled)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    def load(self, key: Any) -> Any:
        """Code is stored with its key, since a new index hands out old files' names again."""
        stored_key, code = super().load(key) or (None, None)
        return code if stored_key == key else None

    def save(self, key: Any, code: Any) -> None:
        super().save(key, (key, code))

    def _load_index(self) -> Any:
        return self._load_data(self._index_name) or {}

    def _save_index(self, index: Any) -> None:
        self._save_data(self._index_name, index)

    def _load_data(self, name: str) -> Any:
        try:
            stored = Path(self._data_path(name)).read_bytes()
        except OSError:
            return None
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return pickle.loads(content) if hashlib.sha256(content).digest() == checksum else None

    def _save_data(self, name: str, data: Any) -> None:
        content = self._dump(data)
        with self._open_for_write(self._data_path(name)) as file:
            file.write(hashlib.sha256(content).digest() + content)
