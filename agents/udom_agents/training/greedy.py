"""A checkpoint's play under one set of rules."""

import numpy as np

from udom_agents.training.checkpoints import Checkpoint
from udom_env import Ruleset, View
from udom_env.engine.records import Array
from udom_env.shown_rules import shown_features, values_of


class Greedy:
    """The rules must have the checkpoint's actions, and its game's features.

    Raises RulesError if they make a choice that it has no feature for.
    """

    def __init__(self, checkpoint: Checkpoint, rules: Ruleset) -> None:
        header, self._network = checkpoint.header, checkpoint.network()
        # Five points of Morale must look to the network as they did in training.
        ratios = rules.feature_scales / np.array(list(header.game_features.values()))
        self._rescaling = None if (ratios == 1).all() else ratios.astype(np.float32)
        keys = [rule.key for rule in header.shown]
        self._shown = shown_features(header.shown, values_of(rules, keys)) if keys else None

    def act(self, view: View) -> Array:
        observations = view.observations
        if self._rescaling is not None:
            observations = observations * self._rescaling
        if self._shown is not None:
            observations = np.hstack([observations, np.tile(self._shown, (len(view), 1))])
        return self._network.best_actions(observations, view.masks)
