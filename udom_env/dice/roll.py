"""The one call through which all chance goes.

In play the dice draw from a generator. For the solver they read a tape, and turning the tape like
an odometer lists every outcome of a rule with its exact chance.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from udom_env.dice.tables import DRAW_BITS, Face
from udom_env.engine.jit import rule
from udom_env.engine.memory import unsigned
from udom_env.engine.records import F64, I32, I64, Flag, Record, Vec

TAPE_LENGTH = 16
_DRAW_MASK = 2**DRAW_BITS - 1


class Cup(Record):
    """What changes as dice are rolled."""

    generator: I64
    last: I64  # the latest result, for narration
    taped: Flag
    rolled: I32
    chance: F64
    picks: Annotated[Vec[I32], TAPE_LENGTH]
    counts: Annotated[Vec[I32], TAPE_LENGTH]


class Dice(NamedTuple):
    cup: Cup
    faces: Vec[Face]


@rule
def scramble(number: int) -> int:
    """SplitMix64's output function."""
    bits: Any = np.uint64(number)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(bits ^ (bits >> np.uint64(31))))


@rule
def draw(cup: Cup) -> int:
    """The next DRAW_BITS bits from the cup's SplitMix64 generator."""
    # Unsigned, because the compiler may assume that a signed sum never wraps.
    cup.generator = int(np.int64(np.uint64(cup.generator) + np.uint64(0x9E3779B97F4A7C15)))
    bits: int = scramble(cup.generator) & _DRAW_MASK
    return bits


@rule
def pick(cup: Cup, count: int) -> int:
    """A number below `count`, for dealing and redrawing. No tape lists it: moves use `roll`."""
    return draw(cup) % count


@rule
def roll(dice: Dice, table: int) -> int:
    cup, count = dice.cup, dice.faces[unsigned(table)].count
    if cup.taped:
        if cup.rolled == TAPE_LENGTH:
            raise OverflowError("a rule rolls too often to list; merge its rolls into one table")
        face = dice.faces[table + cup.picks[cup.rolled]]
        cup.counts[cup.rolled] = count
        cup.rolled += 1
        cup.chance *= face.chance
        return face.result
    spot = draw(cup) * count
    face = dice.faces[unsigned(table + (spot >> DRAW_BITS))]
    # Arithmetic, because a branch on the dice cannot be predicted.
    result: int = face.alias + (face.result - face.alias) * (spot & _DRAW_MASK < face.keep)
    cup.last = result
    return result


@rule
def passes(dice: Dice, check: int) -> bool:
    return roll(dice, check) == 1


@rule
def rewind(cup: Cup) -> None:
    """Get ready to read the tape from its start."""
    cup.taped = True
    cup.rolled = 0
    cup.chance = 1.0


@rule
def next_tape(cup: Cup) -> bool:
    """Turn the odometer. False once every tape has been read, which leaves it at zero."""
    for place in range(cup.rolled - 1, -1, -1):
        cup.picks[place] += 1
        if cup.picks[place] < cup.counts[place]:
            return True
        cup.picks[place] = 0
    return False
