"""Exact distributions of dice, in whole numbers of ways."""

import math
import re
import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from udom_env.files.names import fold

_DICE_SUM = re.compile(r"([0-9]{1,9})?d([0-9]{1,9})([-+][0-9]{1,9})?")


@dataclass(frozen=True)
class Distribution:
    """Each possible result, in rising order, with the number of ways to roll it."""

    ways: tuple[tuple[int, int], ...]

    @classmethod
    def weighted(cls, weights: Mapping[int, int | Fraction]) -> "Distribution":
        scale = math.lcm(*(weight.denominator for weight in weights.values()))
        return cls(tuple((r, int(w * scale)) for r, w in sorted(weights.items()) if w))

    @classmethod
    def die(cls, faces: Iterable[int]) -> "Distribution":
        return cls.weighted(Counter(faces))

    @property
    def total(self) -> int:
        return sum(ways for _, ways in self.ways)

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(result * ways for result, ways in self.ways), self.total)

    @property
    def chances(self) -> dict[int, Fraction]:
        total = self.total
        return {result: Fraction(ways, total) for result, ways in self.ways}

    def at_least(self, target: int) -> Fraction:
        return Fraction(sum(ways for result, ways in self.ways if result >= target), self.total)

    def mapped(self, change: Callable[[int], int]) -> "Distribution":
        changed: Counter[int] = Counter()
        for result, ways in self.ways:
            changed[change(result)] += ways
        return Distribution.weighted(changed)

    def __add__(self, other: "Distribution") -> "Distribution":
        sums: Counter[int] = Counter()
        for mine, my_ways in self.ways:
            for theirs, their_ways in other.ways:
                sums[mine + theirs] += my_ways * their_ways
        return Distribution.weighted(sums)


TWO_D6 = Distribution.die(range(1, 7)) + Distribution.die(range(1, 7))


def pools(faces: Iterable[int], most: int) -> Iterator[Distribution]:
    """The sums of no dice, one die, and so on up to `most` dice."""
    die, pool = Distribution.die(faces), Distribution.die([0])
    yield pool
    for _ in range(most):
        pool += die
        yield pool


def coin(chance: Fraction) -> Distribution:
    """1 with the given chance, else 0."""
    return Distribution.weighted({0: 1 - chance, 1: chance})


class DiceSum(NamedTuple):
    """Such as `2d4+1`. A total below 0 counts as 0."""

    dice: int
    sides: int
    bonus: int = 0

    def __str__(self) -> str:
        count, bonus = self.dice if self.dice > 1 else "", f"{self.bonus:+}" if self.bonus else ""
        return f"{count}d{self.sides}{bonus}"

    @property
    def most(self) -> int:
        return max(self.dice * self.sides + self.bonus, 0)

    @classmethod
    def parse(cls, text: object, most_dice: int, most_sides: int, most_bonus: int) -> "DiceSum":
        """Raises ValueError."""
        parts = _DICE_SUM.fullmatch(fold(str(text)).replace(" ", "").replace("\N{MINUS SIGN}", "-"))
        if not parts:
            raise ValueError(f"must be dice such as d6, 2d4 or d6+1, not {reprlib.repr(text)}")
        found = cls(int(parts[1] or 1), int(parts[2]), int(parts[3] or 0))
        if not (0 < found.dice <= most_dice and 0 < found.sides <= most_sides):
            raise ValueError(
                f"must be 1 to {most_dice} dice, each from d1 to d{most_sides}, not {text}"
            )
        if abs(found.bonus) > most_bonus:
            raise ValueError(f"may add or take at most {most_bonus:,}, not {abs(found.bonus):,}")
        return found

    def distribution(self, more_dice: int = 0) -> Distribution:
        return _sum_of(self.dice + more_dice, self.sides).mapped(lambda it: max(it + self.bonus, 0))


@cache
def _sum_of(count: int, sides: int) -> Distribution:
    one = Distribution.die(range(1, sides + 1))
    return one if count == 1 else _sum_of(count - 1, sides) + one
