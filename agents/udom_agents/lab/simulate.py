"""Playing an agent on the games that `udom evaluate` plays."""

from udom_agents.evaluation.simulate import simulate
from udom_env.runtime.batch import game_seeds

__all__ = ["game_seeds", "simulate"]
