"""The spaces of one game."""

import numpy as np
from gymnasium import spaces

from udom_env.ruleset import Ruleset


def observation_space(rules: Ruleset) -> spaces.Box:
    features = rules.tables.features
    high = np.array([(f.most or f.scale) / f.scale for f in features], np.float32)
    return spaces.Box(np.zeros_like(high), high, dtype=np.float32)


def action_space(rules: Ruleset) -> "spaces.Discrete[np.int64]":
    return spaces.Discrete(len(rules.action_names))
