"""Makes the agent `pretrained` anew, for the presets that are named or for every id's.

It is the best of three seeds of `udom train`, chosen on other games than those that score it. On
the hard tier, which training does not master, the same network is fitted to the solver's moves.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from udom_agents.evaluation.simulate import simulate
from udom_agents.lab.benchmark.scoring import CHOOSING_SEED
from udom_agents.players.basic import pick_evenly
from udom_agents.players.checkpoints import checkpoint_of, write_checkpoint
from udom_agents.players.learned import FOLDER, Greedy, LearnedAgent
from udom_agents.training import train
from udom_agents.training.objective import Objective
from udom_agents.training.ppo import PPO
from udom_agents.training.settings import settings_for
from udom_env import Ruleset, load_rules
from udom_env.core.registry import GAMES
from udom_env.games import HARD_TIER
from udom_env.runtime.batch import game_seeds
from udom_env.solver import policy_value, solve
from udom_env.solver.choices import shortfalls

SEEDS, GAMES_TO_CHOOSE = 3, 50_000
FITTING_STEPS, STRAYING = 1_500, 0.1


def train_best(rules: Ruleset, path: Path) -> None:
    """Where levels are dealt, the choice is made on training levels."""
    seeds = game_seeds(CHOOSING_SEED, GAMES_TO_CHOOSE)
    with tempfile.TemporaryDirectory() as folder:
        runs = [Path(folder, str(seed)) for seed in range(SEEDS)]
        for seed, run in enumerate(runs):
            train(rules, out=run, seed=seed, compare_with_scripts=False)
        best = max(
            runs, key=lambda it: simulate(rules, LearnedAgent(it, rules), seeds).returns.mean()
        )
        shutil.copy(checkpoint_of(best), path)


def fit_to_the_solver(rules: Ruleset, path: Path) -> None:
    """In the states of best play that strays at times, it learns to take a best move."""
    torch.manual_seed(0)
    solution, settings = solve(rules), settings_for(rules, {"envs": 512, "restarts": 0})
    model = PPO(Objective(rules, {}), settings, torch.device("cpu"), seed=0)
    for step in range(FITTING_STEPS):
        model.optimizer.param_groups[0]["lr"] = 0.01 * (1 - step / FITTING_STEPS)
        view = model.envs.batch.view()
        is_best = shortfalls(solution.action_values(view)) == 0
        logits = model.network(model.tensor(model.envs.inputs))[0]
        chances = functional.log_softmax(logits.masked_fill(model.tensor(view.masks == 0), -1e8), 1)
        model.descend(-chances.masked_fill(model.tensor(~is_best), -1e8).logsumexp(1).mean())
        strays = model.rng.random((len(view), 1)) < STRAYING
        model.envs.step(pick_evenly(np.where(strays, view.masks, is_best), model.rng))
    checkpoint = model.checkpoint()
    checkpoint.header.algorithm = "imitation"
    checkpoint.header.score = policy_value(rules, Greedy(checkpoint, rules).act)
    write_checkpoint(path, checkpoint)
    print(f"{checkpoint.header.score / solution.optimum:.1%} of the optimum")


def main() -> None:
    presets = [preset for game in GAMES.values() for preset in game.environments.values()]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", metavar="PRESET", default=presets)
    for preset in parser.parse_args().presets:
        path = FOLDER / f"{preset}.safetensors"
        make = fit_to_the_solver if preset in HARD_TIER.values() else train_best
        make(load_rules(preset), path)
        print(f"{preset}: {path.stat().st_size / 1000:.0f} KB")


if __name__ == "__main__":
    main()
