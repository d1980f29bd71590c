"""From what a user types after `--agent` to an agent."""

from pathlib import Path
from typing import TYPE_CHECKING

from udom_agents.players.custom import load_custom_agent
from udom_agents.players.protocol import Agent, AgentError
from udom_agents.players.random import RandomAgent
from udom_agents.players.scripted import ScriptedAgent, scripts_of
from udom_env import Ruleset
from udom_env.files.names import fold, suggest

if TYPE_CHECKING:
    from udom_env.solver import Solution


def make_agent(
    name: str, rules: Ruleset, seed: int = 0, *, solution: "Solution | None" = None
) -> Agent:
    """A built-in agent (`threshold:5` gives one a setting), a training run, or `file.py:Class`.

    Agents that need the optimum use `solution`, or solve the rules if it is not given.
    """
    file, _, class_name = name.rpartition(":")
    if file.endswith(".py"):
        return load_custom_agent(Path(file), class_name, rules, seed)
    kind, _, setting = fold(name).partition(":")
    scripts = scripts_of(rules)
    if kind in scripts:
        takes_one = scripts[kind].settings is not None
        return ScriptedAgent(rules, scripts[kind], _setting(kind, setting, takes_one))
    if kind in ("random", "optimal"):
        _setting(kind, setting, takes_one=False)
    if kind == "random":
        return RandomAgent(rules, seed)
    if kind == "optimal":
        from udom_agents.players.optimal import OptimalAgent

        return OptimalAgent(rules, solution)
    if name.endswith(".py"):
        raise AgentError(f"{name}: name the class too, as in {name}:MyAgent")
    if Path(name).exists():
        from udom_agents.players.learned import LearnedAgent  # torch is slow to import

        return LearnedAgent(Path(name), rules)
    hint = suggest(kind, ["random", *scripts, "optimal"])
    raise AgentError(f"{name!r} is not an agent, a training run or file.py:Class; {hint}")


def _setting(kind: str, text: str, takes_one: bool) -> int | None:
    if not text:
        return None
    if not takes_one:
        raise AgentError(f"the agent {kind!r} takes no setting")
    if not text.isdecimal() or len(text) > 9:
        raise AgentError(f"the setting of {kind!r} is a whole number, as in {kind}:5, not {text!r}")
    return int(text)
