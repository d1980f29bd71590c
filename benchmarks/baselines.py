"""Makes the best maskable-ppo seed of each id, in a benchmark's folder, the agent `pretrained`.

It is chosen on other games than those that score it, so that luck does not flatter its score.
"""

import argparse
import csv
import shutil
from pathlib import Path

from udom_agents.evaluation.simulate import game_seeds, simulate
from udom_agents.lab.benchmark.scoring import CHOOSING_SEED
from udom_agents.players.learned import FOLDER, LearnedAgent
from udom_env import Ruleset, load_rules
from udom_env.core.registry import GAMES

GAMES_TO_CHOOSE = 50_000


def mean_return(checkpoint: Path, rules: Ruleset) -> float:
    """Where levels are dealt, these are training levels."""
    seeds = game_seeds(CHOOSING_SEED, GAMES_TO_CHOOSE)
    return float(simulate(rules, LearnedAgent(checkpoint, rules), seeds).returns.mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where configs/suites/full.yaml was run")
    folder = parser.parse_args().folder
    with (folder / "leaderboard.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["agent"] == "maskable-ppo"]
    for game in GAMES.values():
        for env_id, preset in game.environments.items():
            rules = load_rules(preset)
            seeds = (row for row in rows if row["environment"] == env_id)
            best = max(seeds, key=lambda row: mean_return(folder / row["checkpoint"], rules))
            kept = FOLDER / f"{preset}.safetensors"
            shutil.copy(folder / best["checkpoint"], kept)
            size = kept.stat().st_size / 1000
            print(f"{env_id}: seed {best['seed']}, return {best['return']}, {size:.0f} KB")


if __name__ == "__main__":
    main()
