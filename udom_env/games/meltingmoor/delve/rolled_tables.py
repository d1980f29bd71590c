"""An encounter table as a key writes it, by the ranges of a die: `1-3: ice rats`."""

import re
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, model_validator

from udom_env.api import Chance, DiceSum, LocalFault, Section, fold, option

_RANGE = re.compile(r"([0-9]{1,4})(?: ?(?:[-\N{EN DASH}\N{EM DASH}]|to|\.\.) ?([0-9]{1,4}))?")
_NOTHING = ("nothing", "none", "no encounter", "-")


class RolledTable(Section):
    """Its `table` becomes names and weights. Entries of nothing lower its `chance`."""

    hints = {"die": "roll", "dice": "roll", "monster": "table", "odds": "chance"}

    roll: Annotated[str | None, Field(exclude=True)] = option(
        None, "the dice of a table of ranges, such as 2d6; left out, one die"
    )

    @model_validator(mode="before")
    @classmethod
    def _from_ranges(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return value
        given = {fold(str(key)): entry for key, entry in value.items()}
        if not _has_ranges(table := given.get("table")):
            return value
        weights = _weights(table, given.get("roll"))
        nothing = sum(weights.pop(name) for name in list(weights) if fold(name) in _NOTHING)
        changes: dict[str, Any] = {"table": weights}
        if nothing:
            try:
                chance = TypeAdapter(Chance).validate_python(given.get("chance", 1))
            except ValueError:
                return given | changes  # the field's own check says what is wrong
            changes["chance"] = str(chance * Fraction(weights.total(), weights.total() + nothing))
        return {key: it for key, it in value.items() if fold(str(key)) not in changes} | changes


def _has_ranges(table: Any) -> bool:
    """A monster may be called 1, but then its weight is a number."""
    if not isinstance(table, Mapping) or not all(_RANGE.fullmatch(fold(str(it))) for it in table):
        return False
    return any(isinstance(it, str) and re.search(r"[^\W\d]{3}", it) for it in table.values())


def _weights(table: Any, roll: Any) -> Counter[str]:
    names: dict[int, str] = {}
    for key, name in table.items():
        first, last = _RANGE.findall(fold(str(key)))[0]
        last = last or first
        first, last = ("100" if end == "00" else end for end in (first, last))  # as on a d100
        results = range(int(first), int(last) + 1)
        if not results or not names.keys().isdisjoint(results):
            raise LocalFault(("table", str(key)), "runs backwards, or overlaps an earlier range")
        names |= dict.fromkeys(results, "nothing" if name is None else str(name))
    try:
        dice = DiceSum.parse(roll or f"d{max(names)}", 10, 1_000, 100)
    except ValueError as error:
        raise LocalFault(("roll" if roll else "table",), str(error)) from None
    if dice.dice * dice.sides > 1_000:
        raise LocalFault(("roll",), "may come to at most 1,000")
    ways = dict(dice.distribution().ways)
    if missing := ways.keys() - names.keys():
        hint = "write 'nothing' for no encounter"
        if not roll:
            hint += ", or give the dice, as in roll: 2d6"
        raise LocalFault(("table",), f"has no entry for {min(missing)} on {dice}; {hint}")
    if spare := names.keys() - ways.keys():
        raise LocalFault(("table",), f"has an entry for {min(spare)}, which {dice} never rolls")
    weights, spellings = Counter[str](), dict[str, str]()
    for result, name in names.items():
        weights[spellings.setdefault(fold(name), name)] += ways[result]
    return weights
