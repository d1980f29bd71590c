"""Telling whether two machines, or two runs, have the same udom-env."""

import functools
import hashlib
import sys
from importlib.metadata import version
from pathlib import Path

import udom_agents
import udom_env
from udom_env.core.ruleset import Ruleset

_DECIDES_RESULTS = (".py", ".yaml", ".safetensors")  # code, presets and settings, and baselines


@functools.cache
def this_release() -> str:
    """Two clones at different commits have the same version, so the files are compared."""
    digest = hashlib.sha256()
    for package in (udom_env, udom_agents):
        for path in sorted(Path(package.__path__[0]).rglob("*")):
            if path.suffix in _DECIDES_RESULTS:
                digest.update(path.read_bytes())
    return f"{version('udom-env')}+{digest.hexdigest()[:8]}"


def code_of(rules: Ruleset) -> str:
    """The release, and for another package's game its source and all that its rules reach."""
    if rules.entry.module.startswith(f"{udom_env.__name__}."):
        return this_release()
    file = getattr(sys.modules.get(rules.entry.module), "__file__", None)
    paths = sorted(rules.entry.folder.rglob("*.py")) if rules.entry.folder else [Path(file or "")]
    source = b"".join(path.read_bytes() for path in paths if path.is_file())
    return f"{this_release()}+{hashlib.sha256(source + rules.fingerprint.encode()).hexdigest()[:8]}"


@functools.cache
def learning_code() -> str:
    """It changes with the code that trains and plays a network."""
    root = Path(udom_agents.__path__[0])
    paths = sorted(it for part in ("training", "players") for it in (root / part).glob("*.*"))
    source = b"".join(path.read_bytes() for path in paths if path.is_file())
    return f"{version('torch')}+{hashlib.sha256(source).hexdigest()[:8]}"
