"""The render modes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from udom_env.render.moment import Step, moment_of
from udom_env.runtime.batch import Batch
from udom_env.runtime.narration import situation, tell_step

VECTOR_RENDER_MODES = ("ansi", "rgb_array")
RENDER_MODES = (*VECTOR_RENDER_MODES, "human")
RENDER_FPS = 2


def checked_render_mode(mode: str | None, modes: Sequence[str]) -> str | None:
    if mode is not None and mode not in modes:
        raise ValueError(f"unknown render_mode {mode!r}; choose from {', '.join(modes)}")
    return mode


def rendered(mode: str, batch: Batch, last: Step | None, row: int = 0) -> Any:
    """One game as text or as an array."""
    if batch.rule_range:
        last = last and Step(last.before.alone(row), last.action)
        batch, row = batch.alone(row), 0
    if mode == "ansi":
        return "\n".join([*(tell_step(*last, row) if last else ()), situation(batch, row)])
    from udom_env.render.frame import draw_frame  # Pillow and SciPy are slow to import

    return np.array(draw_frame(batch.rules, moment_of(batch, last, row)))
