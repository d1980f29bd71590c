"""Every outcome of some states' moves, a buffer at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from udom_env.engine.outcome import Outcome
from udom_env.engine.records import Array
from udom_env.errors import TooLargeError
from udom_env.ruleset import Ruleset

MAX_OUTCOMES = 16_384  # of one state
_EVERY_ACTION = np.zeros((0, 0))


class Listed(NamedTuple):
    """Rows that belong together. They are overwritten by the next buffer."""

    outcomes: Array
    afters: Array
    tallies: Array


def list_outcomes(rules: Ruleset, states: Array, policy: Array | None = None) -> Iterator[Listed]:
    """Of every legal action, or of each action in proportion to its chance under `policy`."""
    kernel = rules.specialised("udom_env.engine.listing").list_outcomes
    dtypes = (Outcome.dtype, states.dtype, rules.mechanics.Tally.dtype)
    buffers = [np.empty(MAX_OUTCOMES, dtype) for dtype in dtypes]
    mask, tables = np.zeros(len(rules.action_names), np.int8), rules.tables
    policy = _EVERY_ACTION if policy is None else policy
    first = 0
    while first < len(states):
        done, count = kernel(tables.rules, tables.faces, states, policy, first, mask, *buffers)
        if done == first:
            raise TooLargeError(f"one move of {rules.name} has over {MAX_OUTCOMES:,} outcomes")
        first = done
        yield Listed(*(buffer[:count] for buffer in buffers))
