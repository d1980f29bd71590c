"""Playing an agent on the games that `udom evaluate` plays."""

from udom_agents.evaluation.simulate import game_seeds, simulate

__all__ = ["game_seeds", "simulate"]
