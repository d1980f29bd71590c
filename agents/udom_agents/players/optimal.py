"""Best play."""

from udom_agents.players.protocol import AgentError
from udom_env import View
from udom_env.compile.records import Array
from udom_env.solver import Solution


class OptimalAgent:
    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        if self._solution.loop is not None:
            raise AgentError(f"{solution.rules.name} has no best play: a loop in it pays for ever")

    def act(self, view: View) -> Array:
        actions: Array = self._solution.best_action(view)
        return actions
