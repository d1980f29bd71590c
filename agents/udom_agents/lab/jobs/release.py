"""Telling whether two machines, or two runs, have the same udom-env."""

import functools
import hashlib
from importlib.metadata import version
from pathlib import Path

import udom_agents
import udom_env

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
