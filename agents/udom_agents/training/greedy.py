"""A checkpoint's play under one set of rules."""

import numpy as np

from udom_agents.training.checkpoints import Checkpoint
from udom_agents.training.numpy_mlp import NumpyMLP, best_actions
from udom_agents.training.settings import uses_masks
from udom_env import Ruleset, View
from udom_env.compile.records import Array
from udom_env.core.shown_rules import shown_features, values_of


class Greedy:
    """The rules must have the checkpoint's actions, and its game's features.

    Raises RulesError if they make a choice that it has no feature for.
    """

    def __init__(self, checkpoint: Checkpoint, rules: Ruleset) -> None:
        header = checkpoint.header
        self._network, self._encode = checkpoint.network, header.encoder()
        self._masked = uses_masks(header.algorithm)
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
