"""YAML to plain data, with the line of every key.

Scalars stay text, so that a room called `no` or `007` keeps its name: the schema knows which
values are numbers, and converts those.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from yaml import CBaseLoader, MarkedYAMLError, ValueToken, YAMLError, events, parse, scan

from udom_env.errors import RulesError
from udom_env.files.names import fold
from udom_env.files.reading import read_text

MAX_MEGABYTES = 1
MAX_DEPTH = 32
MAX_VALUES = 200_000
MAX_CHARACTERS = 4_000_000
MAX_SHOWN = 200  # characters of a key, in a message
_NULLS = {"", "~", "null", "Null", "NULL"}
_SURROGATE_PAIR = re.compile(r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)
_HINTS = {
    "found character that cannot start any token": "use spaces, not tabs, and no ``` fences",
    "mapping values are not allowed in this context": (
        "check the indentation, and that a plain space follows each colon here and above"
    ),
    "found unexpected ':'": "put a space after the colon, or quotes around the name",
    "could not find expected ':'": "a key needs a colon and then a space",
    "exceeded maximum nesting depth": f"it is nested deeper than the limit of {MAX_DEPTH} levels",
    "did not find expected key": "line it up with the keys beside it",
    "did not find expected ',' or ']'": "close the bracket, or put quotes around a name with a #",
}

KeyPath = tuple[str | int, ...]


def fold_path(path: KeyPath) -> KeyPath:
    return tuple(fold(part) if isinstance(part, str) else part for part in path)


class BareKey(str):
    """A key inside braces with no colon, as `trap` is in `{treasure: 2, trap}`."""


@dataclass
class Document:
    """A file's plain data, with the line of each key."""

    data: Any
    source: str
    lines: dict[KeyPath, int] = field(default_factory=dict)

    def place(self, path: KeyPath) -> str:
        return f"{self.source}, line {line}" if (line := self.line(path)) else self.source

    def line(self, path: KeyPath) -> int | None:
        """Of a key, or of its nearest parent that was written out."""
        folded = fold_path(path)
        while folded and folded not in self.lines:
            folded = folded[:-1]
        return self.lines.get(folded)


def read_document(path: Path) -> Document:
    return parse_document(read_yaml_text(path), str(path))


def read_yaml_text(path: Path) -> str:
    text = read_text(path, MAX_MEGABYTES)
    # JSON writes an emoji as two escapes, which YAML does not read.
    text = _SURROGATE_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
    return text.replace("\N{NO-BREAK SPACE}", " ")  # as pasted from web pages


def parse_document(content: str, source: str) -> Document:
    try:
        return _Builder(content, source).document()
    except MarkedYAMLError as error:
        raise RulesError(f"{source}, {_slashes(content) or _explained(error)}") from None
    except (YAMLError, UnicodeEncodeError) as error:
        cause = str(error).splitlines()[0]
        raise RulesError(f"{source}: not readable as text ({cause}); save it as UTF-8") from None


def _slashes(text: str) -> str | None:
    """A comment in JavaScript's style is read as text, so the parser blames some later line."""
    for number, line in enumerate(text.splitlines(), 1):
        if line.lstrip().startswith("//"):
            return f"line {number}: not valid YAML: a comment starts with #, not //"
    return None


def _explained(error: Any) -> str:
    cause = f"{error.problem} {error.context or ''}".strip()
    line = error.problem_mark.line + 1
    start = error.context_mark.line + 1 if error.context_mark else line
    if error.context == "while scanning a simple key":
        line = start  # the parser only notices on the next line
    elif start != line:
        cause += f" that starts on line {start}"
    if error.problem in _HINTS:
        cause += f"; {_HINTS[error.problem]}"
    return f"line {line}: not valid YAML: {cause}"


def _is_scalar(event: Any) -> bool:
    return isinstance(event, events.ScalarEvent)


def _is_null(event: Any) -> bool:
    return _is_scalar(event) and not event.style and event.value in _NULLS


