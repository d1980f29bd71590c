"""From what a user types after `--agent` to an agent."""

from collections.abc import Callable
from pathlib import Path

from udom_agents.players.custom import load_custom_agent
from udom_agents.players.explorer import Explorer
from udom_agents.players.optimal import OptimalAgent
from udom_agents.players.planner import Planner
from udom_agents.players.protocol import Agent, AgentError
from udom_agents.players.random import RandomAgent
from udom_agents.players.scripted import ScriptedAgent, scripts_of
from udom_env import Ruleset, TooLargeError
from udom_env.files.names import fold, suggest
from udom_env.games import EXPLOITS, GAMES, PRESETS
from udom_env.solver import Solution, solve

GENERAL_AGENTS = {  # those that play any game
    "random": "takes each legal action with the same chance",
    "explorer": "plays well, but picks its way without knowing the map",
    "planner": "tries each action in rollouts; slow, but needs no solve",
    "optimal": "best play, from the exact solver",
    "pretrained": "a small network that comes with the package, for each id's preset",
}
_RULES_FILES = (".yaml", ".yml", ".json")


def make_agent(
    name: str, rules: Ruleset, seed: int = 0, *, solver: Callable[[], Solution] | None = None
) -> Agent:
    """A built-in agent (`threshold:5` gives one a setting), a training run, or `file.py:Class`.

    Agents that need the optimum call `solver` for it, or else solve the rules.
    """
    file, _, class_name = name.rpartition(":")
    if file.endswith(".py"):
        return load_custom_agent(Path(file), class_name, rules, seed)
    kind, _, setting = fold(name).partition(":")
    scripts = scripts_of(rules)
    if kind in scripts:
        takes_one = scripts[kind].settings is not None
        return ScriptedAgent(rules, scripts[kind], _setting(kind, setting, takes_one))
    if kind == "planner":
        return Planner(rules, seed, _setting(kind, setting, takes_one=True))
    if kind in ("random", "explorer", "optimal"):
        _setting(kind, setting, takes_one=False)
        return (
            RandomAgent(rules, seed) if kind == "random" else _informed(kind, rules, seed, solver)
        )
    if kind == "pretrained" and not is_run(name):
        from udom_agents.players.pretrained import pretrained_agent

        _setting(kind, setting, takes_one=False)
        return pretrained_agent(rules)
    if name.endswith(".py"):
        raise AgentError(f"{name}: name the class too, as in {name}:MyAgent")
    if is_run(name):
        from udom_agents.players.learned import LearnedAgent

        return LearnedAgent(Path(name), rules)
    hint = suggest(kind, [*GENERAL_AGENTS, *scripts])
    if name.lower().endswith(_RULES_FILES) or kind in (*PRESETS, *EXPLOITS):
        hint = "give RULES before --agent"
    raise AgentError(f"{name!r} is not an agent, a training run or file.py:Class; {hint}")


def is_run(name: str) -> bool:
    """Whether `make_agent` takes a name for a training run. A built-in name wins over a folder."""
    if fold(name) == "pretrained":  # a run of this name played before there was such an agent
        return Path(name, "run.json").is_file()
    scripts = (script for game in GAMES.values() for script in game.module("styles").STYLES)
    built_in = fold(name).partition(":")[0] in (*GENERAL_AGENTS, *scripts)
    return (
        not built_in and not name.lower().endswith((".py", *_RULES_FILES)) and Path(name).exists()
    )


def _informed(kind: str, rules: Ruleset, seed: int, solver: Callable[[], Solution] | None) -> Agent:
    try:
        optimal = OptimalAgent(solver() if solver else solve(rules))
    except (TooLargeError, AgentError):
        if kind == "optimal":
            raise
        return Explorer(rules, Planner(rules, seed), seed)
    return optimal if kind == "optimal" else Explorer(rules, optimal, seed)


def _setting(kind: str, text: str, takes_one: bool) -> int | None:
    if not text:
        return None
    if not takes_one:
        raise AgentError(f"the agent {kind!r} takes no setting")
    if not text.isdecimal() or len(text) > 9:
        raise AgentError(f"the setting of {kind!r} is a whole number, as in {kind}:5, not {text!r}")
    return int(text)
