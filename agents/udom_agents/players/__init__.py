"""Who plays."""

from udom_agents.players.loading import make_agent
from udom_agents.players.protocol import Agent, AgentError

__all__ = ["Agent", "AgentError", "make_agent"]
