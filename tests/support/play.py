"""Playing any registered environment with seeded random legal actions."""

import gymnasium as gym
import numpy as np

from udom_env.core.registry import GAMES
from udom_env.games import HARD_TIER  # which registers the ids

ENV_IDS = sorted(env_id for env_id in gym.registry if env_id.startswith("udom/"))
GAME_IDS = [next(iter(entry.environments)) for entry in GAMES.values()]  # one for each game
# In the hard tier, the first moves of a game roll few dice or none, and may end it.
STANDARD_IDS = [it for it in ENV_IDS if it[len("udom/") : -len("-v0")] not in HARD_TIER]
WEIGHTS = {0: 0.15, 1: 0.05, 2: 5}  # games go further with few retreats and many attacks


def legal_action(mask, rng):
    legal = np.flatnonzero(mask).tolist()
    totals = np.cumsum([WEIGHTS.get(action, 1) for action in legal])
    return legal[totals.searchsorted(rng.random() * totals[-1])]


def legal_actions(masks, rng):
    return np.array([legal_action(mask, rng) for mask in masks])


def play(env, steps, seed=0):
    """What each call returns as a started single environment plays on, resets included."""
    rng, outputs = np.random.default_rng(seed), []
    for _ in range(steps):
        outputs.append(env.step(legal_action(env.unwrapped.action_masks(), rng)))
        if any(outputs[-1][2:4]):
            outputs.append(env.reset())
    return outputs


def play_batch(envs, steps, seed=0):
    rng = np.random.default_rng(seed)
    return [envs.step(legal_actions(envs.unwrapped.action_masks(), rng)) for _ in range(steps)]


def plain(value):
    """Nested outputs as data that `==` compares, with the dtypes and shapes of arrays."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, np.ndarray):
        items = plain(value.tolist()) if value.dtype == object else value.tolist()
        return str(value.dtype), value.shape, items
    return value


def arrays_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, np.ndarray) and value.dtype != object:
        yield value
    elif isinstance(value, list | tuple | np.ndarray):
        for item in value:
            yield from arrays_in(item)
