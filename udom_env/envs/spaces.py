"""The spaces of one game."""

import copy

import numpy as np
from gymnasium import spaces

from udom_env.engine.records import Array
from udom_env.rule_range import RuleRange
from udom_env.ruleset import Ruleset


def observation_space(rules: Ruleset | RuleRange) -> spaces.Box:
    if isinstance(rules, RuleRange):
        tables = rules.tables
        own = (tables.rescaling * [_highest(variant) for variant in rules.variants]).max(axis=0)
        high = np.concatenate([own, np.ones_like(tables.shown[0])])
    else:
        high = _highest(rules)
    return spaces.Box(np.zeros_like(high), high, dtype=np.float32)


def _highest(rules: Ruleset) -> Array:
    return np.array([(f.most or f.scale) / f.scale for f in rules.tables.features], np.float32)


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
