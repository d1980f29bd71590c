"""What follows from the descriptions of a game's keys: its starter file, and a list of them."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args, get_origin

from pydantic.fields import FieldInfo

from udom_env.core.registry import Entry
from udom_env.files.document import parse_document
from udom_env.files.fields import Section
from udom_env.files.names import fold

ANY_NAME = "NAME"  # in a path, for a key that the user chooses
_DEFAULTS = "# Everything from here on is at its default. Delete what you do not mean to change."


class Key(NamedTuple):
    path: tuple[str, ...]
    section: type[Section]
    field: FieldInfo

    @property
    def is_section(self) -> bool:
        kind = self.field.annotation
        return isinstance(kind, type) and issubclass(kind, Section)

    @property
    def default(self) -> str:
        """As YAML. The key must have one."""
        own = next(key for key, it in self.section.model_fields.items() if it is self.field)
        written = self.section.model_construct().model_dump(mode="json", include={own})
        return _yaml(written.get(self.path[-1]))  # a key may be read and never written


def keys_of(section: type[Section], above: tuple[str, ...] = ()) -> Iterator[Key]:
    """Every key that a file may have, each before those below it."""
    for name, field in section.fields_by_key().items():
        yield Key((*above, name), section, field)
        for below, path in _sections_in(field.annotation, (*above, name)):
            yield from keys_of(below, path)


def _sections_in(kind: Any, path: tuple[str, ...]) -> Iterator[tuple[Any, tuple[str, ...]]]:
    if isinstance(kind, type) and issubclass(kind, Section):
        yield kind, path
    for inner in get_args(kind):
        yield from _sections_in(inner, (*path, ANY_NAME) if get_origin(kind) is dict else path)


def starter_text(entry: Entry) -> str:
    """The game's `starter.yaml`, if it has one, then its other keys. Each is explained once."""
    file = entry.folder and entry.folder / "starter.yaml"
    own = file.read_text("utf-8") if file and file.is_file() else f"game: {entry.name}\n"
    keys, given = list(keys_of(entry.game.spec)), parse_document(own, entry.name).data
    rest = [line for it in keys if it.path[0] not in given for line in _default_line(it, keys)]
    text = "\n".join([own, _DEFAULTS, *rest])
    lines, places = text.splitlines(), parse_document(text, entry.name).lines
    first_keys = {
        line: path for path, line in reversed(places.items()) if isinstance(path[-1], str)
    }
    unexplained = {(it.section, it.path[-1]) for it in keys}
    for line, place in sorted(first_keys.items()):
        path = [part for part in place if isinstance(part, str)]
        for key in (it for it in keys if _matches(it.path, path)):
            if key.field.description and (key.section, key.path[-1]) in unexplained:
                unexplained.remove((key.section, key.path[-1]))
                lines[line - 1] += f"  # {key.field.description}"
    return "\n".join(lines) + "\n"


def _default_line(key: Key, keys: list[Key]) -> Iterator[str]:
    above = [it for it in keys if it.path == key.path[: len(it.path)] and it is not key]
    if all(it.is_section for it in above) and not key.field.is_required():
        value = "" if key.is_section else key.default
        yield f"{'  ' * len(above)}{key.path[-1]}: {value}".removesuffix("null").rstrip()


def _matches(pattern: tuple[str, ...], path: list[str]) -> bool:
    pairs = zip(pattern, path, strict=False)
    return len(pattern) == len(path) and all(it in (ANY_NAME, fold(part)) for it, part in pairs)


def _yaml(value: Any) -> str:
    """On one line, with quotes only where they are needed."""
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_yaml(key)}: {_yaml(it)}' for key, it in value.items())}}}"
    if (
        isinstance(value, str)
        and value.replace(" ", "").replace("/", "").replace("_", "").isalnum()
    ):
        return value
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)
