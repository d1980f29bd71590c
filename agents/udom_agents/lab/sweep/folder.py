"""A sweep's folder, which keeps each finished cell so that a stopped sweep can go on."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from udom_agents.lab.figures import Figure
from udom_agents.lab.sweep.cells import Cell
from udom_agents.lab.sweep.errors import SweepError
from udom_agents.lab.sweep.plan import Plan
from udom_env.files.writing import write_whole

FORMAT = 1
_KIND = "udom sweep"
_MANIFEST = "sweep.json"
_LOCK = ".sweep.lock"
_LEFT_BY_AN_EARLY_KILL = {_LOCK, f".{_MANIFEST}.partial"}


class Folder:
    """Get one from `open_folder`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def write(self, name: str, content: bytes) -> Path:
        write_whole(self.path / name, content)
        return self.path / name

    def save(self, number: int, cell: Cell) -> None:
        figures = {key: [it.value, it.interval] for key, it in cell.figures.items()}
        stored = {"format": FORMAT, "status": cell.status, "figures": figures, "note": cell.note}
        self.write(f"cells/{number}.json", json.dumps(stored).encode())

    def load(self, number: int) -> Cell | None:
        """None if the cell is missing or damaged, and so has to be measured."""
        try:
            stored = json.loads((self.path / f"cells/{number}.json").read_bytes())
            figures = {
                key: Figure(float(value), interval and (float(interval[0]), float(interval[1])))
                for key, (value, interval) in stored["figures"].items()
            }
            return Cell(stored["status"], figures, stored["note"])
        except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
            return None


@contextmanager
def open_folder(path: Path, plan: Plan) -> Iterator[Folder]:
    """A new or empty folder, or one that holds this very sweep. It is locked while open."""
    _check(path, plan)  # before the lock, which would leave a file in a stranger's folder
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path / _LOCK).acquire(blocking=False)
    except Timeout:
        raise SweepError(f"{path}: another sweep is running there now") from None
    with lock:
        _check(path, plan)
        folder = Folder(path)
        if not (path / _MANIFEST).exists():
            manifest = {"kind": _KIND, "format": FORMAT, "sweep": plan.identity}
            manifest["base_rules"] = plan.grid.rules.to_dict()
            folder.write(_MANIFEST, json.dumps(manifest, indent=2).encode())
        (path / "cells").mkdir(exist_ok=True)
        yield folder


def _check(path: Path, plan: Plan) -> None:
    if not path.exists():
        return
    if not path.is_dir():
        raise SweepError(f"{path} is a file; --out names a folder")
    if {entry.name for entry in path.iterdir()} <= _LEFT_BY_AN_EARLY_KILL:
        return
    manifest = _manifest_in(path)
    if manifest is None:
        raise SweepError(f"{path} holds files that are not a sweep's; give --out a new folder")
    if manifest.get("format") != FORMAT:
        raise SweepError(
            f"{path} holds a sweep of format {manifest.get('format')}, and this release reads "
            f"format {FORMAT}; give --out a new folder"
        )
    if others := [key for key, it in plan.identity.items() if manifest["sweep"].get(key) != it]:
        raise SweepError(
            f"{path} holds another sweep, which differs in: {', '.join(others)}; "
            "give --out a new folder"
        )


def _manifest_in(path: Path) -> dict[str, Any] | None:
    try:
        manifest: dict[str, Any] = json.loads((path / _MANIFEST).read_bytes())
        is_ours = manifest["kind"] == _KIND and isinstance(manifest["sweep"], dict)
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None
    return manifest if is_ours else None
