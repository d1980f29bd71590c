"""Starting a batch for a learner, and reading the episodes that a step has ended."""

from typing import NamedTuple

import numpy as np

from udom_env import RuleRange, Ruleset
from udom_env.compile.records import Array
from udom_env.runtime.batch import Batch
from udom_env.runtime.env_runtime import PLAYING, TRUNCATED


class Endings(NamedTuple):
    """The games that ended in one step, as they stood before they started anew."""

    rows: Array
    observations: Array
    timed_out: Array
    steps: Array
    counters: Array
    masks: Array


def start_games(rules: Ruleset | RuleRange, count: int, generator: np.random.Generator) -> Batch:
    batch = Batch(rules, count)
    batch.seed(generator.integers(2**63, size=count).tolist())
    batch.reset()
    return batch


def endings_of(batch: Batch, observations: Array) -> Endings:
    rows = np.flatnonzero(batch.status != PLAYING)
    return Endings(
        rows,
        observations[rows],
        batch.status[rows] == TRUNCATED,
        batch.runtimes["steps"][rows],
        batch.counters[rows],
        batch.masks[rows],
    )
