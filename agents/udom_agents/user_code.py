"""A user's own class or function, named as `file.py:Class` or `package.module:Class`."""

import importlib
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from udom_agents.errors import CodeNotFoundError
from udom_env.files.names import suggest


def is_reference(text: str) -> bool:
    where, _, name = text.rpartition(":")
    return where.endswith(".py") or all(it.isidentifier() for it in [*where.split("."), name])


def beside(folder: Path, reference: str) -> str:
    """The same reference, with a file's path made absolute from this folder."""
    where, _, name = reference.rpartition(":")
    return f"{(folder / where).absolute()}:{name}" if where.endswith(".py") else reference


def source_of(reference: str) -> Path | None:
    """The file that holds the code, if there is one."""
    where = reference.rpartition(":")[0]
    if where.endswith(".py"):
        return Path(where) if Path(where).is_file() else None
    file = getattr(_import_module(where), "__file__", None)
    return Path(file) if file else None


def load_reference(reference: str) -> Any:
    """Runs the code. An error in it keeps its traceback, which the user will need."""
    where, _, name = reference.rpartition(":")
    module = _run_file(Path(where)) if where.endswith(".py") else _import_module(where)
    if not callable(found := getattr(module, name, None)):
        hint = suggest(name, [key for key, value in vars(module).items() if callable(value)])
        raise CodeNotFoundError(f"{where} has no class or function {name!r}; {hint}")
    return found


def _run_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise CodeNotFoundError(f"{path}: no such file")
    spec = importlib.util.spec_from_file_location(f"udom_custom_{path.stem}", path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    _search_last(path.resolve().parent)  # so that it can import its neighbours
    spec.loader.exec_module(module)
    return module


def _import_module(name: str) -> ModuleType:
    _search_last(Path.cwd())  # an installed command does not look there by itself
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise  # the user's module exists, and imports one that does not
        raise CodeNotFoundError(
            f"there is no module called {name!r}, installed or in the working folder"
        ) from None


def _search_last(folder: Path) -> None:
    if os.fspath(folder) not in sys.path:
        sys.path.append(os.fspath(folder))
