import gc
import os
import signal
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

# Compiled code is kept from run to run, but apart from the user's own cache.
os.environ.setdefault("UDOM_CACHE_DIR", str(Path(tempfile.gettempdir(), "udom-env-tests")))

os.environ.setdefault("OMP_NUM_THREADS", "1")  # each core has a worker of its own

# Compiling is most of a first run, and makes many objects that the collector would walk often.
gc.set_threshold(100_000)

# A shell's background job ignores Ctrl-C, and so would each command that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def udom(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    from udom_agents.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Ran(ending.value.code, *capsys.readouterr())

    return run


# A process that has compiled a game's rules for one kernel has less to do for the next.
SAME_GAMES = {
    "campaigns": ("caves", "crossing", "duel", "engine", "envs", "frontier", "play", "text"),
    "dungeons": ("delve", "evaluate", "exchange", "files", "fog", "house", "mutants", "solver"),
}
GROUP_OF = {folder: group for group, folders in SAME_GAMES.items() for folder in folders}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A group of tests goes to one worker, so that two do not compile the same game at once."""
    for item in items:
        folder = item.path.parent.name
        item.add_marker(pytest.mark.xdist_group(GROUP_OF.get(folder, folder)))


def pytest_addoption(parser):
    parser.addoption("--slow-docs", action="store_true", help="run the docs' slow commands too")


@pytest.fixture
def own_registries(monkeypatch):
    """What a test registers is gone after it."""
    import gymnasium as gym

    from udom_agents.plugins import plugins
    from udom_env.core.registry import GAMES

    kept = [(it, dict(it)) for it in (GAMES, gym.registry)]
    yield
    for registry, entries in kept:
        registry.clear()
        registry.update(entries)
    plugins.cache_clear()
