"""A curriculum by true regret: the levels on which the agent loses most are dealt most often."""

import argparse

import numpy as np
from sb3_contrib import MaskablePPO

from udom_agents.training import GameVecEnv
from udom_env import load_rules
from udom_env.solver import policy_value, solve


def main(rounds: int, steps: int, levels: int) -> None:
    rules = load_rules("uncharted", {"dungeon.rooms": 5, "num_levels": levels})
    optima = np.array([solve(rules.level(level)).optimum for level in range(levels)])
    envs = GameVecEnv(rules, 256)
    settings = {"n_epochs": 2, "learning_rate": 3e-3, "ent_coef": 0.05, "gamma": 1}
    model = MaskablePPO("MlpPolicy", envs, n_steps=16, batch_size=1024, seed=0, **settings)

    def policy(view):
        return model.predict(view.observations, action_masks=view.masks, deterministic=True)[0]

    for _ in range(rounds):
        model.learn(steps, reset_num_timesteps=False)
        regrets = optima - [policy_value(rules, policy, level=level) for level in range(levels)]
        envs.set_weights(levels=regrets + 0.1)  # so that a mastered level still comes up
        print(
            f"{model.num_timesteps:>9,} steps: mean regret {regrets.mean():.2f}, "
            f"and {regrets.max():.2f} on level {regrets.argmax()}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--steps", type=int, default=100_000, help="in each round")
    parser.add_argument("--levels", type=int, default=16)
    main(**vars(parser.parse_args()))
