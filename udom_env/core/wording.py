"""Phrases that the games' `briefing` modules share."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction


def percent(chance: Fraction | float) -> str:
    """Only what is certain reads as 0% or 100%."""
    if 0 < chance < 0.01 or 0.99 < chance < 1:
        return "under 1%" if chance < 0.01 else "over 99%"
    return f"{float(chance):.0%}"


def shares(weights: Mapping[str, Fraction]) -> str:
    """Such as "wolves 75%, hulk 25%". A lone name stands by itself."""
    drawn = {name: weight for name, weight in weights.items() if weight}
    if len(drawn) == 1:
        return next(iter(drawn))
    return ", ".join(f"{name} {percent(it / sum(drawn.values()))}" for name, it in drawn.items())


def joined(*parts: object, by: str = " ") -> str:
    """Leaves out the parts that are false, so that one can be written `condition and text`."""
    return by.join(str(part) for part in parts if part)


def listed(label: str, items: Iterable[str]) -> Iterator[str]:
    """A sentence, unless there is nothing to list."""
    if text := ", ".join(items):
        yield f"{label}: {text}."
