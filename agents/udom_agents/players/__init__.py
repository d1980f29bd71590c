"""Who plays."""

from udom_agents.errors import AgentError
from udom_agents.players.basic import Agent
from udom_agents.players.language import Prompt, language_model
from udom_agents.players.loading import make_agent, register_agent

__all__ = ["Agent", "AgentError", "Prompt", "language_model", "make_agent", "register_agent"]
