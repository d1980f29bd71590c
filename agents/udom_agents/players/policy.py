"""A function of observations and masks, as an agent."""

from collections.abc import Callable
from typing import Any

import numpy as np

from udom_env import Ruleset, View
from udom_env.compile.records import Array


class PolicyAgent:
    """The function gives actions or probabilities, and sees the units of the rules it `learnt`."""

    def __init__(self, policy: Callable[[Array, Array], Any], learnt: Ruleset, seed: int) -> None:
        self._policy, self._learnt, self._generator = policy, learnt, np.random.default_rng(seed)

    def probabilities(self, view: View) -> Array:
        """Or actions, which the solver takes for sure ones."""
        units = (view.rules.feature_scales / self._learnt.feature_scales).astype(np.float32)
        answer = self._policy(view.observations * units, view.masks.astype(np.bool_))
        return np.asarray(answer.detach().cpu() if hasattr(answer, "detach") else answer)

    def act(self, view: View) -> Array:
        if (answer := self.probabilities(view)).shape != view.masks.shape:
            return answer
        sums = answer.cumsum(axis=1, dtype=np.float64)
        if not (np.allclose(sums[:, -1], 1, atol=1e-4) and (answer >= 0).all()):
            raise ValueError("a policy's probabilities must be 0 or more, and sum to 1")
        actions: Array = (sums > self._generator.random((len(view), 1)) * sums[:, -1:]).argmax(1)
        return actions
