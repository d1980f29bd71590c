"""Gymnasium environments for tabletop games. Importing this package registers them."""

from udom_env.engine.view import View
from udom_env.envs.registration import register_environments
from udom_env.errors import RulesError, TooLargeError, UdomError
from udom_env.rule_range import RuleRange
from udom_env.ruleset import Ruleset, load_rules

__all__ = ["RuleRange", "RulesError", "Ruleset", "TooLargeError", "UdomError", "View", "load_rules"]

register_environments()
