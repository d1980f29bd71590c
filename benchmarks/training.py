"""Times `udom train` on some dungeons, and Stable-Baselines3 beside it, on one core each."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from udom_agents.players.checkpoints import read_checkpoint
from udom_agents.players.learned import LearnedAgent
from udom_agents.training.settings import settings_for
from udom_agents.training.vec_env import GameVecEnv
from udom_env import load_rules
from udom_env.games import DEFAULT_PRESET
from udom_env.solver import policy_value, solve

GOOD_SHARE = 0.97
WORTH_SOLVING = 0.93  # checkpoints whose sampled return is below this share are passed over
RULES = load_rules(DEFAULT_PRESET)


class Saved(NamedTuple):
    seconds: float  # since the command was started, imports included
    path: Path


def run_command(folder: Path, *options: str) -> list[Saved]:
    """The best checkpoint as it stood after each save."""
    command = [sys.executable, "-c", "from udom_agents.cli import main; main()", "train"]
    plain = os.environ | {"TTY_INTERACTIVE": "0", "OMP_NUM_THREADS": "1"}
    best, saved, began = folder / "run/best.safetensors", [], time.perf_counter()
    with subprocess.Popen(
        [*command, *options, "--out", best.parent],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=plain,
    ) as process:
        for line in process.stderr:
            if line.startswith("Step") and best.exists():
                copy = shutil.copy(best, folder / f"{len(saved)}.safetensors")
                saved.append(Saved(time.perf_counter() - began, copy))
    if process.returncode:
        sys.exit(f"udom train failed: {line}")
    return saved


def sb3_defaults() -> MaskablePPO:
    env = make_vec_env("udom/Delve-v0", n_envs=8)
    return MaskablePPO("MlpPolicy", env, device="cpu")


def sb3_with_our_settings() -> MaskablePPO:
    """The same batches and layers as ours, on the native VecEnv."""
    ours = settings_for(RULES)
    return MaskablePPO(
        "MlpPolicy",
        GameVecEnv(RULES, ours.envs),
        n_steps=ours.rollout_steps,
        batch_size=ours.batch_size,
        n_epochs=ours.epochs,
        policy_kwargs={"net_arch": ours.layers, "activation_fn": torch.nn.ReLU},
        device="cpu",
    )


def speed_of(model: MaskablePPO, steps: int) -> float:
    began = time.perf_counter()
    model.learn(steps)
    return model.num_timesteps / (time.perf_counter() - began)


def time_training(source: str, seed: int) -> float:
    """Returns the run's steps a second."""
    rules = load_rules(source)
    optimum = solve(rules).optimum

    def share(saved: Saved) -> float:
        return policy_value(rules, LearnedAgent(saved.path, rules).act) / optimum

    def is_good(saved: Saved) -> bool:
        likely = read_checkpoint(saved.path).header.score >= WORTH_SOLVING * optimum
        return likely and share(saved) >= GOOD_SHARE

    with tempfile.TemporaryDirectory() as folder:
        run = run_command(Path(folder), source, "--seed", str(seed))
        good = next((f"after {it.seconds:.0f} s" for it in run if is_good(it)), "never")
        print(
            f"{rules.name}, seed {seed}: {GOOD_SHARE:.0%} of the optimum {good}; "
            f"{share(run[-1]):.2%} at the end, after {run[-1].seconds:.0f} s",
            flush=True,
        )
    return settings_for(rules).steps / run[-1].seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=[DEFAULT_PRESET])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    options = parser.parse_args()
    torch.set_num_threads(1)
    for source in options.rules:
        with tempfile.TemporaryDirectory() as folder:
            run_command(Path(folder), source, "--steps", "1")  # compiles, if need be
        ours = statistics.median(time_training(source, seed) for seed in options.seeds)
        print(f"udom train, with start-up and evaluations: {ours:,.0f} steps a second")
        if source == DEFAULT_PRESET:
            for name, speed in {
                "MaskablePPO's defaults on make_vec_env": speed_of(sb3_defaults(), 16_384),
                "MaskablePPO with our settings": speed_of(sb3_with_our_settings(), 200_000),
            }.items():
                print(f"{name}: {speed:,.0f}; ours is {ours / speed:.1f} x")


if __name__ == "__main__":
    main()
