"""Training, and an adapter for Stable-Baselines3. They load on first use, as torch is slow."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from udom_agents.training.trainer import train
    from udom_agents.training.vec_env import GameVecEnv

__all__ = ["GameVecEnv", "train"]

_MODULES = {"GameVecEnv": "vec_env", "train": "trainer"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
