"""Scoring a network during training, to choose the best checkpoint."""

from typing import NamedTuple

from udom_agents.lab.simulate import game_seeds, simulate
from udom_agents.lab.tactics import TacticCounter
from udom_agents.training.goal import Goal
from udom_agents.training.network import Network
from udom_agents.training.settings import Settings
from udom_env import View, load_rules
from udom_env.engine.records import Array

# A short run gets fewer games, or it would spend most of its time being scored.
_STEPS_FOR_EACH_GAME = 200
_FEWEST_GAMES = 100
_WATCHED_GAMES = 500  # counting tactics costs several times what playing does
# Apart from the seeds that people type, so that `udom evaluate` plays games that chose nothing.
_SEED_OFFSET = 2**64


class _Greedy(NamedTuple):
    network: Network

    def act(self, view: View) -> Array:
        return self.network.best_actions(view.observations, view.masks)


class Evaluation:
    """Every checkpoint of a run plays the same seeds."""

    def __init__(self, goal: Goal, settings: Settings) -> None:
        self._goal, rules = goal, goal.rules
        max_steps = min(rules.max_steps, settings.evaluation_max_steps)
        self._rules = load_rules(rules, {"max_steps": max_steps})
        affordable = max(settings.steps // _STEPS_FOR_EACH_GAME, _FEWEST_GAMES)
        count = min(settings.evaluation_games, affordable)
        self._seeds = game_seeds(settings.seed + _SEED_OFFSET, count)

    def of(self, network: Network) -> dict[str, float]:
        agent, watched = _Greedy(network), self._seeds[:_WATCHED_GAMES]
        tactics = TacticCounter(self._rules, len(watched))
        games = simulate(self._rules, agent, watched, tactics)
        if len(watched) < len(self._seeds):
            games = simulate(self._rules, agent, self._seeds)
        figures = self._goal.figures([float(counts.mean()) for counts in games.counters.values()])
        figures |= {f"tactics/{name}": mean for name, mean in tactics.means().items()}
        columns = {"length": games.steps, "truncated": games.truncated}
        return figures | {name: float(column.mean()) for name, column in columns.items()}
