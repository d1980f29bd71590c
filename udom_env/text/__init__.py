"""Any game as text, for a player that reads and writes. No model is called here."""

from udom_env.text.exploits import EXPLOIT_TASKS
from udom_env.text.replies import Reading, read_reply
from udom_env.text.scored import ScoredGame
from udom_env.text.wrapper import TextGame

__all__ = ["EXPLOIT_TASKS", "Reading", "ScoredGame", "TextGame", "read_reply"]
