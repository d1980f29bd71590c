"""A trained network's play."""

import os
from collections.abc import Sequence
from pathlib import Path

from udom_agents.players.protocol import AgentError
from udom_agents.training.checkpoints import read_checkpoint
from udom_agents.training.errors import RunError
from udom_agents.training.greedy import Greedy
from udom_agents.training.runs import checkpoint_of
from udom_env import RulesError, Ruleset, View
from udom_env.compile.records import Array


class LearnedAgent:
    """Takes the action that the network rates highest, which without masks may be a masked one.

    `path` is a run's folder, which means its best checkpoint, or one checkpoint file. One that
    was trained across a range of rules is shown the values that `rules` have.
    """

    def __init__(self, path: str | os.PathLike[str], rules: Ruleset) -> None:
        try:
            checkpoint = read_checkpoint(checkpoint_of(Path(path)))
        except RunError as error:
            raise AgentError(str(error)) from None
        header = checkpoint.header
        differences = [
            _difference(kind, trained, given)
            for kind, trained, given in [
                ("actions", tuple(header.actions), rules.action_names),
                ("features", tuple(header.game_features), rules.feature_names),
            ]
            if trained != given
        ]
        if differences:
            raise AgentError(
                f"{path} was trained on {header.rules_name} and does not fit {rules.name}: "
                + "; ".join(differences)
            )
        try:
            self._greedy = Greedy(checkpoint, rules)
        except RulesError as error:
            raise AgentError(f"{path} does not fit {rules.name}: {error}") from None
        self.has_memory = self._greedy.has_memory

    def act(self, view: View) -> Array:
        return self._greedy.act(view)


def _difference(kind: str, trained: Sequence[str], given: Sequence[str]) -> str:
    parts = []
    if missing := [name for name in trained if name not in given]:
        parts.append(f"these rules lack its {kind} {_some(missing)}")
    if unknown := [name for name in given if name not in trained]:
        parts.append(f"it does not know the {kind} {_some(unknown)}")
    return ", and ".join(parts) or f"the {kind} are in another order"


def _some(names: list[str]) -> str:
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(map(repr, names[:3])) + more
