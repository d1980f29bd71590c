"""Steps a second of each game against Gymnasium's native vector CartPole, on one core."""

import argparse

import gymnasium as gym
import numpy as np
from rounds import Speeds, vector_round

from udom_agents.players import make_agent
from udom_agents.players.basic import pick_evenly
from udom_env.core.registry import GAMES


def cartpole_round(size):
    env = gym.make_vec("CartPole-v1", size, vectorization_mode="vector_entry_point")
    generator = np.random.default_rng(0)
    return vector_round(env, lambda _: generator.integers(2, size=size))


def random_round(env, steps=300):
    generator = np.random.default_rng(0)
    return vector_round(env, lambda info: pick_evenly(info["action_mask"], generator), steps)


def agent_round(env, name):
    agent = make_agent(name, env.rules)
    return vector_round(env, lambda _: agent.act(env._batch.view()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--envs", type=int, default=4096)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument(
        "ids", nargs="*", default=[next(iter(g.environments)) for g in GAMES.values()]
    )
    options = parser.parse_args()
    rounds = {"CartPole-v1": cartpole_round(options.envs)}
    for env_id in options.ids:
        env = gym.make_vec(env_id, options.envs)
        rounds[f"{env_id}, random legal"] = random_round(env)
        rounds[f"{env_id}, tuned script"] = agent_round(env, "planner:0")
    speeds = Speeds(rounds, options.rounds)
    print(f"{options.envs} envs, medians of {options.rounds} alternating rounds")
    for name in rounds:
        ratio = speeds.ratio(name, "CartPole-v1")
        print(f"{name:34}{speeds.of(name) / 1e6:7.1f}M steps/s{ratio:7.2f} x CartPole")


if __name__ == "__main__":
    main()
