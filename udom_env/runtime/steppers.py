"""The environments' ways of stepping a batch, with as little Python as will do.

Unlike `Batch.step`, they write into the batch's `masks`, and trust the types of its arrays.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from udom_env.compile.jit import unchecked
from udom_env.compile.records import Array
from udom_env.runtime.batch import NO_COUNTS, NO_FLAGS, NO_MASKS, Batch
from udom_env.runtime.env_runtime import TERMINATED
from udom_env.runtime.loops import step_games
from udom_env.runtime.threads import TAKEN, StepThreadPool, unshared

# NumPy would look a type's dtype up each time.
_BOOL, _INT8, _INT64, _FLOAT32 = map(np.dtype, (np.bool_, np.int8, np.int64, np.float32))


class SingleStepper:
    """For a batch of one. Make another when any of the batch's arrays is replaced."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        observations = np.zeros((1, batch.feature_count), _FLOAT32)
        self.mask, self.counters = batch.masks[0], batch.counters[0]  # live views
        self._observation: Array = observations[0]
        self._action, self._reward = np.zeros(1, _INT64), np.zeros(1)
        self._progress, *waiting = unshared()
        arguments = (
            *batch.in_play(),
            self._action,
            observations,
            self._reward,
            NO_COUNTS,
            NO_MASKS,
            NO_FLAGS,
            self._progress,
            *waiting,
        )
        self._step = partial(unchecked(batch.compiled(step_games), arguments), *arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return SingleStepper, (self._batch,)

    def step(self, action: int) -> tuple[Array, float]:
        """The observation and the reward. The action must be in the space."""
        self._action[0], self._progress[TAKEN] = action, 0
        self._step()
        return self._observation.copy(), self._reward.item()

    def restart(self) -> Array:
        """As `Batch.reset`. Returns the observation."""
        self._batch.status[0] = TERMINATED
        return self.step(0)[0]


class Outputs(NamedTuple):
    """What `step_games` fills, in its order."""

    observations: Array
    rewards: Array
    counts: Array
    masks: Array
    flags: Array

    @classmethod
    def for_(cls, batch: Batch) -> "Outputs":
        """New arrays. `flags` has a row for each key of the info, and then for each ending."""
        size, counters = len(batch.status), len(batch.rules.counter_names)
        return cls(
            np.empty((size, batch.feature_count), _FLOAT32),
            np.empty(size),
            np.empty((size, counters), _INT64),
            np.empty(batch.masks.shape, _INT8),
            np.empty((counters + 3, size), _BOOL),
        )


class VectorStepper:
    """For batches of one game's rules."""

    def __init__(self, threads: int) -> None:
        self.threads = StepThreadPool(threads)
        self._step: Callable[..., int] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return VectorStepper, (self.threads.size,)

    def step(self, batch: Batch, actions: Any, outputs: Outputs) -> None:
        arguments, size = (*batch.in_play(), batch.checked(actions), *outputs), len(batch.status)
        if self._step is None:
            self._step = unchecked(batch.compiled(step_games), (*arguments, *unshared()))
        if self.threads.run(self._step, arguments, size) < 0:
            raise batch.outside_the_space(actions)
