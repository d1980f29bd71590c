"""All of a document's faults at once.

A schema stops at the first fault that hides others. So each one found is mended, by the key that
was meant or by leaving the entry out, and what remains is checked again.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from udom_env.files.document import Document, KeyPath, fold_path
from udom_env.files.fields import FaultAt, LocalFault, UnknownKey, fault_line, in_plain_words
from udom_env.files.names import fold

MAX_FAULTS = 100
_VALUES_TO_CHECK = 200_000  # over all rounds, so that a large file is still refused quickly


@dataclass
class _Node:
    origin: KeyPath  # in the document as it was written
    value: Any  # nodes by key, nodes in a list, or a scalar
    is_dropped: bool = False

    @classmethod
    def of(cls, data: Any, origin: KeyPath = ()) -> "_Node":
        if isinstance(data, Mapping):
            data = {key: cls.of(it, (*origin, str(key))) for key, it in data.items()}
        elif isinstance(data, list):
            data = [cls.of(it, (*origin, index)) for index, it in enumerate(data)]
        return cls(origin, data)

    def children(self) -> dict[Any, "_Node"]:
        if isinstance(self.value, list):
            return dict(enumerate(it for it in self.value if not it.is_dropped))
        pairs = self.value.items() if isinstance(self.value, dict) else ()
        return {key: it for key, it in pairs if not it.is_dropped}

    def size(self) -> int:
        return 1 + sum(it.size() for it in self.children().values())

    def plain(self) -> Any:
        entries = {key: it.plain() for key, it in self.children().items()}
        if isinstance(self.value, list):
            return list(entries.values())
        return entries if isinstance(self.value, dict) else self.value

    def way_to(self, path: KeyPath) -> tuple[list["_Node"], KeyPath]:
        """The nodes from this one on, as far as the path is written out, and the rest of it."""
        if path and isinstance(path[0], int) and not isinstance(self.value, list):
            return self.way_to(path[1:])  # a list of one, written without brackets
        for key, child in self.children().items() if path else ():
            if fold(str(key)) == fold(str(path[0])):
                nodes, rest = child.way_to(path[1:])
                return [self, *nodes], rest
        return [self], path


def every_fault(schema: type[BaseModel], document: Document) -> list[str]:
    """One line each, in the file's order. A fault that another may have caused is left out."""
    search = _Search(schema, _Node.of(document.data))
    found = dict(search.faults())
    ordered = sorted(found, key=lambda path: document.line(path) or 0)
    lines = [fault_line(document, path, found[path]) for path in ordered[:MAX_FAULTS]]
    if search.gave_up:
        lines.append(f"{document.source}: there may be more faults")
    return lines


class _Search:
    def __init__(self, schema: type[BaseModel], root: _Node) -> None:
        self._schema, self._root, self._dropped = schema, root, list[KeyPath]()
        self.gave_up = False

    def faults(self) -> Iterator[tuple[KeyPath, str]]:
        for _ in range(min(_VALUES_TO_CHECK // self._root.size() + 1, MAX_FAULTS)):
            try:
                self._schema.model_validate(self._root.plain())
                return
            except ValidationError as errors:
                details = errors.errors()
            ways = [(it, *self._root.way_to(in_plain_words(it)[0])) for it in details[:MAX_FAULTS]]
            for error, nodes, rest in ways:
                if not self._may_follow(error, (*nodes[-1].origin, *rest)):
                    yield (*nodes[-1].origin, *rest), in_plain_words(error)[1]
            if all(len(nodes) == 1 for _, nodes, _ in ways):
                return
            for error, nodes, _ in ways:
                if len(nodes) > 1:
                    self._mend(_fault_in(error), *nodes[-2:])
        self.gave_up = True

    def _mend(self, fault: Any, parent: _Node, node: _Node) -> None:
        if (
            isinstance(fault, UnknownKey)
            and fault.meant
            and not parent.way_to((fault.meant,))[0][1:]
        ):
            parent.value = {fault.meant if it is node else k: it for k, it in parent.value.items()}
        else:
            node.is_dropped = True
            self._dropped.append(fold_path(node.origin))

    def _may_follow(self, error: ErrorDetails, origin: KeyPath) -> bool:
        """Whether it may only be the result of leaving something out."""
        fault, path = _fault_in(error), fold_path(origin)
        if isinstance(fault, LocalFault):
            return any(it[-1] == fold(fault.name) for it in self._dropped)
        if isinstance(fault, FaultAt) and not isinstance(fault, UnknownKey):
            field = self._schema.model_fields.get(str(path[0])) if len(path) > 2 else None
            scope = path[: 2 if field and get_origin(field.annotation) is dict else 1]
            return any(it[: len(scope)] == scope for it in self._dropped)
        is_emptied = error["type"] in ("missing", "too_short")
        return is_emptied and any(it[: len(path)] == path for it in self._dropped)


def _fault_in(error: ErrorDetails) -> Any:
    return error.get("ctx", {}).get("error")
