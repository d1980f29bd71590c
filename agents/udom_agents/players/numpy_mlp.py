"""A trained multilayer perceptron that plays in NumPy alone, since torch is slow to import."""

import itertools
from collections.abc import Callable, Mapping

import numpy as np
from scipy.special import expit, ndtr

from udom_env.compile.records import Array

# By the names of torch's modules, in lower case, and with their default parameters.
ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": lambda values: np.maximum(values, np.zeros(values.shape[-1], np.float32), out=values),
    "tanh": lambda values: np.tanh(values, out=values),
    "leakyrelu": lambda values: np.maximum(values, 0.01 * values),
    "elu": lambda values: np.maximum(values, np.expm1(np.minimum(values, 0))),
    "gelu": lambda values: values * ndtr(values),
    "silu": lambda values: values * expit(values),
    "sigmoid": expit,
}
# BLAS rounds differently for matrices of different shapes, which could flip a close choice.
# So every product has this many rows, and a state gets the same action in any batch.
_BLOCK = 64
_ROWS_AT_ONCE = 16 * _BLOCK  # few enough to stay in the processor's cache


class NumpyMLP:
    """The layers `actor.0` onwards. Raises ValueError if their shapes do not join up."""

    def __init__(self, tensors: Mapping[str, Array], activation: str) -> None:
        self._activate = ACTIVATIONS[activation]
        self._layers: list[tuple[Array, Array]] = []
        for depth in itertools.count():
            weight, bias = (tensors.get(f"actor.{depth}.{kind}") for kind in ("weight", "bias"))
            if weight is None or bias is None:
                break
            follows = not depth or weight.shape[1:] == self._layers[-1][1].shape
            if weight.ndim != 2 or bias.shape != weight.shape[:1] or not follows:
                raise ValueError(f"layer {depth} does not fit the one before it")
            self._layers.append((np.ascontiguousarray(weight.T), bias.copy()))
        if not self._layers:
            raise ValueError("it has no layers")
        self.sizes = len(self._layers[0][0]), len(self._layers[-1][1])  # of inputs and of actions

    def scores(self, inputs: Array) -> Array:
        """One row for each row of the inputs, and one column for each action."""
        scores = np.empty((len(inputs), self.sizes[1]), np.float32)
        for first in range(0, len(inputs), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            scores[rows] = self._forward(inputs[rows])
        return scores

    def _forward(self, inputs: Array) -> Array:
        rows, features = inputs.shape
        padded = np.zeros((rows + -rows % _BLOCK, features), np.float32)
        padded[:rows] = inputs
        values = padded.reshape(-1, _BLOCK, features)
        for depth, (weight, bias) in enumerate(self._layers):
            values = (self._activate(values) if depth else values) @ weight
            values += bias
        return values.reshape(len(padded), -1)[:rows]


def best_actions(scores: Array, masks: Array | None) -> Array:
    """Each row's highest-scoring action: of the legal ones, if there are masks."""
    actions: Array = (scores if masks is None else np.where(masks, scores, -np.inf)).argmax(axis=1)
    return actions
