"""Training, and an adapter for Stable-Baselines3. They load on first use, as torch is slow."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from udom_agents.training.algorithms import register_learner
    from udom_agents.training.learner import Learner
    from udom_agents.training.settings import PPOSettings, Settings
    from udom_agents.training.task import Task
    from udom_agents.training.trainer import train
    from udom_agents.training.vec_env import GameVecEnv

__all__ = ["GameVecEnv", "Learner", "PPOSettings", "Settings", "Task", "register_learner", "train"]

_MODULES = {
    "GameVecEnv": "vec_env",
    "Learner": "learner",
    "PPOSettings": "settings",
    "Settings": "settings",
    "Task": "task",
    "register_learner": "algorithms",
    "train": "trainer",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
