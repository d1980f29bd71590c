"""Gymnasium ids for each game's presets."""

import gymnasium as gym

from udom_env.games import GAMES


def register_environments() -> None:
    for game in GAMES.values():
        for env_id, preset in game.environments.items():
            gym.register(
                env_id,
                entry_point="udom_env.envs.single:GameEnv",
                vector_entry_point="udom_env.envs.vector:GameVectorEnv",
                # With the game's name in front, no file in the working folder can stand in for it.
                kwargs={"rules": f"{game.name}:{preset}"},
            )
