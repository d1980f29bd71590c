"""The time that a frame takes, in games of random legal actions."""

import argparse
import time

import gymnasium as gym

from udom_env.games import DEFAULT_PRESET


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", default=DEFAULT_PRESET)
    parser.add_argument("--frames", type=int, default=1_000)
    arguments = parser.parse_args()
    env = gym.make("udom/Delve-v0", rules=arguments.rules, render_mode="rgb_array")
    env.action_space.seed(0)
    _, info = env.reset(seed=0)
    seconds = []
    for _ in range(1 + arguments.frames):
        began = time.perf_counter()
        env.render()
        seconds.append(time.perf_counter() - began)
        *_, terminated, truncated, info = env.step(env.action_space.sample(info["action_mask"]))
        if terminated or truncated:
            _, info = env.reset()
    later = 1_000 * sum(seconds[1:]) / arguments.frames
    print(f"{arguments.rules}: {seconds[0]:.2f} s for the first frame, then {later:.1f} ms each")


if __name__ == "__main__":
    main()
