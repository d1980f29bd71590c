"""The spaces of one game, and the checks that every environment shares."""

import numpy as np
from gymnasium import spaces

from udom_env.ruleset import Ruleset

RENDER_MODES = ("ansi",)
RENDER_FPS = 2


def observation_space(rules: Ruleset) -> spaces.Box:
    features = rules.tables.features
    high = np.array([(f.most or f.scale) / f.scale for f in features], np.float32)
    return spaces.Box(np.zeros_like(high), high, dtype=np.float32)


def action_space(rules: Ruleset) -> "spaces.Discrete[np.int64]":
    return spaces.Discrete(len(rules.action_names))


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"unknown render_mode {mode!r}; choose from {', '.join(RENDER_MODES)}")
    return mode
