"""Taking a block of games with alike ones together, so that the processor can predict the rules.

Neighbouring games do unrelated things, and each wrong guess at a branch costs as much as a rule.
A set of games is one word, with a bit for each place in the block.
"""

from typing import Annotated

import numpy as np

from udom_env.compile.intrinsics import lowest, places_of, unsigned
from udom_env.compile.jit import rule
from udom_env.compile.records import I8, Record, Vec
from udom_env.core.mechanics import BLOCK


class Keys(Record):
    """Games with the same key are alike. Keys change only the order, and so only the speed."""

    of: Annotated[Vec[I8], BLOCK]


@rule
def all_places(count: int) -> int:
    return ~(-2 << (count - 1))


@rule
def with_key(keys: Keys, key: int, games: int) -> int:
    return places_of(key, keys.of) & games


@rule
def alike(keys: Keys, games: int) -> int:
    """Those of the games that have the same key as the first of them."""
    return with_key(keys, keys.of[unsigned(lowest(games))], games)


@rule
def take_first(games: int, first: int) -> tuple[int, int]:
    """The first one's index in the batch, and the rest."""
    # Unsigned, because the compiler may assume that a signed difference never wraps.
    return unsigned(first + lowest(games)), games & int(np.int64(unsigned(games) - unsigned(1)))
