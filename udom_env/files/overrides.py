"""Changing keys of a document by their dotted paths, as `--set party.morale=10` does."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from udom_env.errors import RulesError
from udom_env.files.document import Document, KeyPath, fold_path, parse_document
from udom_env.files.names import fold


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Overrides from texts of the form key.path=value, where the value is YAML."""
    overrides: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not key.strip():
            raise RulesError(f"{assignment!r} must have the form key.path=value")
        overrides.pop(key.strip(), None)  # a repeated key takes effect where it was last given
        overrides[key.strip()] = parse_document(value, f"override {key.strip()}").data
    return overrides


@dataclass
class _Overridden(Document):
    changed: dict[KeyPath, str] = field(default_factory=dict)

    def place(self, path: KeyPath) -> str:
        folded = fold_path(path)
        for changed, key in reversed(self.changed.items()):  # the last to touch a key set it
            if folded[: len(changed)] == changed:
                return f"{self.source}, override {key}"
        return super().place(path)


def override(
    document: Document,
    overrides: Mapping[str, Any],
    in_full: Callable[[Document], Any] = lambda document: document.data,
) -> Document:
    """A copy of the document in which each key has its new value.

    `in_full` gives its data without short forms, for a key such as `hero.weapon` in `hero: scout`.
    """
    if not isinstance(overrides, Mapping):
        raise RulesError("overrides are a mapping, such as {'party.morale': 10}")
    result = _Overridden(document.data, document.source, document.lines)
    for key, value in overrides.items():
        parts = str(key).split(".")
        try:
            result.data, changed = _assigned(result.data, parts, value, key)
        except RulesError:
            result.data, changed = _assigned(in_full(result), parts, value, key)
        result.changed[changed] = key
    return result


def _assigned(data: Any, parts: list[str], value: Any, key: str) -> tuple[Any, KeyPath]:
    """The new data, and the path to the first part of it that is new."""
    if not parts:
        return value, ()
    if isinstance(data, list) and parts[0].isdecimal() and len(parts[0]) < 9:
        if (index := int(parts[0])) >= len(data):
            raise RulesError(f"override {key}: that list has {len(data)} entries, numbered from 0")
        item, below = _assigned(data[index], parts[1:], value, key)
        return [*data[:index], item, *data[index + 1 :]], (index, *below)
    if not isinstance(data, Mapping | None):
        raise RulesError(f"override {key}: {parts[0]!r} is below a value that has no keys")
    entries = dict(data or {})
    spellings = {fold(str(name)): name for name in entries}
    # A name may itself hold dots, so the longest match wins.
    for length in range(len(parts), 0, -1):
        if (head := fold(".".join(parts[:length]))) in spellings:
            name = spellings[head]
            entries[name], below = _assigned(entries[name], parts[length:], value, key)
            return entries, (head, *below)
    entries[parts[0]], _ = _assigned(None, parts[1:], value, key)
    return entries, (fold(parts[0]),)


def dotted_entries(
    data: Mapping[str, Any] | BaseModel, prefix: str = ""
) -> Iterator[tuple[str, Any]]:
    fields = type(data).model_fields if isinstance(data, BaseModel) else data
    for name in fields:
        value = getattr(data, name) if isinstance(data, BaseModel) else data[name]
        yield f"{prefix}{name}", value
        if isinstance(value, Mapping | BaseModel):
            yield from dotted_entries(value, f"{prefix}{name}.")
        elif isinstance(value, list) and any(isinstance(it, Mapping) for it in value):
            yield from dotted_entries(
                {str(n): it for n, it in enumerate(value)}, f"{prefix}{name}."
            )
