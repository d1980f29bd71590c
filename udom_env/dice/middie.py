"""The Middie System, exactly: the middle of up to three dice, against another such roll."""

import re
import reprlib
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from udom_env.compile.jit import rule
from udom_env.dice.exact import DiceSum, Distribution
from udom_env.files.names import fold

MAX_ENTRIES = 3
MAX_SIZE = 100

TwoEntries = Literal["lower", "higher"]
Ties = Literal["defender", "attacker"]
Criticals = Literal["reach", "exceed"]

_ENTRIES = re.compile(r"(?:([0-9]{0,30})(d))?([0-9]{1,30})")


class Entry(NamedTuple):
    """A die with `size` faces, or a fixed number that counts as its own result."""

    size: int
    fixed: bool = False

    def __str__(self) -> str:
        return str(self.size) if self.fixed else f"d{self.size}"

    @property
    def faces(self) -> range:
        return range(self.size if self.fixed else 1, self.size + 1)

    @property
    def mean(self) -> Fraction:
        return Fraction(self.faces.start + self.size, 2)


Pool = tuple[Entry, ...]


def parse_pool(text: str) -> Pool:
    """A pool written as `d4 d6 5` or `3d6`. Raises ValueError."""
    counted = [_parse_entries(word) for word in fold(text).replace(",", " ").split()]
    if not 1 <= (size := sum(count for count, _ in counted)) <= MAX_ENTRIES:
        raise ValueError(f"a pool has 1 to {MAX_ENTRIES} dice or fixed numbers, not {size:,}")
    return tuple(entry for count, entry in counted for _ in range(count))


def _parse_entries(word: str) -> tuple[int, Entry]:
    if not (match := _ENTRIES.fullmatch(word)) or int(match[1] or 1) == 0:
        raise ValueError(f"{reprlib.repr(word)} is neither a die, such as d6, nor a whole number")
    entry = Entry(int(match[3]), fixed=not match[2])
    if entry.fixed and entry.size > MAX_SIZE:
        raise ValueError(f"a fixed number is from 0 to {MAX_SIZE}, not {entry.size:,}")
    if not entry.fixed and not 1 <= entry.size <= MAX_SIZE:
        raise ValueError(f"a die has 1 to {MAX_SIZE} faces, not {entry.size:,}")
    return int(match[1] or 1), entry


def pool_text(pool: Pool) -> str:
    return " ".join(map(str, pool))


def pool_in_words(pool: Pool) -> str:
    """Such as "a fixed 2 and one d8", which is what `2 d8` means."""
    parts = []
    for entry, count in Counter(pool).items():
        many = ("a" if entry.fixed else "one", "two", "three")[count - 1]
        plural = "s" if count > 1 else ""
        name = f"fixed {entry}{plural}" if entry.fixed else entry
        parts.append(f"{many} {name}")
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def kept_place(entries: int, two_entries: TwoEntries) -> int:
    """Which of a pool's results counts, from 0 for the lowest."""
    return int(entries == 3 or (entries == 2 and two_entries == "higher"))


@lru_cache(maxsize=4096)
def middle(pool: Pool, two_entries: TwoEntries = "lower") -> Distribution:
    """A Middie roll. It is at most some number when enough of its entries are."""
    place, ways, so_far = kept_place(len(pool), two_entries), {}, 0
    for result in range(max(entry.size for entry in pool) + 1):
        by_count = [1]  # the ways for 0, 1, ... entries to be at most `result`
        for entry in pool:
            under = len(range(entry.faces.start, min(result, entry.size) + 1))
            over = len(entry.faces) - under
            pairs = zip([*by_count, 0], [0, *by_count], strict=True)
            by_count = [same * over + fewer * under for same, fewer in pairs]
        at_most = sum(by_count[place + 1 :])
        ways[result], so_far = at_most - so_far, at_most
    return Distribution.weighted(ways)


@lru_cache(maxsize=4096)
def margins(own: Pool, against: Pool, two_entries: TwoEntries = "lower") -> Distribution:
    """An opposed check: one's own result minus theirs."""
    return middle(own, two_entries) + middle(against, two_entries).mapped(lambda result: -result)


def least_margin(ties: Ties) -> int:
    """The smallest margin that succeeds."""
    return 1 if ties == "defender" else 0


def with_offers(pool: Pool, offers: Sequence[Entry], always: bool = False) -> Pool:
    """The pool after skills and gear, whose entries take the places of its smallest ones.

    Unless `always`, an offer is taken only when its mean is higher.
    """
    own = sorted(pool, key=lambda entry: entry.mean)
    best_first = sorted(offers, key=lambda entry: -entry.mean)
    for place, offer in enumerate(best_first[: len(own)]):
        if always or offer.mean > own[place].mean:
            own[place] = offer
    return tuple(sorted(own, key=lambda entry: entry.mean))


@rule
def critical_dice(margin: int, critical: int, must_exceed: bool) -> int:
    """The extra damage dice of a hit. Compiled fights run this very function."""
    return max(margin - must_exceed, 0) // critical


def damage(
    margin: Distribution,
    dice: DiceSum,
    critical: int | None,
    ties: Ties = "defender",
    criticals: Criticals = "reach",
) -> Distribution:
    """One attack's damage; a miss does 0. `critical` is None where armor stops criticals."""

    def dice_for(result: int) -> int:
        if result < least_margin(ties):
            return 0
        return 1 + (critical_dice(result, critical, criticals == "exceed") if critical else 0)

    counts, ways = margin.mapped(dice_for).ways, Counter[int]()
    for count, its_ways in counts:
        sums = dice.distribution(count - 1) if count else Distribution.die([0])
        weight = its_ways * dice.sides ** (counts[-1][0] + dice.dice) // sums.total
        ways.update({total: weight * it for total, it in sums.ways})
    return Distribution.weighted(ways)
