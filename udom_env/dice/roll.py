"""The one call through which all chance goes.

In play the dice draw from a generator. For the solver they read a tape, and turning the tape like
an odometer lists every outcome of a rule with its exact chance.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from udom_env.compile.intrinsics import either, unsigned
from udom_env.compile.jit import rule
from udom_env.compile.records import F64, I32, I64, Record, Vec
from udom_env.dice.tables import DRAW_BITS, Face

TAPE_LENGTH = 16
_DRAW_MASK = 2**DRAW_BITS - 1


class RngState(Record):
    """What changes as dice are rolled."""

    generator: I64
    last: I64  # the latest result, for narration
    rolled: I32
    chance: F64
    picks: Annotated[Vec[I32], TAPE_LENGTH]
    counts: Annotated[Vec[I32], TAPE_LENGTH]


class Dice(NamedTuple):
    """What a rule is given to `roll`."""

    rng: RngState
    faces: Vec[Face]
    taped: bool  # not in the record, so that the compiler can drop the other branch


@rule
def scramble(number: int) -> int:
    """SplitMix64's output function."""
    bits: Any = np.uint64(number)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(bits ^ (bits >> np.uint64(31))))


@rule
def draw(rng: RngState) -> int:
    """The next DRAW_BITS bits from the SplitMix64 generator."""
    # Unsigned, because the compiler may assume that a signed sum never wraps.
    rng.generator = int(np.int64(np.uint64(rng.generator) + np.uint64(0x9E3779B97F4A7C15)))
    bits: int = scramble(rng.generator) & _DRAW_MASK
    return bits


@rule
def pick(rng: RngState, count: int) -> int:
    """A number below `count`, for dealing and redrawing. No tape lists it: moves use `roll`."""
    return draw(rng) % count


@rule
def roll(dice: Dice, table: int) -> int:
    """A result from a table, which `setting` makes from a `Distribution`."""
    rng, count = dice.rng, dice.faces[unsigned(table)].count
    if dice.taped:
        if rng.rolled == TAPE_LENGTH:
            raise OverflowError("a rule rolls too often to list; merge its rolls into one table")
        face = dice.faces[table + rng.picks[rng.rolled]]
        rng.counts[rng.rolled] = count
        rng.rolled += 1
        rng.chance *= face.chance
        return face.result
    spot = draw(rng) * count
    face = dice.faces[unsigned(table + (spot >> DRAW_BITS))]
    result = either(spot & _DRAW_MASK < face.keep, face.result, face.alias)
    rng.last = result
    return result


@rule
def passes(dice: Dice, check: int) -> bool:
    """Roll on a table that was made by `coin`."""
    return roll(dice, check) == 1


@rule
def rewind(rng: RngState) -> None:
    """Get ready to read the tape from its start."""
    rng.rolled = 0
    rng.chance = 1.0


@rule
def next_tape(rng: RngState) -> bool:
    """Turn the odometer. False once every tape has been read, which leaves it at zero."""
    for place in range(rng.rolled - 1, -1, -1):
        rng.picks[place] += 1
        if rng.picks[place] < rng.counts[place]:
            return True
        rng.picks[place] = 0
    return False
