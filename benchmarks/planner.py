"""The planner's share of the optimum. Summed regrets give it with far less luck than returns do."""

import argparse
import time

import numpy as np

from udom_agents.evaluation.figures import Figure, spoken
from udom_agents.evaluation.simulate import simulate
from udom_agents.players.planner import Planner
from udom_env import View, load_rules
from udom_env.compile.records import Array
from udom_env.core.design import Transitions
from udom_env.games import DEFAULT_PRESET
from udom_env.runtime.batch import game_seeds
from udom_env.solver import solve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", default=DEFAULT_PRESET)
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--effort", type=int)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rules = load_rules(arguments.rules)
    solution, regrets = solve(rules), np.zeros(arguments.games)

    def watch(games: Array, transitions: Transitions) -> None:
        view = View(rules, np.asarray(transitions.before).view(rules.mechanics.State))
        regrets[games] += solution.regrets(view, transitions.action)

    began = time.perf_counter()
    planner = Planner(rules, arguments.seed, arguments.effort)
    games = simulate(rules, planner, game_seeds(arguments.seed, arguments.games), watch)
    share = Figure.mean_of(1 - regrets / solution.optimum)
    print(
        f"{rules.name}: the planner gets {spoken(share, is_share=True)} of the optimum, over "
        f"{arguments.games:,} games ({games.truncated.sum()} cut off) "
        f"in {time.perf_counter() - began:.0f} s"
    )


if __name__ == "__main__":
    main()
