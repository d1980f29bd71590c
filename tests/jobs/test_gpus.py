from types import SimpleNamespace

import pytest

from udom_agents.lab.jobs.cluster import gpus_for
from udom_agents.lab.jobs.connection import ClusterError


@pytest.mark.parametrize(
    ("device", "has_gpus", "asked"),
    [
        ("cpu", True, 0),
        ("cuda", True, 1),
        ("cuda:0", True, 1),
        ("auto", True, 1),
        ("auto", False, 0),
    ],
)
def test_a_job_asks_for_a_gpu_only_if_it_will_use_one(device, has_gpus, asked):
    assert gpus_for(SimpleNamespace(device=device), has_gpus) == asked


def test_a_job_that_needs_a_gpu_does_not_wait_for_ever_on_a_cluster_with_none():
    with pytest.raises(ClusterError, match="no node of the cluster has one"):
        gpus_for(SimpleNamespace(device="cuda"), has_gpus=False)
