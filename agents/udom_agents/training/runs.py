"""A run's folder: what it holds, and who may write to it. Nothing here imports torch."""

import os
import platform
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel
from ruamel.yaml import YAML

from udom_agents.result_folder import ResultFolder
from udom_agents.training.checkpoints import Header, read_checkpoint
from udom_agents.training.errors import RunError
from udom_agents.training.settings import Settings, stored_settings
from udom_agents.training.storage import read_json, to_yaml
from udom_env import RulesError, Ruleset, load_rules

FORMAT = 1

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
        self.folder, self._files = folder, ResultFolder(folder, "train", RunError)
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

    def claim(self, resume: bool) -> AbstractContextManager[None]:
        return self._files.claim(self.manifest if resume else self.check_unused)

    def create(self, rules: Ruleset, settings: Settings, device: str) -> None:
        """The manifest goes last: a folder without one is not a run."""
        manifest = Manifest(rules_name=rules.name, starts=[_start(0, device)])
        self._files.discard(self._manifest.name)
        self._files.write(self._rules.name, to_yaml(rules.to_dict()))
        self._files.write(self._settings.name, to_yaml(settings.model_dump()))
        self._files.write(self._manifest.name, _to_json(manifest))

    def record_resumption(self, settings: Settings, step: int, device: str) -> None:
        if settings.steps != self.settings().steps:
            longer = YAML().load(self._settings)  # keeps any comments that the user has added
            longer["steps"] = settings.steps
            self._files.store(self._settings.name, to_yaml(longer))
        manifest = self.manifest()
        manifest.starts.append(_start(step, device))
        self._files.store(self._manifest.name, _to_json(manifest))

    def check_unused(self) -> None:
        """A start that failed before its first checkpoint has nothing to lose."""
        started = self._rules, self._settings, self._manifest, self.curves
        if self._files.is_unused([it.name for it in started]):
            return
        if self._manifest.exists():
            raise RunError(
                f"{self.folder} already holds a run; go on with --resume, or choose another --out"
            )
        raise RunError(f"{self.folder} is not empty; --out takes a new or empty folder")


def _start(step: int, device: str) -> Start:
    versions = {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES}
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Start(at_step=step, time=now, device=device, versions=versions)


def _to_json(manifest: Manifest) -> bytes:
    return manifest.model_dump_json(indent=2).encode() + b"\n"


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
