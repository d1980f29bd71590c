"""A run's folder: what it holds, and who may write to it. Nothing here imports torch."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from udom_agents.training.checkpoints import Header, read_checkpoint
from udom_agents.training.errors import RunError
from udom_agents.training.settings import Settings, stored_settings
from udom_agents.training.storage import read_json, write_yaml
from udom_env import RulesError, Ruleset, load_rules
from udom_env.files.writing import write_whole

FORMAT = 1

_LOCK = ".lock"
_LIBRARIES = "udom-env", "gymnasium", "numba", "numpy", "torch", "stable-baselines3", "sb3-contrib"


class Start(BaseModel):
    """One start or resumption."""

    at_step: int
    time: str
    device: str
    versions: dict[str, str]


class Manifest(BaseModel):
    format: int = FORMAT
    rules_name: str
    starts: list[Start]


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.best = folder / "best.safetensors"
        self.last = folder / "last.safetensors"
        self.sb3_model = folder / "model.zip"
        self.curves = folder / "tensorboard"
        self._manifest = folder / "run.json"
        self._rules = folder / "rules.yaml"
        self._settings = folder / "settings.yaml"

    def manifest(self) -> Manifest:
        if not self._manifest.is_file():
            raise RunError(f"{self.folder} is not a training run: it has no {self._manifest.name}")
        return read_json(Manifest, self._manifest.read_bytes(), self._manifest, FORMAT)

    def rules(self) -> Ruleset:
        name = self.manifest().rules_name
        return _named(load_rules(self._rules.absolute()), name)

    def settings(self) -> Settings:
        return stored_settings(self._settings)

    @contextmanager
    def claim(self, resume: bool) -> Iterator[None]:
        """Hold the folder against other processes. The system lets go if this one is killed."""
        check = self.manifest if resume else self.check_unused
        check()  # before the lock too, which would otherwise leave a file in someone's folder
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.folder / _LOCK).acquire(timeout=0)
        except Timeout:
            raise RunError(f"{self.folder} is in use by another udom train") from None
        with held:
            check()
            yield

    def record_start(self, rules: Ruleset, settings: Settings, step: int, device: str) -> None:
        if self._manifest.exists():
            manifest = self.manifest()
        else:
            manifest = Manifest(rules_name=rules.name, starts=[])
            write_yaml(self._rules, rules.to_dict())
        write_yaml(self._settings, settings.model_dump())
        versions = {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES}
        now = datetime.now(UTC).isoformat(timespec="seconds")
        manifest.starts.append(Start(at_step=step, time=now, device=device, versions=versions))
        write_whole(self._manifest, manifest.model_dump_json(indent=2).encode() + b"\n")

    def check_unused(self) -> None:
        if self._manifest.exists():
            raise RunError(
                f"{self.folder} already holds a run; go on with --resume, or choose another --out"
            )
        if self.folder.exists() and not self.folder.is_dir():
            raise RunError(f"{self.folder} is a file; --out takes a new or empty folder")
        if self.folder.exists() and any(entry.name != _LOCK for entry in self.folder.iterdir()):
            raise RunError(f"{self.folder} is not empty; --out takes a new or empty folder")


def checkpoint_of(path: Path) -> Path:
    """A run's best checkpoint, or the path itself if it names a file."""
    if not path.is_dir():
        return path
    run = Run(path)
    run.manifest()
    if not run.best.exists():
        raise RunError(f"{path} has no {run.best.name} yet; go on with udom train --resume")
    return run.best


def rules_of(path: str | os.PathLike[str]) -> Ruleset:
    """The rules that a run, or one checkpoint file, was trained on."""
    path = Path(path)
    if path.is_dir():
        return Run(path).rules()
    return rules_in(read_checkpoint(path).header, path)


def rules_in(header: Header, path: Path) -> Ruleset:
    try:
        return _named(load_rules(header.rules), header.rules_name)
    except RulesError as error:
        raise RunError(f"{path}: {error}") from None


def _named(rules: Ruleset, name: str) -> Ruleset:
    return Ruleset(rules.game, rules.spec, name)
