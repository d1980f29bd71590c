"""Where an agent loses value against best play."""

from udom_agents.lab.explain.explaining import explain
from udom_agents.lab.explain.explanation import Explanation

__all__ = ["Explanation", "explain"]
