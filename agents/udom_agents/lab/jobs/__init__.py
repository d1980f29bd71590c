"""Running independent jobs in this process, on this machine's cores, or on a Ray cluster."""

from udom_agents.lab.jobs.failure import Failure
from udom_agents.lab.jobs.packing import PackedAgent, pack_agent
from udom_agents.lab.jobs.running import Crew, Workers, open_crew, run_jobs

__all__ = ["Crew", "Failure", "PackedAgent", "Workers", "open_crew", "pack_agent", "run_jobs"]
