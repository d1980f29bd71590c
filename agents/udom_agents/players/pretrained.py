"""The trained networks that come with the package: one for each id's preset."""

from pathlib import Path

from udom_agents.players.learned import LearnedAgent
from udom_agents.players.protocol import AgentError
from udom_env import Ruleset

FOLDER = Path(__file__).with_name("baselines")


def pretrained_agent(rules: Ruleset) -> LearnedAgent:
    """The baseline that has these rules' actions and features, whatever their numbers are."""
    presets = list(rules.game.environments.values())
    faults = []
    for preset in sorted(presets, key=lambda name: name != rules.name):
        try:
            return LearnedAgent(FOLDER / f"{preset}.safetensors", rules, name="it")
        except AgentError as error:
            faults.append(error)
    raise AgentError(
        f"pretrained plays {', '.join(presets)}, and rules that only change their numbers; "
        f"{faults[0]}. `udom train` makes an agent for any rules"
    )
