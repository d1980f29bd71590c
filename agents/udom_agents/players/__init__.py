"""Who plays."""

from udom_agents.errors import AgentError
from udom_agents.players.basic import Agent
from udom_agents.players.loading import make_agent, register_agent

__all__ = ["Agent", "AgentError", "make_agent", "register_agent"]
