"""Many games that start anew within the step that ends them, as learners want."""

from typing import Any, NamedTuple

import numpy as np

from udom_env import Ruleset, View
from udom_env.engine.batch import Batch
from udom_env.engine.records import Array, take
from udom_env.engine.seat import PLAYING, TRUNCATED


class Endings(NamedTuple):
    """The games that ended in one step, as they stood before they started anew."""

    rows: Array
    observations: Array
    timed_out: Array
    steps: Array
    counters: Array
    masks: Array


def start_games(rules: Ruleset, count: int, generator: np.random.Generator) -> Batch:
    batch = Batch(rules, count)
    batch.seed(generator.integers(2**63, size=count).tolist())
    batch.reset()
    return batch


def advance(batch: Batch, actions: Any) -> tuple[Array, Array, Endings]:
    """Observations, rewards and endings."""
    observations, rewards = batch.step(actions)
    rows = np.flatnonzero(batch.status != PLAYING)
    endings = Endings(
        rows,
        observations[rows],
        batch.status[rows] == TRUNCATED,
        batch.seats["steps"][rows],
        batch.counters[rows],
        batch.masks[rows],
    )
    if len(rows):
        batch.reset(rows)
        fresh = View(batch.rules, take(batch.states, rows), batch.masks[rows])
        observations[rows] = fresh.observations
    return observations, rewards, endings
