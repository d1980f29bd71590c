"""What a game in play has beside its state, and the draw that stands in for a masked action."""

from udom_env.compile.intrinsics import blank
from udom_env.compile.jit import kernel, rule
from udom_env.compile.records import I32, I64, Array, Record, Vec
from udom_env.dice.roll import RngState, pick, scramble
from udom_env.errors import GameError

PLAYING, TERMINATED, TRUNCATED = range(3)


class EnvRuntime(Record):
    generator: I64
    steps: I32
    variant: I32  # of a range's rules
    level: I64  # as in the state, where it is slow to reach


@kernel
def seed_runtimes(runtimes: Array, rows: Array, seeds: Array) -> None:
    # Scrambled, so that neighbouring seeds give unrelated dice.
    for index in range(len(rows)):
        runtimes[rows[index]].generator = scramble(seeds[index])


@rule
def count_legal(mask: Vec[int]) -> int:
    count = 0
    for action in range(len(mask)):
        count += mask[action] != 0
    if count == 0:
        raise GameError("the game has come to a state in which no action is legal")
    return count


@rule
def draw_legal(rng: RngState, mask: Vec[int]) -> int:
    """Evenly, so that no agent can do more with masked actions than with legal ones."""
    to_skip = pick(rng, count_legal(mask))
    for action in range(len(mask)):
        to_skip -= mask[action] != 0
        if to_skip < 0:
            return action
    return 0  # not reached


@kernel
def replace_masked(masks: Array, actions: Array, generators: Array) -> None:
    """Make the draws that a step would, in `actions` and `generators`."""
    rng = blank(RngState)
    for index in range(len(actions)):
        if not masks[index, actions[index]]:
            rng.generator = generators[index]
            actions[index] = draw_legal(rng, masks[index])
            generators[index] = rng.generator
