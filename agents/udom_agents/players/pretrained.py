"""The trained networks that come with the package: one for each id's preset."""

from pathlib import Path

from udom_agents.players.learned import LearnedAgent
from udom_agents.players.protocol import AgentError
from udom_agents.training.checkpoints import read_checkpoint
from udom_env import Ruleset

FOLDER = Path(__file__).with_name("baselines")


def pretrained_agent(rules: Ruleset) -> LearnedAgent:
    """The baseline that has these rules' actions and features, whatever their numbers are."""
    presets = [
        it for it in rules.entry.environments.values() if (FOLDER / f"{it}.safetensors").exists()
    ]
    if not presets:
        raise AgentError(f"no agent comes trained for {rules.game.name}; `udom train` makes one")
    for path in (FOLDER / f"{preset}.safetensors" for preset in presets):
        header = read_checkpoint(path).header
        if (*header.actions, *header.features) == (*rules.action_names, *rules.feature_names):
            return LearnedAgent(path, rules)
    raise AgentError(
        f"pretrained does not know the actions and features of {rules.name}. It plays "
        f"{', '.join(presets)}, and rules that only change their numbers; "
        "`udom train` makes an agent for any rules"
    )
