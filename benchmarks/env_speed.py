"""Steps a second of each game against Gymnasium's native vector CartPole, on one core.

Each environment first plays, to record legal actions. The timed rounds replay those from the same
seed, alternating between the environments, so that only `step` is timed.
"""

import argparse
import statistics
import time

import gymnasium as gym
import numpy as np

from udom_agents.players import make_agent
from udom_agents.players.random import pick_evenly
from udom_env.games import GAMES

STEPS = 300


def record(env, choose):
    """Actions for STEPS steps, checked to be legal and to keep the games moving."""
    observations, info = env.reset(seed=0)
    actions, endings, changes = [], 0, 0
    for _ in range(STEPS):
        actions.append(choose(info))
        previous = observations.copy()
        observations, _, terminated, truncated, info = env.step(actions[-1])
        endings += np.count_nonzero(terminated | truncated)
        changes += np.count_nonzero((observations != previous).any(axis=1))
        assert not np.any(info.get("illegal_actions", 0))
    assert endings > env.num_envs, "the games do not end"
    assert changes > 0.5 * STEPS * env.num_envs, "the observations do not change"
    return actions


def steps_a_second(env, actions):
    env.reset(seed=0)
    start = time.perf_counter()
    for batch in actions:
        env.step(batch)
    return STEPS * env.num_envs / (time.perf_counter() - start)


def runs_of(env_id, size, generator):
    env = gym.make_vec(env_id, size)
    script = make_agent("planner:0", env.rules)
    players = {
        "random legal": lambda info: pick_evenly(info["action_mask"], generator),
        "tuned script": lambda _: script.act(env._batch.view()),
    }
    return {f"{env_id}, {name}": (env, record(env, choose)) for name, choose in players.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--envs", type=int, default=4096)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument(
        "ids", nargs="*", default=[next(iter(g.environments)) for g in GAMES.values()]
    )
    options = parser.parse_args()
    generator = np.random.default_rng(0)
    cartpole = gym.make_vec("CartPole-v1", options.envs, vectorization_mode="vector_entry_point")
    runs = {
        "CartPole-v1": (
            cartpole,
            record(cartpole, lambda _: generator.integers(2, size=options.envs)),
        )
    }
    for env_id in options.ids:
        runs |= runs_of(env_id, options.envs, generator)
    rounds = [[steps_a_second(*run) for run in runs.values()] for _ in range(options.rounds)]
    print(f"{options.envs} envs, medians of {options.rounds} alternating rounds")
    for column, name in enumerate(runs):
        speed = statistics.median(speeds[column] for speeds in rounds)
        ratio = statistics.median(speeds[column] / speeds[0] for speeds in rounds)
        print(f"{name:34}{speed / 1e6:7.1f}M steps/s{ratio:7.2f} x CartPole")


if __name__ == "__main__":
    main()
