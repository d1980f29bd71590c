"""Keys that each take several values, checked against the rules: for sweeps and rule ranges."""

import itertools
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from udom_env.core.ruleset import Ruleset, load_rules
from udom_env.errors import RulesError
from udom_env.files.document import parse_document
from udom_env.files.names import fold, suggest
from udom_env.files.overrides import dotted_entries
from udom_env.files.values import MAX_VALUES, parse_number, parse_values

_QUOTED_WORDS = re.compile(r'"(\w[\w /%-]*)"')  # they need no quotes, unless they spell null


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

    @property
    def size(self) -> int:
        return math.prod(len(axis.values) for axis in self.axes)

    def settings(self) -> list[Settings]:
        """Of every cell, with the last key changing fastest."""
        return list(itertools.product(*(axis.values for axis in self.axes)))

    def overrides_at(self, settings: Settings) -> dict[str, Any]:
        return {axis.key: it.data for axis, it in zip(self.axes, settings, strict=True)}

    def rules_at(self, settings: Settings) -> Ruleset:
        return load_rules(self.rules, self.overrides_at(settings))

    def describe(self, settings: Settings) -> str:
        pairs = zip(self.axes, settings, strict=True)
        return ", ".join(f"{axis.key}={value.text}" for axis, value in pairs)


def read_grid(rules: Ruleset, vary: Mapping[str, Any]) -> Grid:
    """Each key has a list of values, or a text that spells them, such as `8..16`."""
    if not isinstance(vary, Mapping):
        raise RulesError("vary is a mapping, such as {'party.morale': '8..16'}")
    axes = [_axis(rules, str(key).strip(), listing) for key, listing in vary.items()]
    for outer, inner in itertools.permutations((axis.key for axis in axes), 2):
        if fold(outer) == fold(inner):
            raise RulesError(f"vary {outer} is given twice; list all its values in one")
        if fold(inner).startswith(f"{fold(outer)}."):
            raise RulesError(f"vary {inner} is part of {outer}; vary one or the other")
    return Grid(rules, axes)


def listing_text(listing: Any) -> str:
    """A key's values as `--vary` would spell them."""
    return listing if isinstance(listing, str) else ",".join(_texts(listing))


def keys_of(rules: Ruleset) -> dict[str, Any]:
    """Every dotted key with its value, even those inside a short form."""
    return dict(dotted_entries(rules.spec)) | dict(dotted_entries(rules.to_dict()))


def cause_of(rules: Ruleset, error: RulesError) -> str:
    """The message without its place, which is the same for every cell."""
    after_name = str(error).removeprefix(rules.name)
    return after_name.partition(": ")[2] or str(error)


def _axis(rules: Ruleset, key: str, listing: Any) -> Axis:
    try:
        texts = parse_values(listing_text(listing))
    except RulesError as error:
        raise RulesError(f"vary {key}: {error}") from None
    entries = keys_of(rules)
    key = next((known for known in entries if fold(known) == fold(key)), key)
    # A monster may be called 007 or 1/3. Where a key holds no number now, a name stays a name.
    holds_number = isinstance(entries.get(key), int | float)
    names = set() if holds_number else {fold(known.rpartition(".")[2]) for known in entries}
    axis = Axis(key, [_value(key, text, names) for text in texts])
    if key not in entries and (fault := _fault_of_every_value(rules, axis)):
        hint = suggest(key, entries)
        raise RulesError(
            f"vary {fault}"
            if fault.startswith(f"{key}:")  # the schema's own words, if they are about this key
            else f"vary {key}: the rules have no such key ({fault}); {hint}"
        )
    return axis


def _texts(listing: Any) -> list[str]:
    """Values that were given as data, each once, as YAML."""
    if isinstance(listing, Mapping) or not isinstance(listing, Iterable):
        listing = [listing]
    values = list(itertools.islice(listing, MAX_VALUES + 1))
    if not 0 < len(values) <= MAX_VALUES:
        raise RulesError(f"give 1 to {MAX_VALUES:,} values")
    # A set has no order of its own, and the same seed must draw the same value in every process.
    texts = list(dict.fromkeys(map(_text, values)))
    return sorted(texts) if isinstance(listing, set | frozenset) else texts


def _text(value: Any) -> str:
    def plain(part: Any) -> Any:
        return part.tolist() if isinstance(part, np.generic | np.ndarray) else str(part)

    text = json.dumps(value, default=plain, ensure_ascii=False)
    words = _QUOTED_WORDS.fullmatch(text)
    return words[1] if words and parse_document(words[1], "vary").data == words[1] else text


def _value(key: str, text: str, names: set[str]) -> Value:
    number = None if fold(text) in names else parse_number(text)
    data = parse_document(text, f"vary {key}").data
    return Value(text, data, None if number is None else float(number))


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
