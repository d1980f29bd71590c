"""A trained network's play."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from udom_agents.errors import AgentError, RunError
from udom_agents.players.checkpoints import Checkpoint, checkpoint_of, read_checkpoint
from udom_agents.players.numpy_mlp import NumpyMLP, best_actions
from udom_env import RulesError, Ruleset, View
from udom_env.compile.records import Array
from udom_env.core.shown_rules import shown_features, values_of

FOLDER = Path(__file__).with_name("baselines")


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


class Greedy:
    """The rules must have the checkpoint's actions, and its game's features.

    Raises RulesError if they make a choice that it has no feature for.
    """

    def __init__(self, checkpoint: Checkpoint, rules: Ruleset) -> None:
        header = checkpoint.header
        self._network, self._encode = checkpoint.network, header.encoder()
        self._masked = header.masked
        # Five points of Morale must look to the network as they did in training.
        ratios = rules.feature_scales / np.array(list(header.game_features.values()))
        self._rescaling = None if (ratios == 1).all() else ratios.astype(np.float32)
        keys = [rule.key for rule in header.shown]
        self._shown = shown_features(header.shown, values_of(rules, keys)) if keys else None
        self._memory = np.zeros((0, header.graph.memory if header.graph else 0), np.float32)
        self.has_memory = bool(self._memory.shape[1])

    def act(self, view: View) -> Array:
        observations = view.observations
        if self._rescaling is not None:
            observations = observations * self._rescaling
        if self._shown is not None:
            observations = np.hstack([observations, np.tile(self._shown, (len(view), 1))])
        scores = self._scores(self._encode(observations), view)
        return best_actions(scores, view.masks if self._masked else None)

    def _scores(self, inputs: Array, view: View) -> Array:
        if isinstance(self._network, NumpyMLP):
            return self._network.scores(inputs)
        if (missing := view.games.max(initial=-1) + 1 - len(self._memory)) > 0:
            self._memory = np.pad(self._memory, ((0, missing), (0, 0)))
        if self.has_memory:
            self._memory[view.games[view.episode_starts]] = 0
        scores, self._memory[view.games] = self._network.step(inputs, self._memory[view.games])
        return scores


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
