"""Joining a Ray cluster, and saying quickly why that cannot be done."""

import importlib.util
import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

import psutil

from udom_env import UdomError

_SECONDS_TO_ANSWER = 5

# Ray reads these as it is imported. The user's own settings win.
_RAY_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Whatever its name says, this holds on Linux too. Without it, Ray swaps 127.0.0.1 for the
    # address of the route to a public DNS server. We get our address from the node that we join.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Or else Ray goes on for many minutes trying to greet a server that is not its own.
    "RAY_NUM_REDIS_GET_RETRIES": "1",
    "RAY_py_gcs_connect_timeout_s": str(_SECONDS_TO_ANSWER),
}


class ClusterError(UdomError):
    """A Ray cluster cannot be used; the message says why."""


@contextmanager
def connected(address: str) -> Iterator[None]:
    """A program that has called `ray.init` itself keeps that connection."""
    if importlib.util.find_spec("ray") is None:
        raise ClusterError('--ray needs Ray; in a clone of udom-env, run pip install ".[ray]"')
    _check_answers(address)
    for name, value in _RAY_SETTINGS.items():
        os.environ.setdefault(name, value)
    import ray

    if ray.is_initialized():
        yield
        return
    _check_is_on_a_node(address)
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except ConnectionError as error:
        cause = " ".join(str(error.__cause__ or error).split())
        raise ClusterError(f"cannot join a Ray cluster at {address}: {cause}") from None
    with redirect_stdout(sys.stderr):  # or Ray's news of dead nodes would be among the results
        try:
            yield
        finally:
            ray.shutdown()


def _check_answers(address: str) -> None:
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not (port.isascii() and port.isdigit() and int(port) < 2**16):
        raise ClusterError(
            f"--ray takes the head node's HOST:PORT, as in 127.0.0.1:6379, not {address!r}"
        )
    try:
        socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_ANSWER).close()
    except (OSError, UnicodeError) as error:
        raise ClusterError(f"no Ray cluster answers at {address}: {error}") from None


def _check_is_on_a_node(address: str) -> None:
    """Ray itself would wait a minute for one to start."""
    names = (process.info["name"] or "" for process in psutil.process_iter(["name"]))
    if not any(name.startswith("raylet") for name in names):
        raise ClusterError(
            "this machine is not a node of a Ray cluster; run the command on one, or first join "
            f"with ray start --address {address} --num-cpus 0"
        )
