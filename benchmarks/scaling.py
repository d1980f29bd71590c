"""Time and memory for a step as a dungeon grows, against the growth of its rooms."""

import argparse
import tracemalloc

import gymnasium as gym
from env_speed import agent_round
from rounds import Speeds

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


def bytes_a_game(size, **options):
    """The peak, from making the environment to the end of its first step, with all outputs kept."""
    warm = gym.make_vec("udom/Delve-v0", 1, **options)  # loads the compiled code
    warm.reset()
    warm.step([0])
    tracemalloc.start()
    env = gym.make_vec("udom/Delve-v0", size, **options)
    _, info = env.reset(seed=0)
    env.step(info["action_mask"].argmax(axis=1))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / size


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rooms", nargs="*", type=int, default=[10, 50, 200])
    sizes = parser.parse_args().rooms
    memory = {size: bytes_a_game(ENVS, rules=dungeon(size)) for size in sizes}
    envs = {size: gym.make_vec("udom/Delve-v0", ENVS, rules=dungeon(size)) for size in sizes}
    speeds = Speeds({size: agent_round(env, "cautious") for size, env in envs.items()}, 9)
    least = sizes[0]
    for size in sizes:
        print(
            f"{size:4} rooms ({size / least:4.1f} x): {speeds.ratio(least, size):4.1f} x the time, "
            f"{memory[size] / memory[least]:4.1f} x the memory ({memory[size]:,.0f} bytes a game)"
        )


if __name__ == "__main__":
    main()
