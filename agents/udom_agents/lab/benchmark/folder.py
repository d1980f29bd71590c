"""A benchmark's folder, which keeps each finished job under its digest."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from udom_agents.errors import BenchmarkError
from udom_agents.lab.benchmark.jobs import Done, Job, Training
from udom_agents.lab.benchmark.records import Record, Run
from udom_agents.result_folder import ResultFolder

FORMAT = 1
_MANIFEST = "benchmark.json"
_JOBS = "jobs"


class Folder(ResultFolder):
    """Get one from `open_folder`."""

    def save(self, job: Job, done: Done) -> None:
        """The record goes last: a job without one is not finished."""
        for name, content in done.files.items():
            self.store(name, content)
        if not done.short_of_memory:
            self.store(f"{_JOBS}/{job.digest}.json", done.record.model_dump_json().encode())

    def load(self, job: Job) -> Record | None:
        """None if the record or its checkpoint is missing or damaged: the job has to be done."""
        try:
            stored = (self.path / _JOBS / f"{job.digest}.json").read_bytes()
            record = job.record_type.model_validate_json(stored)
            if isinstance(job, Training) and isinstance(record, Run) and record.checkpoint_sha256:
                content = (self.path / job.checkpoint_name(record)).read_bytes()
                if hashlib.sha256(content).hexdigest() != record.checkpoint_sha256:
                    return None
        except (FileNotFoundError, ValueError):
            return None
        return record


@contextmanager
def open_folder(path: Path) -> Iterator[Folder]:
    """A new or empty folder, or any benchmark's. It is locked while open."""
    folder = Folder(path, "benchmark", BenchmarkError)
    with folder.claim(lambda: folder.manifest(_MANIFEST, FORMAT)):
        if not (path / _MANIFEST).exists():
            manifest = {"kind": "udom benchmark", "format": FORMAT}
            folder.store(_MANIFEST, json.dumps(manifest).encode() + b"\n")
        (path / _JOBS).mkdir(exist_ok=True)
        yield folder
