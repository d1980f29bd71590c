"""Odds as a small chart for the terminal."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from udom_agents.lab.odds import Odds
from udom_env.dice.exact import Distribution

_MOST_ROWS = 40
_LONGEST_FRACTION = 21
_BAR = 30
_RARE = Fraction(1, 10_000)


def odds_lines(odds: Odds, block: str) -> Iterator[str]:
    """`block` is the character that bars are made of."""
    heading, distribution = odds.charted
    rows = _rows(distribution)
    fits = all(len(str(chance)) <= _LONGEST_FRACTION for chance in rows.values())
    table, left = [[heading, "exactly", "chance", "at least"]], Fraction(1)
    for label, chance in rows.items():
        table.append([label, str(chance), _percent(chance), _percent(left)])
        left -= chance
    if not fits:
        table = [[label, *rounded] for label, _, *rounded in table]
    tallest = max(rows.values())
    bars = ["", *(block * round(_BAR * chance / tallest) for chance in rows.values())]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    yield from (odds.title, "")
    for cells, bar in zip(table, bars, strict=True):
        yield "  ".join([*map(str.rjust, cells, widths), bar]).rstrip()
    yield ""
    if odds.success is not None:
        yield f"Success: {_exactly(odds.success, _percent(odds.success))}"
    for label, mean in odds.facts.items():
        yield f"{label}: {_exactly(mean, _rounded(mean))}"
    if not fits:
        yield "The fractions are too long to show; --json has them."


def _rows(distribution: Distribution) -> dict[str, Fraction]:
    """A long chart has its rare ends in one row each, and the rest in ranges."""
    chances = distribution.chances
    if len(chances) <= _MOST_ROWS:
        return {str(result): chance for result, chance in chances.items()}
    common = [result for result, chance in chances.items() if chance >= _RARE]
    low, high = common[0], common[-1]
    width = (high - low) // _MOST_ROWS + 1

    def row_of(result: int) -> int:
        # Rounded up, so that the lowest result, which may be a miss, keeps a row of its own.
        return -((low - max(min(result, high), low)) // width)

    rows = {}
    for _, group in groupby(chances, row_of):
        first, *rest = group
        label = f"{first} to {rest[-1]}" if rest else str(first)
        rows[label] = sum((chances[result] for result in rest), chances[first])
    return rows


def _percent(chance: Fraction) -> str:
    if 0 < chance < _RARE:
        return "<0.01%"
    return ">99.99%" if 0 < 1 - chance < _RARE else f"{_rounded(100 * chance)}%"


def _rounded(value: Fraction) -> str:
    """To two places, with a half going up as it does on paper. A float can lie just below it."""
    hundredths = int(abs(value) * 100 + Fraction(1, 2))
    sign = "-" if value < 0 and hundredths else ""
    return f"{sign}{hundredths // 100}.{hundredths % 100:02}"


def _exactly(value: Fraction, rounded: str) -> str:
    is_telling = value.denominator > 1 and len(str(value)) <= _LONGEST_FRACTION
    return f"{value} ({rounded})" if is_telling else rounded
