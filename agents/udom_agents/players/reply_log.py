"""A language model's replies, written down as they arrive, since each one costs time or money."""

import json
import os
import threading
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

FORMAT = 1
_FOLDER = "UDOM_REPLY_LOG"  # an environment variable, so that local workers inherit it


@contextmanager
def logging_replies(folder: Path) -> Iterator[None]:
    """Within this, each language model has a file in `folder`, which is made at its first reply."""
    os.environ[_FOLDER] = os.fspath(folder.absolute())
    try:
        yield
    finally:
        del os.environ[_FOLDER]


class ReplyLog:
    """One agent's. It has a line of JSON for `about`, and then one for each reply."""

    def __init__(self, about: Mapping[str, Any]) -> None:
        self._about, self._name = {"format": FORMAT, **about}, f"{uuid.uuid4().hex[:8]}.jsonl"
        self._lock = threading.Lock()

    def add(self, entry: Mapping[str, Any]) -> None:
        if _FOLDER not in os.environ:
            return
        path = Path(os.environ[_FOLDER], self._name)
        with self._lock:
            entries = [entry] if path.exists() else [self._about, entry]
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.writelines(json.dumps(line) + "\n" for line in entries)
