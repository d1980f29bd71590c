"""RLlib itself, from `make test-rllib`."""

import importlib.util
import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "rllib_ppo.py"
OFFLINE = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$0" "$@"']

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or importlib.util.find_spec("tree") is None,
    reason="needs Linux and the rllib extra; see `make test-rllib`",
)


def test_ppo_learns_and_takes_no_illegal_action(tmp_path):
    command = [*OFFLINE, sys.executable, EXAMPLE, "--iterations", "16"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert ran.returncode == 0, ran.stderr
    figures = {name: float(it) for name, it in re.findall(r"^(.+): (\S+)$", ran.stdout, re.M)}
    assert figures["illegal actions in training"] == 0
    assert figures["iteration 16"] > figures["iteration 1"] + 2
    assert figures["random"] + 3 < figures["trained"] < figures["optimum"]
