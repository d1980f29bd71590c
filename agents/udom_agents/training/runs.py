"""A run's folder: what it holds, and who may write to it. Nothing here imports torch."""

import io
import json
import os
import platform
import reprlib
from collections.abc import Mapping
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from udom_agents.errors import RunError
from udom_agents.players.checkpoints import (
    BEST,
    MANIFEST,
    Header,
    Manifest,
    Start,
    read_checkpoint,
    read_manifest,
)
from udom_agents.result_folder import ResultFolder
from udom_agents.training.settings import Settings, SettingsSource, load_settings, stored_settings
from udom_env import RulesError, Ruleset, load_rules

_LIBRARIES = "udom-env", "gymnasium", "numba", "numpy", "torch", "stable-baselines3", "sb3-contrib"


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder, self._files = folder, ResultFolder(folder, "train", RunError)
        self.best = folder / BEST
        self.last = folder / "last.safetensors"
        self.sb3_model = folder / "model.zip"
        self.checkpoints = folder / "checkpoints"
        self.curves = folder / "tensorboard"
        self._manifest = folder / MANIFEST
        self._rules = folder / "rules.yaml"
        self._settings = folder / "settings.yaml"

    def manifest(self) -> Manifest:
        return read_manifest(self.folder)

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


def to_yaml(data: dict[str, Any]) -> bytes:
    YAML().dump(data, content := io.BytesIO())
    return content.getvalue()


def check_same_rules(run: Run, kept: Ruleset, asked: Ruleset) -> None:
    if asked != kept:
        raise _conflict(run, "rules", _difference(kept.to_dict(), asked.to_dict(), ()))


def resumed_settings(run: Run, config: SettingsSource, options: Mapping[str, Any]) -> Settings:
    """The run's own settings. Only `steps` may differ, and only upwards.

    A user's network must be named again, as a run's folder is never trusted to name code.
    """
    kept = run.settings()
    asked = load_settings(config, options, kept.algorithm)
    given = asked.given()
    if kept.has_custom_network:
        if not asked.has_custom_network:
            raise RunError(
                f"{run.folder} trains a network of your own, {kept.network}. Resuming runs its "
                "code, so name it again, with --network or in --config"
            )
        kept = kept.model_copy(update={"network": asked.network})  # its file may have moved
    steps = given.pop("steps", kept.steps)
    if steps < kept.steps:
        raise RunError(
            f"{run.folder} is set to {kept.steps:,} steps; resuming can raise that, "
            f"but not lower it to {steps:,}"
        )
    if (wanted := kept.model_dump() | given) != kept.model_dump():
        raise _conflict(run, "settings", _difference(kept.model_dump(), wanted, ()))
    return kept.model_copy(update={"steps": steps})


def _conflict(run: Run, what: str, difference: str) -> RunError:
    return RunError(
        f"{run.folder} was trained with other {what}: {difference}. "
        "To resume, give only --out; for a new run, choose another --out"
    )


def _difference(kept: Any, asked: Any, path: tuple[str, ...]) -> str:
    """Words for the first place where two unequal pieces of plain data differ."""
    where = ".".join(path)
    if not (isinstance(kept, Mapping) and isinstance(asked, Mapping)):
        return f"{where} is {reprlib.repr(kept)}, not {reprlib.repr(asked)}"
    for key in {**kept, **asked}:
        if key not in kept or key not in asked:
            return f"its {where} {'have' if key in kept else 'lack'} {key!r}"
        if json.dumps(kept[key]) != json.dumps(asked[key]):
            return _difference(kept[key], asked[key], (*path, key))
    return f"its {where} are in another order"
