"""Commands on two nodes, set against the same commands on this machine."""

import json
import shutil
import time
from pathlib import Path

import pytest

import udom_agents

AGENT = """
import os, time
from pathlib import Path
from neighbour import STYLE
from udom_agents.players import make_agent

class Odd:
    def __init__(self, rules, seed):
        print("chatter")
        self.morale, self.agent = rules.spec.party.morale, make_agent(STYLE, rules, seed)

    def act(self, view):
        if self.morale == 2:
            raise KeyError("lost")
        if Path("crash").exists():
            Path("crash").unlink()
            os._exit(3)
        Path("worked").touch()
        while Path("hold").exists():
            time.sleep(0.05)
        return self.agent.act(view)
"""
SWEEP = ["sweep", "one-fight", "--episodes", 50, "--vary"]
SUITE = {
    "environments": ["one-fight"],
    "agents": ["odd.py:Odd", {"agent": "maskable-ppo", "steps": 2048}],
    "seeds": 2,
    "episodes": 100,
}


def output_of(process):
    out, err = process.communicate(timeout=600)
    assert process.returncode == 0, err
    return out


def refusal_of(process):
    out, err = process.communicate(timeout=600)
    assert (process.returncode, out) == (2, ""), err
    return err.splitlines()[-1]


def here(cluster, *arguments):
    """The result on this machine. The nodes then have no need to compile."""
    result = json.loads(output_of(cluster.udom(*arguments, "--json", "--jobs", 1)))
    cluster.lend_compiled_code()
    return result


def on_ray(cluster, *arguments):
    return cluster.udom(*arguments, "--json", "--ray", cluster.address)


def on_ray_losing_a_node(cluster, *arguments):
    """The agent holds both nodes in the middle of a job, and then one is killed and replaced."""
    head, other = (cluster.root / name for name in cluster.nodes)
    for home in (head, other):
        (home / "worked").unlink(missing_ok=True)
        (home / "hold").touch()
    command = on_ray(cluster, *arguments)
    while not (other / "worked").exists():
        assert command.poll() is None, command.communicate()
        time.sleep(0.05)
    cluster.kill(other.name)
    (head / "hold").unlink()
    result = json.loads(output_of(command))
    cluster.start(f"{other.name}-again")
    return result


def without(keys, data):
    if isinstance(data, dict):
        return {key: without(keys, value) for key, value in data.items() if key not in keys}
    return [without(keys, item) for item in data] if isinstance(data, list) else data


@pytest.fixture(autouse=True)
def _agent_files(cluster):
    (cluster.desk / "odd.py").write_text(AGENT)
    (cluster.desk / "neighbour.py").write_text("STYLE = 'random'")


def test_a_sweep_outlives_a_worker_and_a_node_and_gives_the_local_result(cluster):
    arguments = [*SWEEP, "party.morale=2..7", "--agent", "odd.py:Odd"]
    near = here(cluster, *arguments, "--out", "near-sweep")["cells"]
    (crash := cluster.root / "head" / "crash").touch()
    far = on_ray_losing_a_node(cluster, *arguments, "--out", "far-sweep")["cells"]
    assert not crash.exists()
    assert [cell["status"] for cell in far] == ["failed"] + ["estimated"] * 5
    assert "KeyError: 'lost'" in far[0]["note"]
    assert str(cluster.desk) not in far[0]["note"]  # it ran from a copy
    assert far[1:] == near[1:]


def test_a_benchmark_outlives_a_node_and_gives_the_local_result(cluster):
    (cluster.desk / "suite.yaml").write_text(json.dumps(SUITE))
    near = here(cluster, "benchmark", "suite.yaml", "--out", "near")
    far = on_ray_losing_a_node(cluster, "benchmark", "suite.yaml", "--out", "far")
    assert without({"seconds"}, far) == without({"seconds"}, near)


def test_a_probe_of_a_trained_agent_gives_the_local_result(cluster):
    shutil.copytree(Path(__file__).parents[1] / "training" / "format-1", cluster.desk / "run")
    arguments = ["probe", "--agent", "run", "--episodes", 100, "--tries", 6]
    near = here(cluster, *arguments)
    assert near["agent"]["traits"]
    assert json.loads(output_of(on_ray(cluster, *arguments))) == near


def test_a_port_that_is_not_the_head_is_refused(cluster):
    listen = "import socket, time; s = socket.create_server(('127.0.0.1', 7000)); print(flush=True)"
    with cluster.spawn("python", "-c", f"{listen}; time.sleep(600)") as server:
        server.stdout.readline()
        try:
            error = refusal_of(cluster.udom(*SWEEP, "party.morale=5", "--ray", "127.0.0.1:7000"))
        finally:
            server.kill()
    assert error.startswith("error: cannot join a Ray cluster at 127.0.0.1:7000")


def test_a_node_with_other_code_or_none_is_named(cluster):
    code = cluster.root / "code"
    ours = Path(udom_agents.__path__[0])
    other = shutil.copytree(ours, code / "udom_agents")
    cluster.start("odd-one", PYTHONPATH=str(code))
    errors = []
    for text in ("# another commit", "import no_such_package"):
        (other / "__init__.py").write_text(text)
        errors.append(refusal_of(cluster.udom(*SWEEP, "party.morale=5", "--ray", cluster.address)))
    cluster.kill("odd-one")
    assert all("on the node odd-one" in error for error in errors)
    assert "missing or broken" not in errors[0]
    assert "No module named 'no_such_package'" in errors[1]


def test_ray_listens_on_loopback_alone_and_tries_to_reach_nothing_else(cluster):
    output_of(cluster.udom(*SWEEP, "party.morale=5", "--ray", cluster.address))
    listening = output_of(cluster.spawn("ss", "--listening", "--tcp", "--udp", "-nH")).splitlines()
    hosts = {line.split()[4].rpartition(":")[0] for line in listening}
    assert hosts
    assert hosts <= {"127.0.0.1", "[::ffff:127.0.0.1]", "[::1]"}
    # The kernel counts each try at an address that the namespace has no route to.
    names, counts = output_of(cluster.spawn("cat", "/proc/net/snmp")).splitlines()[:2]
    counted = dict(zip(names.split(), counts.split(), strict=True))
    assert counted["OutNoRoutes"] == "0"
