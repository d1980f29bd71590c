"""What a solve finds out."""

from typing import NamedTuple

from udom_env.compile.records import Array


class SolvedStates(NamedTuple):
    """Under best play. A solve by scenes has a value for each stake of each key, and no actions."""

    keys: Array
    values: Array
    steps: Array
    actions: Array


class Solved(NamedTuple):
    known: SolvedStates
    states: int  # stored at the height of the solve
    merges: bool  # whether the keys are of canonical forms
    by_scenes: bool = False
    start_row: int = 0  # of the values
    gain: float = 0.0  # a step, on the best loop that pays for ever; 0 if there is none
    loop_row: int = 0  # of a state on that loop
