"""A real Ray cluster of two nodes, in a network namespace that has nothing but loopback.

Each node has its own working folder and cache, and an empty disk is mounted over the folder
in which commands run.
"""

import contextlib
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

ADDRESS = "127.0.0.1:6379"
QUIET = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_REPORT_URL": "none"}
HEAD = [sys.executable, "-m", "ray.scripts.scripts", "start", "--head", "--block", "--port=6379"]
HEAD += ["--node-ip-address=127.0.0.1", "--include-dashboard=false", "--disable-usage-stats"]
HEAD += ["--num-cpus=1", "--object-store-memory=100000000"]
JOIN = [sys.executable, Path(__file__).with_name("join.py"), ADDRESS]
HIDING = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"']
# A dead node is noticed in seconds, not in half a minute.
WATCHFUL = {"RAY_health_check_period_ms": "500", "RAY_health_check_failure_threshold": "3"}


class Cluster:
    address = ADDRESS

    def __init__(self, root, namespace):
        self.root, self.desk, self.nodes = root, root / "desk", {}
        self.desk.mkdir()
        self._env = os.environ | {"RAY_AUTH_TOKEN": secrets.token_hex(32)}
        self._inside = ["nsenter", f"--target={namespace}", "-U", "-n", "--preserve-credentials"]

    def start(self, name, **variables):
        home = self.root / name
        home.mkdir()
        # Without this file the head asks the clouds' metadata servers where it is running.
        (home / "ray_bootstrap_config.yaml").write_text("{}")
        command = [*JOIN, name] if self.nodes else [*HEAD, f"--temp-dir={self.root}/ray"]
        own = {"HOME": str(home), "UDOM_CACHE_DIR": str(home / "cache"), "PYTHONUNBUFFERED": "1"}
        log = home / "log"
        with log.open("w") as output:
            node = self.nodes[name] = subprocess.Popen(
                [*self._inside, *HIDING, self.desk, *command],
                cwd=home,
                env=self._env | QUIET | WATCHFUL | own | variables,
                stdout=output,
                stderr=output,
            )
        while "Ray runtime started" not in log.read_text():
            assert node.poll() is None, log.read_text()
            time.sleep(0.05)

    def lend_compiled_code(self):
        """Each node gets its own copy of what has been compiled here, which saves minutes."""
        compiled = Path(os.environ["UDOM_CACHE_DIR"], "compiled")
        for name in self.nodes:
            own = self.root / name / "cache" / "compiled"
            shutil.copytree(compiled, own, copy_function=_link, dirs_exist_ok=True)

    def kill(self, name):
        """Every process of the node at once, as when its machine loses power."""
        node = self.nodes.pop(name)
        children = psutil.Process(node.pid).children(recursive=True) if node.poll() is None else []
        for process in [*children, node]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        node.wait()

    def spawn(self, *command):
        options = {
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "text": True,
            "env": self._env,
        }
        return subprocess.Popen([*self._inside, *map(str, command)], cwd=self.desk, **options)

    def udom(self, *arguments):
        main = "from udom_agents.cli import main; main()"
        return self.spawn(sys.executable, "-c", main, *arguments)


def _link(source, target):
    with contextlib.suppress(FileExistsError, FileNotFoundError):
        os.link(source, target)


@pytest.fixture(scope="session")
def cluster():
    if sys.platform != "linux":
        pytest.skip("network namespaces are Linux's")
    hold = ["unshare", "--map-root-user", "--net", "sh", "-c", "ip link set lo up && echo && cat"]
    with (
        tempfile.TemporaryDirectory() as root,  # pytest's are too long for Ray's sockets
        subprocess.Popen(hold, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder,
    ):
        assert holder.stdout.readline(), "these tests need `ip`, and leave to make a namespace"
        cluster = Cluster(Path(root), holder.pid)
        try:
            cluster.start("head")
            cluster.start("second")
            yield cluster
        finally:
            for name in reversed(list(cluster.nodes)):
                cluster.kill(name)
