"""The spaces of one game."""

import copy

import numpy as np
from gymnasium import spaces

from udom_env.core.rule_range import RuleRange
from udom_env.core.ruleset import Ruleset


def observation_space(rules: Ruleset | RuleRange) -> spaces.Box:
    """A range's features that show its rules run from 0 to 1."""
    variants = rules.variants if isinstance(rules, RuleRange) else [rules]
    bounds = np.array([[(it.least, it.most) for it in each.features] for each in variants])
    low, high = np.zeros_like(rules.feature_scales), np.ones_like(rules.feature_scales)
    own = bounds.shape[1]
    low[:own], high[:own] = bounds[..., 0].min(axis=0), bounds[..., 1].max(axis=0)
    low, high = ((it / rules.feature_scales).astype(np.float32) for it in (low, high))
    return spaces.Box(low, high, dtype=np.float32)


def batch_box(single: spaces.Box, count: int) -> spaces.Box:
    """As Gymnasium's `batch_space`, but its rows share their bounds, which are read-only.

    Bounds of its own would take a game more memory than its state and observation together.
    """
    low, high = (np.broadcast_to(it, (count, *it.shape)) for it in (single.low, single.high))
    box = spaces.Box(low, high, dtype=np.float32, seed=copy.deepcopy(single.np_random))
    for bound in ("low", "high", "bounded_below", "bounded_above"):
        setattr(box, bound, np.broadcast_to(getattr(single, bound), box.shape))
    return box


def action_space(rules: Ruleset | RuleRange) -> "spaces.Discrete[np.int64]":
    return spaces.Discrete(len(rules.action_names))
