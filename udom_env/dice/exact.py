"""Exact distributions of dice, in whole numbers of ways."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction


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
