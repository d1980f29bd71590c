"""Restarts: some training episodes begin where an earlier one had got to.

A policy that has found a small, safe return stops visiting whatever lies behind a danger, and so
never learns that it pays. An archive of states, as in Go-Explore, lets it practise there anyway.
Values flow back from those states to the true start. Nothing here knows any game.
"""

from collections.abc import Sequence

import numpy as np

from udom_env.compile.jit import kernel
from udom_env.compile.records import Array

_MOST_LEVELS = 4  # into which a count above 0 is cut
_SLOTS = 32  # in each half of a cell
_VISIT_DECAY = 0.99  # at each `add`, so that a cell counts as rare again once play has left it


class StateArchive:
    """A cell is one level of one feature, such as "has the key" or "Morale is low".

    Half of a cell's states were seen lately. The others are those reached in the fewest steps:
    restarts only lead onwards, so a choice that the policy has dropped would otherwise be left with
    nothing but endings to practise on.

    `steps` and `parts` are live arrays with a row for each environment, which make up its state.
    """

    def __init__(
        self, scales: Array, steps: Array, parts: Sequence[Array], rng: np.random.Generator
    ) -> None:
        self._live, self._rng = [steps, *parts], rng
        self._levels = np.clip(scales, 1, _MOST_LEVELS).astype(np.int64)
        self._first_cells = np.cumsum(self._levels + 1) - (self._levels + 1)
        cells = int((self._levels + 1).sum())
        self._stored = [np.zeros((cells, 2 * _SLOTS, *it.shape[1:]), it.dtype) for it in self._live]
        self._filled, self._visits = np.zeros(cells, np.bool_), np.zeros(cells)
        self._summed_weights = np.zeros(cells)

    def __bool__(self) -> bool:
        return bool(self._summed_weights[-1])

    def add(self, observations: Array) -> None:
        """Offer each cell that some environment is in a random one's state, and the earliest's."""
        steps, order = self._live[0].copy(), self._rng.permutation(len(observations))
        anyone, earliest = np.full((2, len(self._filled)), -1)
        self._visits *= _VISIT_DECAY
        layout = self._levels, self._first_cells
        _visit(observations, steps, order, *layout, anyone, earliest, self._visits)
        cells = np.flatnonzero(anyone >= 0)
        for cell in cells[~self._filled[cells]]:
            self._store(cell, slice(None), earliest[cell])
        self._filled[cells] = True
        slot = int(self._rng.integers(_SLOTS))
        self._store(cells, slot, anyone[cells])
        sooner = cells[steps[earliest[cells]] <= self._stored[0][cells, _SLOTS + slot]]
        self._store(sooner, _SLOTS + slot, earliest[sooner])
        # Count-based exploration: the less a cell is visited, the more often it is drawn.
        self._summed_weights = np.cumsum(self._filled / np.sqrt(self._visits + 1))

    def restore(self, rows: Array) -> None:
        """Put each of these environments in a state that is drawn from the archive."""
        draws = self._rng.random(len(rows)) * self._summed_weights[-1]
        cells = np.searchsorted(self._summed_weights, draws, side="right")
        slots = self._rng.integers(2 * _SLOTS, size=len(rows))
        for stored, live in zip(self._stored, self._live, strict=True):
            live[rows] = stored[cells, slots]

    def _store(self, cells: Array, slots: int | slice, rows: Array) -> None:
        for stored, live in zip(self._stored, self._live, strict=True):
            stored[cells, slots] = live[rows]


@kernel
def _visit(
    observations: Array,
    steps: Array,
    order: Array,
    levels: Array,
    first_cells: Array,
    anyone: Array,
    earliest: Array,
    visits: Array,
) -> None:
    """Count each cell's visitors, and note the last of them and the one with the fewest steps."""
    for row in order:
        for feature in range(len(levels)):
            level = int(np.ceil(observations[row, feature] * levels[feature]))
            cell = first_cells[feature] + min(max(level, 0), levels[feature])
            anyone[cell] = row
            if earliest[cell] < 0 or steps[row] < steps[earliest[cell]]:
                earliest[cell] = row
            visits[cell] += 1
