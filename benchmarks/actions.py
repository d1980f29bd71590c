"""How often some players take each action, as the mean count in a game."""

import argparse

import numpy as np

from udom_agents.evaluation.figures import spoken
from udom_agents.evaluation.sample import Sample
from udom_agents.players import make_agent
from udom_env import load_rules
from udom_env.core.design import Measure
from udom_env.files.overrides import parse_assignments
from udom_env.runtime.batch import game_seeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules")
    parser.add_argument("--agent", default="planner")
    parser.add_argument("--games", type=int, default=1_000)
    parser.add_argument("--set", action="append", default=[])
    options = parser.parse_args()
    rules = load_rules(options.rules, parse_assignments(options.set))
    names = rules.action_names
    sample = Sample(rules, make_agent(options.agent, rules), game_seeds(0, options.games))
    taken = Measure(names, lambda transitions: transitions.action[:, None] == np.arange(len(names)))
    counts = dict(zip(names, sample.totals(taken).mean(axis=0), strict=True))
    print(f"{rules.name}: {options.agent} earns {spoken(sample.value)}")
    print("Taken:", ", ".join(f"{name} {count:.2g}" for name, count in counts.items() if count))
    print("Never:", ", ".join(name for name, count in counts.items() if not count) or "none")


if __name__ == "__main__":
    main()
