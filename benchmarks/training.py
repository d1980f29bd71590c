"""Trains on several seeds. Scores each exactly, or else against the best script."""

import argparse
import tempfile
import time
from collections.abc import Callable

from udom_agents.lab.figures import spoken
from udom_agents.lab.play import Effort, Play
from udom_agents.players import Agent
from udom_agents.players.learned import LearnedAgent
from udom_agents.players.scripted import every_script
from udom_agents.training import train
from udom_env import Ruleset, TooLargeError, load_rules
from udom_env.games import DEFAULT_PRESET
from udom_env.ruleset import with_levels
from udom_env.solver import policy_value, solve

FRESH_GAMES = Effort(episodes=50_000, seed=1_000)


def against_the_optimum(rules: Ruleset) -> Callable[[Agent], str]:
    optimum = solve(rules).optimum
    random = policy_value(rules, lambda view: view.masks / view.masks.sum(axis=1, keepdims=True))
    print(f"{rules.name}: the optimum is {optimum:.3f}, and random play earns {random:.3f}")

    def score(agent: Agent) -> str:
        value = policy_value(rules, agent.act)
        return (
            f"exact value {value:.3f}, {value / optimum:.2%} of the optimum, "
            f"{(value - random) / (optimum - random):.2%} of the way from random"
        )

    return score


def against_the_scripts(rules: Ruleset) -> Callable[[Agent], str]:
    if rules.family:
        levels = rules.family.held_out
        rules = with_levels(rules, levels.start, len(levels))
        print(f"Scores are on {len(levels):,} held-out levels, numbered from {levels.start:,}")

    def value(agent: Agent):
        return Play(rules, agent, FRESH_GAMES, exact=False).value

    values = {name: value(script) for name, script in every_script(rules).items()}
    best = max(values, key=lambda name: values[name].value)
    print(f"{rules.name}: the best script, {best}, earns {spoken(values[best])}")
    return lambda agent: f"earns {spoken(value(agent))}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", default=DEFAULT_PRESET)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--steps", type=int)
    parser.add_argument("--config")
    options = parser.parse_args()
    rules = load_rules(options.rules)
    try:
        score = against_the_optimum(rules)
    except TooLargeError:
        score = against_the_scripts(rules)
    for seed in options.seeds:
        with tempfile.TemporaryDirectory() as folder:
            began = time.perf_counter()
            run = train(rules, out=folder, steps=options.steps, seed=seed, config=options.config)
            seconds = time.perf_counter() - began
            result = score(LearnedAgent(folder, rules))
        print(f"seed {seed}: {run.steps:,} steps in {seconds:.0f} s, {result}", flush=True)


if __name__ == "__main__":
    main()
