"""What must hold in a new process."""

import tomllib

from tests.support.play import ENV_IDS
from tests.support.processes import ROOT, run_python


def test_importing_registers_the_ids_and_playing_needs_no_torch():
    script = """
import sys, gymnasium as gym, udom_env
ids = sorted(name for name in gym.registry if name.startswith("udom/"))
print(ids, "numba" in sys.modules)
env = gym.make("udom/Delve-v0"); env.reset(seed=0); env.step(0)
print([name for name in ("torch", "stable_baselines3", "udom_agents") if name in sys.modules])
"""
    assert run_python("-c", script).splitlines() == [f"{ENV_IDS} False", "[]"]
    assert {"udom/Delve-v0", "udom/DelveSmall-v0", "udom/Fight-v0"} <= set(ENV_IDS)


def test_the_oldest_gymnasium_that_is_declared_is_the_one_that_make_tests():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    (declared,) = (line for line in project["dependencies"] if line.startswith("gymnasium"))
    oldest = declared.removeprefix("gymnasium>=").split(",")[0]
    assert f"gymnasium=={oldest}" in (ROOT / "Makefile").read_text()
