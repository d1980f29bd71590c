"""A sweep's folder, which keeps each finished cell so that a stopped sweep can go on."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from udom_agents.errors import SweepError
from udom_agents.evaluation.figures import Figure
from udom_agents.lab.sweep.cells import Cell
from udom_agents.lab.sweep.plan import Plan
from udom_agents.result_folder import ResultFolder

FORMAT = 1
_MANIFEST = "sweep.json"


class Folder(ResultFolder):
    """Get one from `open_folder`."""

    def save(self, number: int, cell: Cell) -> None:
        figures = {key: [it.value, it.interval] for key, it in cell.figures.items()}
        stored = {"format": FORMAT, "status": cell.status, "figures": figures, "note": cell.note}
        self.store(f"cells/{number}.json", json.dumps(stored).encode())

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
    folder = Folder(path, "sweep", SweepError)
    with folder.claim(lambda: _check(folder, plan)):
        if not (path / _MANIFEST).exists():
            manifest = {"kind": "udom sweep", "format": FORMAT, "sweep": plan.identity}
            manifest["base_rules"] = plan.grid.rules.to_dict()
            folder.store(_MANIFEST, json.dumps(manifest, indent=2).encode())
        yield folder


def _check(folder: Folder, plan: Plan) -> None:
    if (manifest := folder.manifest(_MANIFEST, FORMAT)) is None:
        return
    kept = manifest["sweep"] if isinstance(manifest.get("sweep"), dict) else {}
    if others := [key for key, it in plan.identity.items() if kept.get(key) != it]:
        raise SweepError(
            f"{folder.path} holds another sweep, which differs in: {', '.join(others)}; "
            "give --out a new folder"
        )
