"""Running independent jobs in this process, on this machine's cores, or on a Ray cluster."""

from udom_agents.lab.jobs.failure import Failure
from udom_agents.lab.jobs.packing import PackedAgent, pack_agent
from udom_agents.lab.jobs.running import WorkerPool, Workers, open_pool, run_jobs

__all__ = ["Failure", "PackedAgent", "WorkerPool", "Workers", "open_pool", "pack_agent", "run_jobs"]
