"""Gymnasium environments for tabletop games. Importing this package registers them."""

from udom_env.core.registry import register_installed_games
from udom_env.core.rule_range import RuleRange
from udom_env.core.ruleset import Ruleset, load_rules
from udom_env.errors import GameError, RulesError, TooLargeError, UdomError
from udom_env.games import register_shipped_games
from udom_env.runtime.view import View

__all__ = [
    "GameError",
    "RuleRange",
    "RulesError",
    "Ruleset",
    "TooLargeError",
    "UdomError",
    "View",
    "load_rules",
]

register_shipped_games()
register_installed_games()
