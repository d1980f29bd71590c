"""Real worker processes, and real kills."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from udom_agents.lab.jobs import pack_agent
from udom_agents.lab.play import Effort
from udom_agents.lab.sweep.cells import Job, measure
from udom_env import load_rules

pytestmark = pytest.mark.usefixtures("no_plots")

AGENT = """
import os, time
from pathlib import Path
from udom_agents.players import make_agent

class Odd:
    def __init__(self, rules, seed):
        print("chatter")
        self.morale, self.random = rules.spec.party.morale, make_agent("random", rules, seed)

    def act(self, view):
        if self.morale == 1:
            os._exit(3)
        if self.morale == 2:
            raise KeyError("lost")
        if self.morale == 7 and Path("hold").exists():
            Path("held").touch()
            time.sleep(600)
        return self.random.act(view)
"""
SWEEP = ["sweep", "one-fight", "--agent", "odd.py:Odd", "--episodes", "50", "--json", "--vary"]


@pytest.fixture(autouse=True)
def _agent_file(tmp_path):
    (tmp_path / "odd.py").write_text(AGENT)


@pytest.mark.slow
def test_a_death_or_an_exception_costs_one_cell_and_workers_change_no_result(udom):
    result = json.loads(udom(*SWEEP, "party.morale=1..5", "--jobs", 2).out)
    died, raised, *others = result["cells"]
    assert (died["status"], raised["status"]) == ("failed", "failed")
    assert "worker process died" in died["note"]
    assert "KeyError: 'lost'" in raised["note"]
    assert len(others) == 3
    for cell in others:
        rules = load_rules("one-fight", cell["settings"])
        alone = measure(Job(0, rules, pack_agent("odd.py:Odd"), Effort(episodes=50)))
        assert cell["status"] == "estimated"
        assert {key: cell["figures"][key]["value"] for key in alone.figures} == {
            key: figure.value for key, figure in alone.figures.items()
        }


@pytest.mark.parametrize("stop", ["kill", "ctrl-c"])
@pytest.mark.slow
def test_a_stopped_sweep_leaves_no_workers_and_resumes(udom, measured, stop):
    arguments = [*SWEEP, "party.morale=5..8", "--jobs", "1", "--out", "out"]
    Path("hold").touch()
    command = [sys.executable, "-c", "from udom_agents.cli import main; main()", *arguments]
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as process:
        while not Path("held").exists():
            assert process.poll() is None
            time.sleep(0.02)
        children = psutil.Process(process.pid).children(recursive=True)
        if stop == "kill":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    assert process.returncode == (-signal.SIGKILL if stop == "kill" else 130)
    assert children
    assert all(map(_ends, children))
    Path("hold").unlink()
    result = json.loads(udom(*arguments).out)
    assert measured == [2, 3]
    assert [cell["status"] for cell in result["cells"]] == ["estimated"] * 4


def _ends(process):
    for _ in range(3000):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    process.kill()
    return False
