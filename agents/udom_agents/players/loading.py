"""From what a user types after `--agent` to an agent."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from udom_agents.errors import AgentError, CodeNotFoundError
from udom_agents.players.basic import Agent, OptimalAgent, RandomAgent
from udom_agents.players.explorer import Explorer
from udom_agents.players.language import LanguageAgent, LanguageModel
from udom_agents.players.planner import Planner
from udom_agents.players.scripted import ScriptedAgent
from udom_agents.plugins import AGENTS, Plugin, plugins, register
from udom_agents.user_code import is_reference, load_reference, source_of
from udom_env import Ruleset, TooLargeError
from udom_env.core.registry import preset_names, script_names
from udom_env.files.names import fold, suggest
from udom_env.solver import Solution, solve

GENERAL_AGENTS = {  # those that play any game
    "random": "takes each legal action with the same chance",
    "explorer": "plays well, but picks its way without knowing the map",
    "planner": "tries each action in rollouts; slow, but needs no solve",
    "optimal": "best play, from the exact solver",
    "pretrained": "a small network that comes with the package, for each id's preset",
    "hf": "as hf:MODEL, an open language model that plays the move it finds likeliest",
}
_RULES_FILES = (".yaml", ".yml", ".json")


def register_agent(name: str, agent: Callable[..., Any] | str) -> None:
    """Make `name` an agent of every command, in this process and its workers.

    `agent` is a class that is built as `MyAgent(rules, seed)`, a function from prompt to reply, or
    a reference such as `"my_package:MyAgent"`. `udom list` shows its docstring's first line.
    """
    register(AGENTS, name, agent, lambda it: it in GENERAL_AGENTS or it in script_names())


def plugin_of(name: str) -> Plugin | None:
    return None if fold(name) in GENERAL_AGENTS else plugins(AGENTS).get(fold(name))


def make_agent(
    name: str, rules: Ruleset, seed: int = 0, *, solver: Callable[[], Solution] | None = None
) -> Agent:
    """A built-in agent (`threshold:5` gives one a setting), a training run, a `model.zip` of
    Stable-Baselines3's, or a class or a language model as `file.py:name` or `package.module:name`.

    Agents that need the optimum call `solver` for it, or else solve the rules.
    """
    if is_code(name):
        return _own_agent(name, rules, seed)
    if is_zip(name):
        from udom_agents.players.sb3_model import SB3Agent

        return SB3Agent(Path(name), rules)
    kind, _, setting = fold(name).partition(":")
    scripts = rules.game.scripts
    if kind in scripts:
        takes_one = scripts[kind].settings is not None
        return ScriptedAgent(rules, scripts[kind], _setting(kind, setting, takes_one))
    if kind == "planner":
        return Planner(rules, seed, _setting(kind, setting, takes_one=True))
    if kind == "random":
        _setting(kind, setting, takes_one=False)
        return RandomAgent(rules, seed)
    if kind in ("explorer", "optimal"):
        _setting(kind, setting, takes_one=False)
        return _informed(kind, rules, seed, solver)
    if kind == "pretrained":
        from udom_agents.players.learned import pretrained_agent

        _setting(kind, setting, takes_one=False)
        return pretrained_agent(rules)
    if kind == "hf":
        from udom_agents.players.move_scoring import load_scorer  # torch is slow to import

        if not setting:
            raise AgentError("name the model, as in hf:HuggingFaceTB/SmolLM2-135M-Instruct")
        scorer = load_scorer(name.strip().partition(":")[2])
        return LanguageAgent(rules, seed, LanguageModel(scorer.reply), name)
    if plugin := plugins(AGENTS).get(kind):
        _setting(kind, setting, takes_one=False)
        return _build(plugin.load(), kind, rules, seed)
    if name.endswith(".py"):
        raise AgentError(f"{name}: name the class or function too, as in {name}:MyAgent")
    if is_run(name):
        from udom_agents.players.learned import LearnedAgent

        return LearnedAgent(Path(name), rules)
    hint = suggest(kind, [*GENERAL_AGENTS, *scripts, *plugins(AGENTS)])
    if name.lower().endswith(_RULES_FILES) or kind in preset_names():
        hint = "give RULES before --agent"
    raise AgentError(
        f"{name!r} is not an agent, a training run, a model.zip or file.py:Class; {hint}"
    )


def is_run(name: str) -> bool:
    """Whether `make_agent` takes a name for a training run. A built-in name wins over a folder."""
    is_other_file = name.lower().endswith((".py", *_RULES_FILES)) or is_zip(name)
    return not is_other_file and Path(name).exists() and not _is_registered(name)


def is_code(name: str) -> bool:
    """Whether it is a user's class. A built-in name or a folder wins over a module."""
    in_a_file = name.rpartition(":")[0].endswith(".py")
    return in_a_file or (
        is_reference(name) and not _is_registered(name) and not Path(name).exists()
    )


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip") and not Path(name).is_dir()


def file_of(name: str) -> Path | None:
    """What an agent is made from: its code, its weights, or nothing if it is built in."""
    if is_code(name):
        return source_of(name)
    if is_run(name):
        from udom_agents.players.checkpoints import checkpoint_of  # slow to import

        return checkpoint_of(Path(name))
    return Path(name) if is_zip(name) and Path(name).is_file() else None


def _is_registered(name: str) -> bool:
    kind = fold(name).partition(":")[0]
    return kind in GENERAL_AGENTS or kind in plugins(AGENTS) or kind in script_names()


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


def _own_agent(reference: str, rules: Ruleset, seed: int) -> Agent:
    try:
        agent_class = load_reference(reference)
    except CodeNotFoundError as error:
        raise AgentError(str(error)) from None
    return _build(agent_class, reference.rpartition(":")[2], rules, seed)


def _build(found: Any, name: str, rules: Ruleset, seed: int) -> Agent:
    if isinstance(found, type):
        if not hasattr(found, "act"):
            raise AgentError(f"{name} must be a class with an act(view) method")
        _check_takes(found, 2, f"{name} must be built as {name}(rules, seed)")
        agent: Agent = found(rules, seed)
        return agent
    model = found if isinstance(found, LanguageModel) else LanguageModel(found)
    wanted = "a class with an act(view) method, or a function from a prompt to a reply"
    _check_takes(model.function, 1, f"{name} must be {wanted}")
    if list(inspect.signature(model.function).parameters) == ["task"]:
        raise AgentError(
            f"{name}(task) is a learner; list it in a suite as {{learner: FILE:{name}}}"
        )
    return LanguageAgent(rules, seed, model, name)


def _check_takes(function: Any, arguments: int, fault: str) -> None:
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        raise AgentError(fault) from None
