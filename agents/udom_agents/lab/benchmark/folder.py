"""A benchmark's folder, which keeps each finished job under its digest."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from udom_agents.lab.benchmark.errors import BenchmarkError
from udom_agents.lab.benchmark.jobs import Done, Job, Training
from udom_agents.lab.benchmark.records import Record, Run
from udom_env.files.writing import write_whole

FORMAT = 1
_KIND = "udom benchmark"
_MANIFEST = "benchmark.json"
_LOCK = ".benchmark.lock"
_LEFT_BY_AN_EARLY_KILL = {_LOCK, f".{_MANIFEST}.partial"}
_JOBS, _CHECKPOINTS = "jobs", "checkpoints"


class Folder:
    """Get one from `open_folder`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def write(self, name: str, content: bytes) -> Path:
        write_whole(self.path / name, content)
        return self.path / name

    def save(self, job: Job, done: Done) -> None:
        """The record goes last: a job without one is not finished."""
        if isinstance(job, Training) and done.checkpoint:
            self.write(checkpoint_name(job), done.checkpoint)
        self.write(f"{_JOBS}/{job.digest}.json", done.record.model_dump_json().encode())

    def load(self, job: Job) -> Record | None:
        """None if the record or its checkpoint is missing or damaged: the job has to be done."""
        try:
            stored = (self.path / _JOBS / f"{job.digest}.json").read_bytes()
            record = job.record_type.model_validate_json(stored)
            if isinstance(job, Training) and isinstance(record, Run):
                digest = hashlib.sha256(self.checkpoint(job).read_bytes()).hexdigest()
                return record if digest == record.checkpoint_sha256 else None
        except (FileNotFoundError, ValueError):
            return None
        return record

    def checkpoint(self, job: Training) -> Path:
        return self.path / checkpoint_name(job)


def checkpoint_name(job: Training) -> str:
    """Made only of what is in the digest, so that no renaming in the suite loses it."""
    words = [job.rules.game.name, job.settings.algorithm, f"seed{job.settings.seed}", job.digest]
    return f"{_CHECKPOINTS}/{'-'.join(words)}.safetensors"


@contextmanager
def open_folder(path: Path) -> Iterator[Folder]:
    """A new or empty folder, or any benchmark's. It is locked while open."""
    _check(path)  # before the lock, which would leave a file in a stranger's folder
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path / _LOCK).acquire(blocking=False)
    except Timeout:
        raise BenchmarkError(f"{path}: another benchmark is running there now") from None
    with lock:
        folder = Folder(path)
        folder.write(_MANIFEST, json.dumps({"kind": _KIND, "format": FORMAT}).encode() + b"\n")
        for name in (_JOBS, _CHECKPOINTS):
            (path / name).mkdir(exist_ok=True)
        yield folder


def _check(path: Path) -> None:
    if not path.exists():
        return
    if not path.is_dir():
        raise BenchmarkError(f"{path} is a file; --out names a folder")
    if {entry.name for entry in path.iterdir()} <= _LEFT_BY_AN_EARLY_KILL:
        return
    try:
        manifest = json.loads((path / _MANIFEST).read_bytes())
        kind, stored_format = manifest["kind"], manifest["format"]
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        kind = stored_format = None
    if kind != _KIND:
        raise BenchmarkError(
            f"{path} holds files that are not a benchmark's; give --out a new folder"
        )
    if stored_format != FORMAT:
        raise BenchmarkError(
            f"{path} holds a benchmark of format {stored_format}, and this release reads "
            f"format {FORMAT}; give --out a new folder"
        )
