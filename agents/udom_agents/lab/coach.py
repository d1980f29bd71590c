"""What each move is worth to a person at play, and which of their moves cost most."""

import logging
from typing import NamedTuple

from udom_agents.lab.play import why_unsolved
from udom_agents.players.planner import Planner
from udom_env import Ruleset, TooLargeError, View
from udom_env.compile.records import Array
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.replay import Replay
from udom_env.runtime.narration import situation
from udom_env.solver import Solution, solve
from udom_env.solver.choices import shortfalls


class Mistake(NamedTuple):
    step: int
    situation: str
    taken: int
    best: int
    cost: float  # in expected return


class Coach:
    """Exact where the game can be solved, and the planner otherwise. It works only when asked."""

    def __init__(self, rules: Ruleset, max_states: int = DEFAULT_MAX_STATES) -> None:
        self._rules, self._max_states = rules, max_states
        self._judge: Solution | Planner | None = None

    @property
    def consulted(self) -> bool:
        return self._judge is not None

    @property
    def exact(self) -> bool:
        """Whether the answers so far were."""
        return isinstance(self._judge, Solution)

    def values(self, view: View) -> Array:
        """The return still to come after each action, on average; -inf where it is illegal."""
        try:
            if self._judge is None:
                solution = solve(self._rules, max_states=self._max_states)
                endless = "a loop in it pays for ever"
                self._judge = self._planner(endless) if solution.loop else solution
            return self._judge.action_values(view)
        except TooLargeError:
            self._judge = self._planner(f"it {why_unsolved(self._rules)}")
            return self._judge.action_values(view)

    def mistakes(self, replay: Replay) -> list[Mistake]:
        """Costliest first. A move is judged by what could be known, not by how the dice fell."""
        batch, mistakes = replay.start(), []
        for step, action in replay.decisions(batch):
            if batch.masks[0, action] and batch.masks.sum() > 1:
                values = self.values(batch.view())[0]
                if cost := float(shortfalls(values)[action]):
                    best = int(values.argmax())
                    mistakes.append(Mistake(step, situation(batch), action, best, cost))
        return sorted(mistakes, key=lambda mistake: -mistake.cost)

    def _planner(self, why: str) -> Planner:
        logging.getLogger(__name__).info(f"The planner will estimate this game, since {why}.")
        return Planner(self._rules)
