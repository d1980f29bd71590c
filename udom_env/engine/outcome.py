"""One way in which a move can turn out."""

from udom_env.engine.records import F64, I16, I32, Record


class Outcome(Record):
    chance: F64
    reward: F64
    source: I32  # the row of the state that it follows from
    action: I16  # or NO_ACTION
    turn: I16  # in the state that it leads to
