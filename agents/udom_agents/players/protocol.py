"""The one thing that every agent does."""

from typing import Protocol

from numpy.typing import ArrayLike

from udom_env import UdomError, View


class AgentError(UdomError):
    """An agent cannot be loaded, or does not fit the rules."""


class Agent(Protocol):
    """Built as `MyAgent(rules, seed)`, then asked about many games at once."""

    def act(self, view: View) -> ArrayLike:
        """One action number for each row of the view."""


def has_memory(agent: Agent) -> bool:
    """Whether it says that it goes by more than the state, which rules out an exact value."""
    return bool(getattr(agent, "has_memory", False))
