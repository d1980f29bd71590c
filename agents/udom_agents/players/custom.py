"""An agent from the user's own code."""

import inspect

from udom_agents.players.protocol import Agent, AgentError
from udom_agents.user_code import CodeNotFoundError, load_reference
from udom_env import Ruleset


def load_custom_agent(reference: str, rules: Ruleset, seed: int) -> Agent:
    try:
        agent_class = load_reference(reference)
    except CodeNotFoundError as error:
        raise AgentError(str(error)) from None
    name = reference.rpartition(":")[2]
    if not (isinstance(agent_class, type) and hasattr(agent_class, "act")):
        raise AgentError(f"{name} must be a class with an act(view) method")
    try:
        inspect.signature(agent_class).bind(rules, seed)
    except TypeError:
        raise AgentError(f"{name} must be built as {name}(rules, seed)") from None
    agent: Agent = agent_class(rules, seed)
    return agent
