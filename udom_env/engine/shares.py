"""How threads that are in the same kernel divide its games: each takes a share when it is free."""

from udom_env.engine.jit import rule
from udom_env.engine.memory import fetch_and_add, read_shared
from udom_env.engine.records import Array

SHARE = 256  # games
TAKEN, DONE = range(2)  # the places of a `progress` array, which count games and start at zero
_PATIENCE = 200_000  # looks, about 0.1 ms. Waking a sleeping thread takes nearly as long.


@rule
def take_share(progress: Array) -> int:
    """The first game of it, which is past the last when none are left."""
    return fetch_and_add(progress, TAKEN, SHARE)


@rule
def hand_in(progress: Array, games: int) -> None:
    fetch_and_add(progress, DONE, games)


@rule
def wait_briefly(progress: Array, goal: int) -> int:
    """Until so many games are done. Returns how many are."""
    for _ in range(_PATIENCE):
        if read_shared(progress, DONE) >= goal:
            break
    return read_shared(progress, DONE)
