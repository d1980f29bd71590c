"""What is refused before Ray is started. The tests of a real cluster are in tests/cluster."""

import socket
import sys

import pytest

from udom_agents.lab.jobs import Workers, run_jobs
from udom_env import UdomError


def run_at(address):
    return list(run_jobs(abs, [1], Workers(ray=address)))


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(UdomError, match=r'pip install "\.\[ray\]"'):
        run_at("")


@pytest.mark.parametrize("address", ["", "auto", "6379", "127.0.0.1:", "127.0.0.1:65536"])
def test_an_address_needs_a_host_and_a_port(address):
    with pytest.raises(UdomError, match="HOST:PORT"):
        run_at(address)


def test_an_address_that_does_not_answer_is_named():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(UdomError, match=f"no Ray cluster answers at {address}"):
            run_at(address)
