"""Taking a block of games in the order of their moves, so that the processor can predict the rules.

Neighbouring games do unrelated things, and each wrong guess at a branch costs as much as a rule.
A set of games is one word, with a bit for each place in the block.
"""

from typing import Annotated

import numpy as np

from udom_env.compile.intrinsics import either, lowest, places_of, unsigned
from udom_env.compile.jit import rule
from udom_env.compile.records import I8, Array, Record, Vec
from udom_env.core.mechanics import BLOCK
from udom_env.runtime.env_runtime import PLAYING

_KINDS = 8  # later actions, such as one for each room, are alike enough to go together
_RESTART = -1


class Moves(Record):
    kinds: Annotated[Vec[I8], BLOCK]


@rule
def sort_out(moves: Moves, status: Array, actions: Array, first: int, stop: int) -> tuple[int, int]:
    """Note each game's kind of move. Returns the set that have ended, and the set that play on."""
    for place in range(stop - first):
        index = unsigned(first + place)
        kind = min(actions[index], _KINDS - 1)
        moves.kinds[unsigned(place)] = either(status[index] == PLAYING, kind, _RESTART)
    everyone = ~(-2 << (stop - first - 1))
    ended = places_of(_RESTART, moves.kinds) & everyone
    return ended, everyone ^ ended


@rule
def alike(moves: Moves, games: int) -> int:
    """Those of the games that make the same kind of move as the first of them."""
    return places_of(moves.kinds[unsigned(lowest(games))], moves.kinds) & games


@rule
def take_first(games: int, first: int) -> tuple[int, int]:
    """The first one's index in the batch, and the rest."""
    # Unsigned, because the compiler may assume that a signed difference never wraps.
    return unsigned(first + lowest(games)), games & int(np.int64(unsigned(games) - unsigned(1)))
