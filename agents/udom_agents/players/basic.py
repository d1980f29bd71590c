"""What every agent does, and the two ends of every scale: random play and best play."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from udom_agents.errors import AgentError
from udom_env import Ruleset, View
from udom_env.compile.records import Array
from udom_env.solver import Solution


class Agent(Protocol):
    """Built as `MyAgent(rules, seed)`, then asked about many games at once."""

    def act(self, view: View) -> ArrayLike:
        """One action number for each row of the view."""


def has_memory(agent: Agent) -> bool:
    """Whether it says that it goes by more than the state, which rules out an exact value."""
    return bool(getattr(agent, "has_memory", False))


class RandomAgent:
    """Takes each legal action with the same chance."""

    def __init__(self, rules: Ruleset, seed: int) -> None:
        self._generator = np.random.default_rng(seed)

    def act(self, view: View) -> Array:
        return pick_evenly(view.masks, self._generator)

    def probabilities(self, view: View) -> Array:
        """The same policy in the form that `policy_value` needs."""
        chances: Array = view.masks / view.masks.sum(axis=1, keepdims=True)
        return chances


def pick_evenly(masks: Array, generator: np.random.Generator) -> Array:
    """One marked column from each row."""
    marked_so_far = masks.cumsum(axis=1)
    picks = generator.integers(marked_so_far[:, -1])
    actions: Array = (marked_so_far > picks[:, None]).argmax(axis=1)
    return actions


class OptimalAgent:
    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        if self._solution.loop is not None:
            raise AgentError(f"{solution.rules.name} has no best play: a loop in it pays for ever")

    def act(self, view: View) -> Array:
        actions: Array = self._solution.best_action(view)
        return actions
