"""A masked action is played as a legal one, drawn evenly on the game's own dice.

So no agent can do more with masked actions than a policy of legal ones could.
"""

from udom_env.dice.roll import Cup, pick
from udom_env.engine.jit import kernel, rule
from udom_env.engine.memory import blank
from udom_env.engine.records import Array, Vec

CUP = Cup.dtype


@rule
def count_legal(mask: Vec[int]) -> int:
    count = 0
    for action in range(len(mask)):
        count += mask[action] != 0
    return count


@rule
def draw_legal(cup: Cup, mask: Vec[int]) -> int:
    to_skip = pick(cup, count_legal(mask))
    for action in range(len(mask)):
        to_skip -= mask[action] != 0
        if to_skip < 0:
            return action
    return 0  # not reached: a mask is never empty


@kernel
def replace_masked(masks: Array, actions: Array, generators: Array) -> None:
    """Make the draws that a step would, in `actions` and `generators`."""
    cup = blank(CUP)
    for index in range(len(actions)):
        if not masks[index, actions[index]]:
            cup.generator = generators[index]
            actions[index] = draw_legal(cup, masks[index])
            generators[index] = cup.generator
