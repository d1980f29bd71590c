"""Agents and learners from other packages, registered by a call or under an entry point."""

import hashlib
import importlib.metadata
import inspect
import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from udom_env import GameError
from udom_env.core.registry import load_object
from udom_env.files.names import fold

AGENTS, LEARNERS = "agent", "learner"


@dataclass(frozen=True)
class Plugin:
    kind: str
    name: str
    source: Any = field(repr=False)  # the class, or a reference such as "my_package:MyAgent"

    def load(self) -> Any:
        """Raises GameError if its package is broken."""
        if not isinstance(self.source, str):
            return self.source
        return load_object(self.source, f"the {self.kind} {self.name!r}")

    @property
    def summary(self) -> str:
        try:
            return (self.load().__doc__ or f"your own {self.kind}").strip().partition("\n")[0]
        except GameError as error:
            return f"error: {error}"

    @property
    def digest(self) -> str:
        """Changes when the file that defines it is edited."""
        file = getattr(inspect.getmodule(self.load()), "__file__", None)
        code = Path(file).read_bytes() if file and Path(file).is_file() else self._pickled()
        return hashlib.sha256(code).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        """Unpickling registers it, so a worker learns of it from the first job that uses it."""
        return _received, (self.kind, self.name, self._pickled())

    def _pickled(self) -> bytes:
        import cloudpickle  # it can send a class that was defined in a script or a notebook

        return bytes(cloudpickle.dumps(self.source))


@cache
def plugins(kind: str) -> dict[str, Plugin]:
    """By name. Nothing is imported until it is used, so a broken one harms no other."""
    points = importlib.metadata.entry_points(group=f"udom_env.{kind}s")
    return {fold(it.name): Plugin(kind, fold(it.name), it.value) for it in points}


def register(kind: str, name: str, source: Any, is_built_in: Callable[[str], bool]) -> None:
    if not (name := fold(name)).replace("-", "_").isidentifier():
        raise GameError(f"the {kind} {name!r}: a name has only letters, digits, - and _")
    if is_built_in(name):
        raise GameError(f"the {kind} {name!r}: a built-in one has that name; choose another")
    plugins(kind)[name] = Plugin(kind, name, source)


def _received(kind: str, name: str, source: bytes) -> Plugin:
    plugins(kind)[name] = Plugin(kind, name, pickle.loads(source))
    return plugins(kind)[name]
