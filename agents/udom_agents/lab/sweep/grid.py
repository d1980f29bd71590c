"""The keys that a sweep varies, checked against the rules before any work starts."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from udom_agents.lab.sweep.errors import SweepError
from udom_env import RulesError, Ruleset, load_rules
from udom_env.files.document import parse_document
from udom_env.files.names import fold, suggest
from udom_env.files.values import parse_number, parse_values

MAX_CELLS = 10_000
MAX_KEYS = 8


class Value(NamedTuple):
    text: str  # as it was typed
    data: Any  # as an override
    number: float | None


class Axis(NamedTuple):
    key: str
    values: Sequence[Value]


Settings = tuple[Value, ...]  # one for each axis


@dataclass(frozen=True)
class Grid:
    rules: Ruleset
    axes: Sequence[Axis]

    def settings(self) -> list[Settings]:
        """Of every cell, with the last key changing fastest."""
        return list(itertools.product(*(axis.values for axis in self.axes)))

    def rules_at(self, settings: Settings) -> Ruleset:
        overrides = {axis.key: it.data for axis, it in zip(self.axes, settings, strict=True)}
        return load_rules(self.rules, overrides)

    def describe(self, settings: Settings) -> str:
        pairs = zip(self.axes, settings, strict=True)
        return ", ".join(f"{axis.key}={value.text}" for axis, value in pairs)


def make_grid(rules: Ruleset, variations: Sequence[str]) -> Grid:
    """From texts of the form key.path=values."""
    if not 0 < len(variations) <= MAX_KEYS:
        raise SweepError(f"a sweep varies 1 to {MAX_KEYS} keys, as in --vary party.morale=8..16")
    axes = [_axis(rules, variation) for variation in variations]
    for outer, inner in itertools.permutations((axis.key for axis in axes), 2):
        if fold(outer) == fold(inner):
            raise SweepError(f"--vary {outer} is given twice; list all its values in one")
        if fold(inner).startswith(f"{fold(outer)}."):
            raise SweepError(f"--vary {inner} is part of --vary {outer}; vary one or the other")
    if (cells := math.prod(len(axis.values) for axis in axes)) > MAX_CELLS:
        raise SweepError(f"the grid has {cells:,} cells, and the limit is {MAX_CELLS:,}")
    return Grid(rules, axes)


def _axis(rules: Ruleset, variation: str) -> Axis:
    key, equals, listing = (part.strip() for part in variation.partition("="))
    if not (key and equals and listing):
        raise SweepError(f"--vary {variation!r} must have the form key.path=values")
    try:
        texts = parse_values(listing)
    except RulesError as error:
        raise SweepError(f"--vary {key}: {error}") from None
    entries = dict(_entries(rules.to_dict()))
    key = next((known for known in entries if fold(known) == fold(key)), key)
    # A monster may be called 007 or 1/3. Where a key holds no number now, a name stays a name.
    holds_number = isinstance(entries.get(key), int | float)
    names = set() if holds_number else {fold(known.rpartition(".")[2]) for known in entries}
    axis = Axis(key, [_value(key, text, names) for text in texts])
    if key not in entries and (fault := _fault_of_every_value(rules, axis)):
        hint = suggest(key, entries)
        raise SweepError(
            f"--vary {fault}"
            if fault.startswith(f"{key}:")  # the schema's own words, if they are about this key
            else f"--vary {key}: the rules have no such key ({fault}); {hint}"
        )
    return axis


def _value(key: str, text: str, names: set[str]) -> Value:
    number = None if fold(text) in names else parse_number(text)
    data = parse_document(text, f"--vary {key}").data
    return Value(text, data, None if number is None else float(number))


def _entries(data: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in data.items():
        yield prefix + name, value
        if isinstance(value, Mapping):
            yield from _entries(value, f"{prefix}{name}.")


def _fault_of_every_value(rules: Ruleset, axis: Axis) -> str | None:
    """A key that is new may still be right, such as one more weight in a table."""
    faults = []
    for value in axis.values:
        try:
            load_rules(rules, {axis.key: value.data})
        except RulesError as error:
            faults.append(cause_of(rules, error))
        else:
            return None
    return faults[0]


def cause_of(rules: Ruleset, error: RulesError) -> str:
    """The message without its place, which is the same for every cell."""
    after_name = str(error).removeprefix(rules.name)
    return after_name.partition(": ")[2] or str(error)
