"""Makes the best maskable-ppo seed of each id, in a benchmark's folder, the agent `pretrained`."""

import argparse
import csv
import shutil
from pathlib import Path

from udom_agents.players.pretrained import FOLDER
from udom_env.games import GAMES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where configs/suites/full.yaml was run")
    folder = parser.parse_args().folder
    with (folder / "leaderboard.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["agent"] == "maskable-ppo"]
    for game in GAMES.values():
        for env_id, preset in game.environments.items():
            seeds = (row for row in rows if row["environment"] == env_id)
            best = max(seeds, key=lambda row: float(row["return"]))
            kept = FOLDER / f"{preset}.safetensors"
            shutil.copy(folder / best["checkpoint"], kept)
            size = kept.stat().st_size / 1000
            print(f"{env_id}: seed {best['seed']}, return {best['return']}, {size:.0f} KB")


if __name__ == "__main__":
    main()
