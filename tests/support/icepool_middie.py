"""The Middie System in icepool's terms, as an outside check."""

import icepool
from hypothesis import strategies as st

entries = st.builds("d{}".format, st.integers(1, 20)) | st.integers(0, 12).map(str)
pools = st.lists(entries, min_size=1, max_size=3)


def middie(pool, two_entries="lower"):
    dice = [icepool.d(int(it[1:])) if it[0] == "d" else icepool.Die([int(it)]) for it in pool]
    if len(dice) == 3:
        return icepool.middle(dice)
    return (icepool.lowest if two_entries == "lower" else icepool.highest)(dice)


def attack(margin, die, critical, ties="defender", criticals="reach"):
    """`critical` is None against armor."""

    def dealt(by):
        if by < 0 or (by == 0 and ties == "defender"):
            return 0
        steps = range(critical, by + (criticals == "reach"), critical) if critical else []
        return (1 + len(steps)) @ icepool.d(die)

    return margin.map(dealt)


def chances(die):
    return {result: die.probability(result) for result in die.outcomes()}
