"""What a game in play has beside its state."""

from udom_env.dice.roll import scramble
from udom_env.engine.jit import kernel
from udom_env.engine.records import I64, Array, Record

PLAYING, TERMINATED, TRUNCATED = range(3)


class Seat(Record):
    generator: I64
    steps: I64


@kernel
def seed_seats(seats: Array, rows: Array, seeds: Array) -> None:
    # Scrambled, so that neighbouring seeds give unrelated dice.
    for index in range(len(rows)):
        seats[rows[index]].generator = scramble(seeds[index])
