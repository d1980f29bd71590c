"""Scoring a network during training, always from the true start."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.simulate import best_script, simulate
from udom_agents.evaluation.tactics import TacticCounter
from udom_agents.players import Agent
from udom_agents.players.scripted import every_script
from udom_agents.training.objective import Objective
from udom_agents.training.settings import Settings
from udom_env import Ruleset, load_rules
from udom_env.compile.records import Array
from udom_env.runtime.batch import game_seeds

# A short run gets fewer games, or it would spend most of its time being scored.
_STEPS_FOR_EACH_GAME = 200
_FEWEST_GAMES = 100
WATCHED_GAMES = 500  # counting tactics costs several times what playing does
_GAMES_TO_CHOOSE_A_SCRIPT = 500
_MOST_VARIANTS = 50  # of a larger range, a fixed sample is scored
# Apart from the seeds that people type, so that `udom evaluate` plays games that chose nothing.
_SEED_OFFSET = 2**64


class _Trial(NamedTuple):
    variant: int
    rules: Ruleset  # with fewer steps, perhaps
    seeds: Array


class Evaluated(NamedTuple):
    figures: dict[str, float]
    returns: Array  # of each game, in the pay that is pursued


class BestScript(NamedTuple):
    name: str
    score: float
    lead: Figure  # the agent's over it, on the same games


class Evaluation:
    """Every checkpoint of a run plays the same seeds, shared evenly among the variants."""

    def __init__(self, objective: Objective, settings: Settings) -> None:
        self._objective = objective
        affordable = max(settings.steps // _STEPS_FOR_EACH_GAME, _FEWEST_GAMES)
        count = max(min(settings.evaluation_games, affordable), 2)  # an interval needs two
        seeds = game_seeds(settings.seed + _SEED_OFFSET, count + _GAMES_TO_CHOOSE_A_SCRIPT)
        seeds, self._choosing_seeds = seeds[:count], seeds[count:][:count]
        shuffled = np.random.default_rng(settings.seed).permutation(len(objective.variants))
        chosen = shuffled[: min(count, _MOST_VARIANTS)].tolist()
        self._trials = [
            _Trial(variant, _cut_short(objective.variants[variant], settings), some)
            for variant, some in zip(chosen, np.array_split(seeds, len(chosen)), strict=True)
        ]

    def of(self, agent_for: Callable[[Ruleset], Agent]) -> Evaluated:
        counts, means, returns = self._objective.no_counts(), defaultdict(list), []
        for variant, rules, seeds in self._trials:
            agent = agent_for(self._objective.variants[variant])
            watched = seeds[: WATCHED_GAMES // len(self._trials)]
            tactics = TacticCounter(rules, len(watched))
            games = simulate(rules, agent, watched, tactics)
            if len(watched) < len(seeds):
                games = simulate(rules, agent, seeds)
            counts[variant] = [column.mean() for column in games.counters.values()]
            returns.append(self._objective.pursued_returns(variant, games.counters))
            for name, mean in tactics.means().items():
                means[f"tactics/{name}"].append(mean)
            means["length"].append(games.steps.mean())
            means["truncated"].append(games.truncated.mean())
        figures = self._objective.figures(counts / len(self._trials))
        figures |= {name: float(np.mean(each)) for name, each in means.items()}
        return Evaluated(figures, np.concatenate(returns))

    def best_script(self, agent_returns: Array) -> BestScript:
        """Chosen anew for each variant, on other games. It is named as it was chosen most often."""
        names, returns = Counter[str](), []
        choosing_seeds = np.array_split(self._choosing_seeds, len(self._trials))
        for (variant, rules, seeds), choosing in zip(self._trials, choosing_seeds, strict=True):
            paying = load_rules(
                self._objective.paying_variants[variant], {"max_steps": rules.max_steps}
            )
            name = best_script(paying, choosing)
            names[name] += 1
            returns.append(simulate(paying, every_script(paying)[name], seeds).returns)
        scripted = np.concatenate(returns)
        lead = Figure.mean_of(agent_returns - scripted)
        return BestScript(names.most_common(1)[0][0], float(scripted.mean()), lead)


def _cut_short(rules: Ruleset, settings: Settings) -> Ruleset:
    return load_rules(rules, {"max_steps": min(rules.max_steps, settings.evaluation_max_steps)})
