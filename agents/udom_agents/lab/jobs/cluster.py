"""Running jobs on the Ray cluster that this process has joined."""

import logging
from collections import deque
from collections.abc import Callable, Generator, Sequence
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from udom_agents.lab.jobs.connection import ClusterError
from udom_agents.lab.jobs.failure import DIED, Failure, R, T, attempt
from udom_agents.lab.jobs.release import this_release

_RETRIES = 3  # after a worker or its node dies; a job that raises is not tried again
_SPARE_JOBS = 16  # queued beyond the CPUs: none goes idle, and an autoscaler sees the demand
_SECONDS_BETWEEN_LOOKS = 5  # at the cluster's size

_log = logging.getLogger(__name__)


class ClusterPool:
    """Building this checks that every node that can take a job has the same udom-env."""

    def __init__(self) -> None:
        known = ray.nodes()  # type: ignore[no-untyped-call]
        nodes = [node for node in known if node["Alive"] and node["Resources"].get("CPU")]
        _check_releases(nodes)
        # A job that asked for more than any node has would wait for ever.
        self._most_bytes = min((node["Resources"].get("memory", 0) for node in nodes), default=0)

    def run(
        self, work: Callable[[T], R], tasks: Sequence[T], bytes_for: Callable[[T], float]
    ) -> Generator[tuple[int, R | Failure], None, None]:
        remote: Any = ray.remote(num_cpus=1, max_retries=_RETRIES)(_attempt_if_alike)
        waiting, cpus = deque(enumerate(tasks)), None
        running: dict[Any, int] = {}
        try:
            while waiting or running:
                resources = ray.cluster_resources()
                cpus, before = resources.get("CPU", 0), cpus
                if cpus == 0 and before != 0:
                    _log.warning("The cluster has no CPUs. Waiting for a node to join it.")
                while waiting and len(running) < cpus + _SPARE_JOBS:
                    index, task = waiting.popleft()
                    memory = int(min(bytes_for(task), self._most_bytes))
                    gpus = gpus_for(task, has_gpus=resources.get("GPU", 0) > 0)
                    job = remote.options(memory=memory, num_gpus=gpus)
                    running[job.remote(this_release(), work, task)] = index
                for done in ray.wait(list(running), timeout=_SECONDS_BETWEEN_LOOKS)[0]:
                    yield running.pop(done), _result_of(done)
        finally:
            for unfinished in running:
                ray.cancel(unfinished, force=True)


def gpus_for(task: object, has_gpus: bool) -> int:
    """Ray sets a GPU aside only for a job that asks for one."""
    device = getattr(task, "device", "cpu")
    if device.startswith("cuda") and not has_gpus:
        raise ClusterError(f"--device {device} needs a GPU, and no node of the cluster has one")
    return int(has_gpus and device.startswith(("cuda", "auto")))


def _attempt_if_alike(release: str, work: Callable[[T], R], task: T) -> R | Failure:
    """A node may have joined since the first check."""
    if this_release() != release:
        return Failure(f"its node has udom-env {this_release()}, and this machine {release}")
    return attempt(work, task)


def _result_of(job: Any) -> Any:
    try:
        return ray.get(job)
    except RayTaskError as error:
        return Failure(f"its node could not run it: {_last_line(error)}")
    except RayError:
        return DIED


def _check_releases(nodes: Sequence[dict[str, Any]]) -> None:
    ask = ray.remote(num_cpus=0)(_tell_release)
    places = (NodeAffinitySchedulingStrategy(node["NodeID"], soft=False) for node in nodes)
    answers = [ask.options(scheduling_strategy=place).remote() for place in places]
    for node, answer in zip(nodes, answers, strict=True):
        try:
            release = ray.get(answer)
        except RayTaskError as error:
            release = f"missing or broken ({_last_line(error)})"
        except RayError:
            continue  # it has just died, and will get no job
        if release != this_release():
            raise ClusterError(
                f"udom-env is {this_release()} here, but on the node {node['NodeName']} it is "
                f"{release}; install the same one on every node"
            )


def _tell_release() -> str:
    return this_release()


def _last_line(error: RayTaskError) -> str:
    return str(error).strip().splitlines()[-1]
