"""The floor of every scale."""

import numpy as np

from udom_env import Ruleset, View
from udom_env.compile.records import Array


class RandomAgent:
    """Takes each legal action with the same chance."""

    def __init__(self, rules: Ruleset, seed: int) -> None:
        self._generator = np.random.default_rng(seed)

    def act(self, view: View) -> Array:
        return pick_evenly(view.masks, self._generator)

    def probabilities(self, view: View) -> Array:
        """The same policy in the form that `policy_value` needs."""
        chances: Array = view.masks / view.masks.sum(axis=1, keepdims=True)
        return chances


def pick_evenly(masks: Array, generator: np.random.Generator) -> Array:
    """One marked column from each row."""
    marked_so_far = masks.cumsum(axis=1)
    picks = generator.integers(marked_so_far[:, -1])
    actions: Array = (marked_so_far > picks[:, None]).argmax(axis=1)
    return actions
