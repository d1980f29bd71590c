"""What a solve finds out."""

from typing import NamedTuple

from udom_env.compile.records import Array


class SolvedStates(NamedTuple):
    """One row a state under best play. The first is the start of the game."""

    keys: Array
    values: Array
    steps: Array
    actions: Array


class Solved(NamedTuple):
    known: SolvedStates
    states: int  # stored at the height of the solve
    gain: float = 0.0  # a step, on the best loop that pays for ever; 0 if there is none
    loop_row: int = 0  # of a state on that loop
