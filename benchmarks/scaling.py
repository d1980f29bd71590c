"""Time and memory for a step as a dungeon grows, against the growth of its rooms."""

import argparse
import statistics
import tracemalloc

import gymnasium as gym
from env_speed import record, steps_a_second

from udom_agents.players import make_agent

ENVS = 1_024


def dungeon(size):
    """A tree with a monster in every third room, and an obstacle in every fifth."""
    rooms = {"0": {"entrance": True}}
    for number in range(1, size):
        rooms[str(number)] = {
            "doors": str((number - 1) // 2),
            "monster": None if number % 3 else "ghoul",
            "obstacle": None if number % 5 else {"harm": 1},
            "treasure": number % 4,
        }
    return {"game": "delve", "monsters": {"ghoul": {"power": 2, "toughness": 3}}, "rooms": rooms}


def prepared(size):
    """The environment, actions to replay, and the peak bytes of one game's step."""
    gym.make_vec("udom/Delve-v0", 1, rules=dungeon(size)).reset()  # loads the compiled code
    tracemalloc.start()
    env = gym.make_vec("udom/Delve-v0", ENVS, rules=dungeon(size))
    _, info = env.reset(seed=0)
    env.step(info["action_mask"].argmax(axis=1))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    script = make_agent("cautious", env.rules)
    return env, record(env, lambda _: script.act(env._batch.view())), peak / ENVS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rooms", nargs="*", type=int, default=[10, 50, 200])
    sizes = parser.parse_args().rooms
    prepared(sizes[0])  # compiles
    runs = [prepared(size) for size in sizes]
    rounds = [[steps_a_second(env, actions) for env, actions, _ in runs] for _ in range(9)]
    for column, size in enumerate(sizes):
        time = statistics.median(speeds[0] / speeds[column] for speeds in rounds)
        memory = runs[column][2]
        print(
            f"{size:4} rooms ({size / sizes[0]:4.1f} x): {time:4.1f} x the time, "
            f"{memory / runs[0][2]:4.1f} x the memory ({memory:,.0f} bytes a game)"
        )


if __name__ == "__main__":
    main()
