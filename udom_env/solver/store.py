"""Solutions on disk, by the rules and all the code behind them. A damaged one is solved again."""

import contextlib
import functools
import hashlib
import os
from pathlib import Path

import numpy as np

from udom_env.core.ruleset import Ruleset
from udom_env.machine import cache_folder
from udom_env.solver.known import Solved, SolvedStates

MAX_BYTES = 2 * 10**9  # past this, the solutions unused for longest are deleted


def load(rules: Ruleset) -> Solved | None:
    if (path := _path(rules)) is None:
        return None
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            known = SolvedStates(*(stored[name] for name in SolvedStates._fields))
            solved = Solved(known, *(stored[name].item() for name in Solved._fields[1:]))
        path.touch()
    except Exception:  # damage to a zip file or an array's header raises errors of many kinds
        return None
    return solved


def save(rules: Ruleset, solved: Solved) -> None:
    if (path := _path(rules)) is None:
        return
    fields = solved._asdict()
    partial = path.with_suffix(f".{os.getpid()}.partial.npz")
    # A full disk, or another process pruning, must not lose the answer in hand.
    with contextlib.suppress(OSError):
        try:
            np.savez(partial, **fields.pop("known")._asdict(), **fields)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        # Small ones come by the thousand, so only about one in 64 of them looks at the folder.
        if path.stat().st_size > MAX_BYTES / 2_000 or path.name < "04":
            _prune(path.parent)


def _prune(folder: Path) -> None:
    total = 0
    for path in sorted(folder.glob("*.npz"), key=lambda path: -path.stat().st_mtime):
        total += path.stat().st_size
        if total > MAX_BYTES:
            path.unlink()


def _path(rules: Ruleset) -> Path | None:
    folder = cache_folder("solutions")
    return folder and folder / f"{rules.fingerprint[:24]}-{code_version()}.npz"


@functools.cache
def code_version() -> str:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
