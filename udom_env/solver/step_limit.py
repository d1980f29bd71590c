"""Whether `max_steps`, which exact values leave out, makes a difference to some way of playing."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from udom_env.core.ruleset import Ruleset
from udom_env.runtime.batch import Batch
from udom_env.runtime.env_runtime import PLAYING, TRUNCATED
from udom_env.runtime.view import View

_FIRST_GAMES, _GAMES = 500, 10_000
_LONGEST = 20_000  # steps that are worth watching


def meets_step_limit(rules: Ruleset, act: Callable[[View], ArrayLike], mean_steps: float) -> bool:
    """Whether the limit cuts off any of 10,000 seeded games.

    Those are played only if one of 500 lasts half as long. `mean_steps` is the mean with no limit.
    """
    if 2 * mean_steps > rules.max_steps:
        return True
    if rules.max_steps > _LONGEST:  # such a tail would show in the mean
        return 10 * mean_steps > rules.max_steps
    return _any_lasts(rules, act, _FIRST_GAMES, rules.max_steps // 2) and _any_lasts(
        rules, act, _GAMES, rules.max_steps
    )


def _any_lasts(rules: Ruleset, act: Callable[[View], ArrayLike], games: int, steps: int) -> bool:
    """Whether any game needs more than this many steps."""
    batch = Batch(rules, games)
    batch.seed(np.arange(games))
    batch.reset()
    for _ in range(steps):
        batch.step(np.asarray(act(batch.view())), observe=False)
        if (batch.status == TRUNCATED).any():
            return True
        if not (playing := batch.status == PLAYING).any():
            return False
        batch = batch.select(playing)
    return True
