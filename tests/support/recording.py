"""Readable recorded games, which pin each id. `python -m tests.support.recording ID` writes one.

A change of rules, dice or observations needs a new version of the id, not a new recording.
"""

import random
import sys
from pathlib import Path

import gymnasium as gym

from tests.support.play import legal_action

FOLDER = Path(__file__).parents[1] / "envs" / "recordings"
SEEDS = (3, 4, 5)


def path_of(env_id):
    return FOLDER / f"{env_id.removeprefix('udom/')}.txt"


def record(env_id):
    env = gym.make(env_id, render_mode="ansi")
    game = env.unwrapped
    lines = [
        env_id,
        f"actions: {', '.join(game.action_names)}",
        f"features: {', '.join(game.feature_names)}",
    ]
    for seed in SEEDS:
        rng, ended = random.Random(seed), False
        observation, info = env.reset(seed=seed)
        lines += ["", f"== seed {seed}", *_shown(env, observation, info)]
        while not ended:
            action = legal_action(info["action_mask"], rng)
            observation, reward, terminated, truncated, info = env.step(action)
            ended = terminated or truncated
            ending = ", terminated" * terminated + ", truncated" * truncated
            lines += [f"> {action} ({game.action_names[action]}): reward {reward:g}{ending}"]
            lines += _shown(env, observation, info)
        lines += [", ".join(f"{name} {info[name]}" for name in game.rules.counter_names)]
    return "\n".join(lines) + "\n"


def _shown(env, observation, info):
    features = zip(env.unwrapped.feature_names, observation, strict=True)
    seen = ", ".join(name if x == 1 else f"{name} {x:.3g}" for name, x in features if x)
    legal = " ".join(map(str, info["action_mask"].nonzero()[0]))
    return [f"  {line}" for line in [*env.render().splitlines(), f"[{seen}] legal: {legal}"]]


if __name__ == "__main__":
    for each in sys.argv[1:]:
        path_of(each).write_text(record(each), encoding="utf-8")
