"""Counting an agent's tactics, as the lab and training do."""

from udom_agents.evaluation.tactics import TacticCounter

__all__ = ["TacticCounter"]
