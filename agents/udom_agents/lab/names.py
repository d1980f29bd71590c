"""The names that a rules file gives to things, and the keys that hold its values."""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from udom_env import Ruleset

# These say nothing about play, or only about how it is dealt out.
_NOT_RULES = {"game", "format", "max_steps", "title", "description", "notes", "at", "illegal"}
_NOT_RULES |= {"catalogue", "start_level", "num_levels"}


class Key(NamedTuple):
    """A value in the rules, which may hold others."""

    path: tuple[str, ...]
    value: Any  # as plain data
    field: FieldInfo | None  # None for an entry of a list, or one that the file has named
    owners: tuple[int, ...]  # the places in the path of the names that the file has given

    @property
    def dotted(self) -> str:
        return ".".join(self.path)

    @property
    def is_named(self) -> bool:
        return len(self.path) - 1 in self.owners


@functools.lru_cache(maxsize=16)
def keys_of(rules: Ruleset) -> list[Key]:
    return list(_keys_in(rules.spec, Key((), rules.to_dict(), None, ())))


def _keys_in(node: Any, parent: Key) -> Iterator[Key]:
    data, path, owners = parent.value, parent.path, parent.owners
    below: list[tuple[Any, Key]] = []
    if isinstance(node, BaseModel) and isinstance(data, dict):
        for name, field in type(node).model_fields.items():
            if (written := field.alias or name) in data and name not in _NOT_RULES:
                key = Key((*path, written), data[written], field, owners)
                below.append((getattr(node, name), key))
    elif isinstance(node, dict) and isinstance(data, dict):
        for own, (name, value) in zip(node.values(), data.items(), strict=False):
            below.append((own, Key((*path, name), value, None, (*owners, len(path)))))
    elif isinstance(node, list | tuple) and isinstance(data, list):
        for number, (own, value) in enumerate(zip(node, data, strict=False)):
            below.append((own, Key((*path, str(number)), value, None, owners)))
    for own, key in below:
        yield key
        yield from _keys_in(own, key)


@functools.lru_cache(maxsize=16)
def names_of(rules: Ruleset) -> frozenset[str]:
    """Of the things that the file describes, such as its monsters, or that its game has priced."""
    described = (it.path[-1] for it in keys_of(rules) if it.is_named and isinstance(it.value, dict))
    return frozenset([*described, *rules.design.items])


def names_in(text: str, names: Iterable[str]) -> set[str]:
    """Those that the text has as whole words."""
    return {
        name
        for name in names
        if name in text and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
    }


def reached_from(rules: Ruleset, names: set[str], rounds: int) -> set[str]:
    """With the names that their descriptions mention, and so on for so many rounds."""
    known = names_of(rules)
    mentions = [
        ({key.path[place] for place in key.owners} - {name}, name)
        for key in keys_of(rules)
        for name in (key.value, key.path[-1] if not isinstance(key.value, dict) else None)
        if isinstance(name, str) and name in known
    ]
    for _ in range(rounds):
        names = names | {name for owners, name in mentions if (owners & known or {""}) <= names}
    return names
