"""The cache of compiled code, tried in new processes."""

import shutil

import pytest

from tests.support.processes import ROOT, run_python

KERNEL = """
from udom_env.compile.jit import kernel
from udom_env.middle import middle

@kernel
def answer():
    return middle()
"""
MIDDLE = """
from udom_env.callee import callee
from udom_env.compile.jit import rule

@rule
def middle():
    return callee()
"""
CALLEE = """
from udom_env.compile.jit import rule

@rule
def callee():
    return {}
"""
SCRIPT = (
    "from udom_env.caller import answer; print(answer(), len(answer.compiled.stats.cache_hits))"
)


def test_the_cache_is_used_until_a_callee_in_another_file_is_edited(tmp_path):
    package = shutil.copytree(ROOT / "udom_env", tmp_path / "udom_env")
    (package / "caller.py").write_text(KERNEL)
    (package / "middle.py").write_text(MIDDLE)

    def answer_and_cache_hits():
        return run_python("-c", SCRIPT, cwd=tmp_path, UDOM_CACHE_DIR=str(tmp_path / "cache"))

    (package / "callee.py").write_text(CALLEE.format(1))
    assert answer_and_cache_hits() == "1 0"
    assert answer_and_cache_hits() == "1 1"
    (package / "callee.py").write_text(CALLEE.format(22))
    assert answer_and_cache_hits() == "22 0"


@pytest.mark.slow
def test_a_damaged_cache_heals_and_a_full_disk_stops_nothing(tmp_path):
    (tmp_path / "own.py").write_text(
        "from udom_env.compile.jit import kernel\n@kernel\ndef twice(x): return 2 * x"
    )
    calls = (
        "from own import twice; print(twice(1), twice(0.5), len(twice.compiled.stats.cache_hits))"
    )

    def run(script=calls):
        return run_python("-c", script, cwd=tmp_path, UDOM_CACHE_DIR=str(tmp_path / "cache"))

    def damage(pattern, change):
        paths = sorted((tmp_path / "cache").rglob(pattern))
        assert paths
        for path, content in zip(paths, change([it.read_bytes() for it in paths]), strict=True):
            path.write_bytes(content)

    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"
    assert run(f"import sys; sys.dont_write_bytecode = True; {full}; {calls}") == "2 1.0 0"
    assert run() == "2 1.0 0"
    for pattern, change in [
        ("*twice*.nbi", lambda files: [b""]),
        ("*twice*.nbc", lambda files: [it[:1024] + bytes(512) + it[1536:] for it in files]),
        ("*twice*.nbc", reversed),  # each is whole, and holds the other's code
    ]:
        damage(pattern, change)
        assert run() == "2 1.0 0"
    assert run() == "2 1.0 2"


@pytest.mark.slow
def test_a_game_plays_where_no_cache_can_be_written(tmp_path):
    package = shutil.copytree(
        ROOT / "udom_env", tmp_path / "udom_env", ignore=shutil.ignore_patterns("__pycache__")
    )
    # A file in a folder's place stops root too, which permissions would not.
    for folder in [package, *(path for path in package.rglob("*") if path.is_dir())]:
        (folder / "__pycache__").touch()
    blocked = str(package / "__pycache__" / "cache")
    script = """
import gymnasium as gym, udom_env
env = gym.make("udom/Fight-v0"); env.reset(seed=0)
print(udom_env.__path__[0], env.step(1)[2])
"""
    output = run_python("-c", script, cwd=tmp_path, UDOM_CACHE_DIR=blocked, XDG_CACHE_HOME=blocked)
    assert output == f"{package} True"


@pytest.mark.slow
def test_bounds_checks_reach_the_compiled_code():
    """`make test-bounds` would check nothing if the cache gave back code compiled without."""
    script = """
import numpy as np, udom_env
from udom_env.core.ruleset import _read_turns
rules = udom_env.load_rules("icehouse")
states, turns = np.zeros(2, rules.mechanics.State), np.zeros(2, np.int8)[:1]
try:
    rules.compiled(_read_turns)(rules.tables.rules, states, turns)
except IndexError:
    print("caught")
"""
    assert run_python("-c", script) == ""
    assert run_python("-c", script, NUMBA_BOUNDSCHECK="1") == "caught"
