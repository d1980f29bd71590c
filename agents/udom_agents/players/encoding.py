"""Thermometer encoding, which makes a rule such as "retreat below 4 Morale" easy to learn.

A count, such as Morale, keeps its own column and gets some more. Its range is cut into that many
equal parts, and each new column says how much of one part is filled.
"""

import numpy as np

from udom_env.compile.intrinsics import unsigned
from udom_env.compile.jit import kernel
from udom_env.compile.records import Array

MOST_THERMOMETER = 256


class Thermometer:
    """A count gets a column for each of its units, up to `most`. Flags get none."""

    def __init__(self, scales: Array, most: int) -> None:
        columns = np.where(scales > 1, np.minimum(scales, most), 0).astype(np.int64)
        self.parts = columns  # that each feature gets
        self._counts = np.flatnonzero(columns)
        self._columns = columns[self._counts]
        self.size = len(scales) + int(columns.sum())

    def __call__(self, observations: Array) -> Array:
        """The observations, with the new columns after their own."""
        if not len(self._counts):
            return observations
        inputs = np.empty((len(observations), self.size), np.float32)
        _encode(observations, self._counts, self._columns, inputs)
        return inputs


@kernel
def _encode(observations: Array, counts: Array, columns: Array, inputs: Array) -> None:
    empty, full = np.float32(0), np.float32(1)
    for row in range(len(observations)):
        first = observations.shape[1]
        for feature in range(first):
            inputs[row, feature] = observations[row, feature]
        for index in range(len(counts)):
            filled = observations[row, counts[index]] * np.float32(columns[index])
            for part in range(columns[index]):
                share = filled - np.float32(part)
                inputs[row, unsigned(first + part)] = min(max(share, empty), full)
            first += columns[index]
