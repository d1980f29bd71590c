"""A trained network that chooses actions, in NumPy alone."""

import itertools
from collections.abc import Callable, Mapping

import numpy as np

from udom_env.engine.records import Array

_ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": lambda values: np.maximum(values, np.zeros(values.shape[-1], np.float32), out=values),
    "tanh": lambda values: np.tanh(values, out=values),
}
# BLAS rounds differently for matrices of different shapes, which could flip a close choice.
# So every product has this many rows, and a state gets the same action in any batch.
_BLOCK = 64
_ROWS_AT_ONCE = 16 * _BLOCK  # few enough to stay in the processor's cache


class Network:
    """The layers `actor.0` onwards. Raises ValueError if their shapes do not join up."""

    def __init__(
        self, tensors: Mapping[str, Array], activation: str, inputs: int, outputs: int, masked: bool
    ) -> None:
        self._masked = masked
        self._activate = _ACTIVATIONS[activation]
        self._layers: list[tuple[Array, Array]] = []
        width = inputs
        for depth in itertools.count():
            weight, bias = (tensors.get(f"actor.{depth}.{kind}") for kind in ("weight", "bias"))
            if weight is None or bias is None:
                break
            if bias.ndim != 1 or weight.shape != (len(bias), width):
                raise ValueError(f"layer {depth} does not fit the one before it")
            self._layers.append((np.ascontiguousarray(weight.T), bias.copy()))
            width = len(bias)
        if not self._layers or width != outputs:
            raise ValueError("the layers do not end in one score for each action")

    def best_actions(self, observations: Array, masks: Array) -> Array:
        """For each row, the highest-scoring action: of the legal ones, if it learnt with masks."""
        actions = np.zeros(len(observations), np.int64)
        for first in range(0, len(observations), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            scores = self._scores(observations[rows])
            if self._masked:
                scores = np.where(masks[rows], scores, -np.inf)
            actions[rows] = scores.argmax(axis=1)
        return actions

    def _scores(self, observations: Array) -> Array:
        rows, features = observations.shape
        padded = np.zeros((rows + -rows % _BLOCK, features), np.float32)
        padded[:rows] = observations
        values = padded.reshape(-1, _BLOCK, features)
        for depth, (weight, bias) in enumerate(self._layers):
            values = (self._activate(values) if depth else values) @ weight
            values += bias
        return values.reshape(len(padded), -1)[:rows]
