"""Scoring a network during training, to choose the best checkpoint."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from udom_agents.lab.simulate import game_seeds, simulate
from udom_agents.lab.tactics import TacticCounter
from udom_agents.training.checkpoints import Checkpoint
from udom_agents.training.goal import Goal
from udom_agents.training.greedy import Greedy
from udom_agents.training.settings import Settings
from udom_env import Ruleset, load_rules
from udom_env.engine.records import Array

# A short run gets fewer games, or it would spend most of its time being scored.
_STEPS_FOR_EACH_GAME = 200
_FEWEST_GAMES = 100
_WATCHED_GAMES = 500  # counting tactics costs several times what playing does
_MOST_VARIANTS = 50  # of a larger range, a fixed sample is scored
# Apart from the seeds that people type, so that `udom evaluate` plays games that chose nothing.
_SEED_OFFSET = 2**64


class _Trial(NamedTuple):
    variant: int
    rules: Ruleset  # with fewer steps, perhaps
    seeds: Array


class Evaluation:
    """Every checkpoint of a run plays the same seeds, shared evenly among the variants."""

    def __init__(self, goal: Goal, settings: Settings) -> None:
        self._goal = goal
        affordable = max(settings.steps // _STEPS_FOR_EACH_GAME, _FEWEST_GAMES)
        count = min(settings.evaluation_games, affordable)
        seeds = game_seeds(settings.seed + _SEED_OFFSET, count)
        shuffled = np.random.default_rng(settings.seed).permutation(len(goal.variants))
        chosen = shuffled[: min(count, _MOST_VARIANTS)].tolist()
        self._trials = [
            _Trial(variant, _cut_short(goal.variants[variant], settings), some)
            for variant, some in zip(chosen, np.array_split(seeds, len(chosen)), strict=True)
        ]

    def of(self, checkpoint: Checkpoint) -> dict[str, float]:
        counts, means = self._goal.no_counts(), defaultdict(list)
        for variant, rules, seeds in self._trials:
            agent = Greedy(checkpoint, self._goal.variants[variant])
            watched = seeds[: _WATCHED_GAMES // len(self._trials)]
            tactics = TacticCounter(rules, len(watched))
            games = simulate(rules, agent, watched, tactics)
            if len(watched) < len(seeds):
                games = simulate(rules, agent, seeds)
            counts[variant] = [column.mean() for column in games.counters.values()]
            for name, mean in tactics.means().items():
                means[f"tactics/{name}"].append(mean)
            means["length"].append(games.steps.mean())
            means["truncated"].append(games.truncated.mean())
        figures = self._goal.figures(counts / len(self._trials))
        return figures | {name: float(np.mean(each)) for name, each in means.items()}


def _cut_short(rules: Ruleset, settings: Settings) -> Ruleset:
    return load_rules(rules, {"max_steps": min(rules.max_steps, settings.evaluation_max_steps)})