class _Builder:
    """Builds data from parser events, so that a bomb is refused before it is expanded."""

    def __init__(self, text: str, source: str) -> None:
        self.text = text
        self.stream: Iterator[Any] = parse(text, CBaseLoader)
        self.result = Document(None, source)
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.values = self.characters = 0

    def document(self) -> Document:
        for event in self.stream:
            if isinstance(event, events.NodeEvent):
                if self.result.data is None:
                    self.result.data = self.node(event, ())
                elif not _is_null(event):
                    raise self.error(event, "a second document starts here; a file holds one")
        return self.result

    def node(self, event: Any, path: KeyPath) -> Any:
        if len(path) > MAX_DEPTH:
            raise self.error(event, f"nested deeper than the limit of {MAX_DEPTH} levels")
        if isinstance(event, events.AliasEvent):
            if (anchor := str(event.anchor)) not in self.anchors:
                raise self.error(event, f"*{anchor[:MAX_SHOWN]} refers to no finished anchor")
            value, values, characters = self.anchors[anchor]
            self.count(event, values, characters)
            return value
        values, characters = self.values, self.characters
        self.count(event, 1, len(getattr(event, "value", "")))
        if isinstance(event, events.MappingStartEvent):
            value = self.mapping(path, in_braces=bool(event.flow_style))
        elif isinstance(event, events.SequenceStartEvent):
            value = self.sequence(path)
        else:
            value = None if _is_null(event) else event.value
        if event.anchor is not None:
            self.anchors[event.anchor] = value, self.values - values, self.characters - characters
        return value

    def sequence(self, path: KeyPath) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self.stream), events.SequenceEndEvent):
            self.result.lines[*path, len(items)] = event.start_mark.line + 1
            items.append(self.node(event, (*path, len(items))))
        return items

    def mapping(self, path: KeyPath, in_braces: bool) -> dict[str, Any]:
        own: dict[str, Any] = {}
        while not isinstance(event := next(self.stream), events.MappingEndEvent):
            if not _is_scalar(event):
                raise self.error(event, "a key must be plain text")
            if not event.style and event.value[:1].isspace():
                raise self.error(event, "indented with a special kind of space; use plain ones")
            self.count(event, 0, len(event.value))
            here = (*path, fold(event.value))
            if here in self.result.lines:
                dotted, first = ".".join(map(str, here))[:MAX_SHOWN], self.result.lines[here]
                raise self.error(event, f"{dotted!r} is given twice, first on line {first}")
            self.result.lines[here] = event.start_mark.line + 1
            after = next(self.stream)
            is_bare = in_braces and _is_null(after) and event.end_mark.index not in self.key_ends
            own[BareKey(event.value) if is_bare else event.value] = self.node(after, here)
        merged, given = own.pop("<<", []), set(map(fold, own))
        for parent in merged if isinstance(merged, list) else [merged]:
            if not isinstance(parent, dict):
                raise RulesError(
                    f"{self.result.place((*path, '<<'))}: only a mapping can be merged"
                )
            own |= {key: value for key, value in parent.items() if fold(key) not in given}
            given.update(map(fold, parent))
        return own

    @cached_property
    def key_ends(self) -> set[int]:
        """Where a key ends that a colon follows. The parser's events do not tell."""
        pairs = pairwise(scan(self.text, CBaseLoader))
        return {key.end_mark.index for key, after in pairs if isinstance(after, ValueToken)}

    def count(self, event: Any, values: int, characters: int) -> None:
        self.values += values
        self.characters += characters
        if self.characters > MAX_CHARACTERS:
            limit = f"{MAX_CHARACTERS:,} characters"
            raise self.error(event, f"more than the limit of {limit}, with aliases")
        if self.values > MAX_VALUES:
            raise self.error(event, f"more than the limit of {MAX_VALUES:,} values, with aliases")

    def error(self, event: Any, cause: str) -> RulesError:
        return RulesError(f"{self.result.source}, line {event.start_mark.line + 1}: {cause}")
