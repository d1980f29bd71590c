"""An agent from the user's own Python file."""

import importlib.util
import inspect
import sys
from pathlib import Path

from udom_agents.players.protocol import Agent, AgentError
from udom_env import Ruleset
from udom_env.files.names import suggest


def load_custom_agent(path: Path, class_name: str, rules: Ruleset, seed: int) -> Agent:
    """Runs the file. An error in the user's code keeps its traceback, which they will need."""
    if not path.is_file():
        raise AgentError(f"{path}: no such file")
    spec = importlib.util.spec_from_file_location(f"udom_custom_{path.stem}", path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # so that it can import its neighbours
    spec.loader.exec_module(module)
    classes = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and hasattr(value, "act")
    }
    if class_name not in classes:
        hint = suggest(class_name, classes)
        raise AgentError(f"{path} has no class {class_name!r} with an act(view) method; {hint}")
    try:
        inspect.signature(classes[class_name]).bind(rules, seed)
    except TypeError:
        raise AgentError(f"{class_name} must be built as {class_name}(rules, seed)") from None
    agent: Agent = classes[class_name](rules, seed)
    return agent
