"""Exact values: of best play, of each action, and of any policy."""

from udom_env.solver.policy import policy_value
from udom_env.solver.solution import Solution
from udom_env.solver.solving import solve

__all__ = ["Solution", "policy_value", "solve"]
