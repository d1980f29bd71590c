"""The two ways in which code is compiled, and where the result is kept."""

import functools
import hashlib
import importlib.util
import logging
import re
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from udom_env.cache import cache_folder
from udom_env.engine.compile_cache import CheckedCache

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE_PARENT = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(r"^from (udom_env[\w.]*) import", re.MULTILINE)
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def rule(function: F) -> F:
    """Compile a short function that only compiled code calls. It is inlined and cannot allocate."""
    compiler = numba.njit(forceinline=True, _nrt=False, no_cpython_wrapper=True, **_OPTIONS)
    return cast(F, compiler(function))


def kernel(function: F) -> Callable[..., Any]:
    """Compile a function that Python calls. It cannot allocate: the caller brings the arrays."""
    compiled = numba.njit(nogil=True, _nrt=False, **_OPTIONS)(function)
    if folder := cache_folder("compiled", _fingerprint(function.__module__)):
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled._cache = CheckedCache(function)
        finally:
            numba.config.CACHE_DIR = previous
    return cast(Callable[..., Any], compiled)


def unchecked(compiled: Any, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """A kernel's code for arguments of just these types. It saves the time of checking them."""
    return cast(Callable[..., Any], compiled.compile(tuple(map(numba.typeof, arguments))))


@functools.cache
def specialise(template: str, mechanics: ModuleType) -> Any:
    """A game's own copy of a module of loops, whose global `game` is that game's mechanics.

    Passing the game's functions as arguments would miss Numba's cache, and one cached function
    shared among games can end up running another game's code.
    """
    found = importlib.util.find_spec(template)
    assert found is not None
    name = f"{template}_for_{mechanics.__name__.replace('.', '_')}"
    spec = importlib.util.spec_from_file_location(name, found.origin)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    vars(module)["game"] = mechanics
    spec.loader.exec_module(module)
    return module


@functools.cache
def _fingerprint(module_name: str) -> str:
    """A hash of all the sources that a module's kernels can reach.

    Numba's own cache does not notice an edit to a callee in another file. A template reaches its
    `game`, and any `loops` that it builds on, without importing them.
    """
    module = sys.modules[module_name]
    roots = (module, *(vars(module).get(name, module) for name in ("game", "loops")))
    pending = [Path(str(root.__file__)) for root in roots]
    sources: dict[Path, str] = {}
    while pending:
        path = pending.pop()
        if path not in sources:
            sources[path] = path.read_text(encoding="utf-8")
            pending += map(_source_of, _OWN_IMPORT.findall(sources[path]))
    inputs = (module_name, numba.__version__, numba.config.BOUNDSCHECK, sorted(sources.values()))
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:20]


def _source_of(module_name: str) -> Path:
    path = _PACKAGE_PARENT.joinpath(*module_name.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Logs once, so that a first run does not look stuck."""

    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].__module__.startswith("udom_"):
            self.given = True
            logging.getLogger("udom_env").info("Compiling. Later runs reuse the result.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
