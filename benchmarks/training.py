"""Trains with the defaults on several seeds, and prints each one's exact share of the optimum."""

import argparse
import tempfile
import time

from udom_agents.players.learned import LearnedAgent
from udom_agents.training import train
from udom_env import load_rules
from udom_env.games import DEFAULT_PRESET
from udom_env.solver import policy_value, solve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", default=DEFAULT_PRESET)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--steps", type=int)
    arguments = parser.parse_args()
    rules = load_rules(arguments.rules)
    optimum = solve(rules).optimum
    print(f"{rules.name}: the optimum is {optimum:.3f}")
    for seed in arguments.seeds:
        with tempfile.TemporaryDirectory() as folder:
            began = time.perf_counter()
            steps = train(rules, out=folder, steps=arguments.steps, seed=seed).steps
            seconds = time.perf_counter() - began
            value = policy_value(rules, LearnedAgent(folder, rules).act)
        print(
            f"seed {seed}: {steps:,} steps in {seconds:.0f} s ({steps / seconds:,.0f} a second), "
            f"exact value {value:.3f}, {value / optimum:.2%} of the optimum",
            flush=True,
        )


if __name__ == "__main__":
    main()
