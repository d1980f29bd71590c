"""Finding the strongest of a game's scripts."""

from udom_agents.lab.simulate import simulate
from udom_agents.players.scripted import every_script
from udom_env import Ruleset
from udom_env.compile.records import Array


def best_script(rules: Ruleset, seeds: Array) -> str:
    """Its name, as `--agent` takes it. Score it on other games than these, which chose it."""
    scripts = every_script(rules)
    return max(scripts, key=lambda name: simulate(rules, scripts[name], seeds).returns.mean())
