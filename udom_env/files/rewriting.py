"""Changing some keys of a YAML text, and keeping its comments, order and style."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from udom_env.files.names import fold


def differences(
    old: Any, new: Any, path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    """The innermost keys whose values differ, each with both. A list counts as one value."""
    if isinstance(old, Mapping) and isinstance(new, Mapping) and old.keys() == new.keys():
        for name in new:
            yield from differences(old[name], new[name], (*path, name))
    elif old != new:
        yield path, old, new


def rewritten(text: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    """`old` is what the text says, with its defaults and short forms written out."""
    yaml = YAML(pure=True)
    yaml.preserve_quotes, yaml.width = True, 10_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    document = yaml.load(text)
    for path, _, _ in differences(old, new):
        _assign(document, path, new)
    yaml.dump(document, output := io.StringIO())
    return io.StringIO(output.getvalue(), newline=None).read()  # comments keep old line ends


def _assign(node: CommentedMap, path: tuple[str, ...], whole: Mapping[str, Any]) -> None:
    name, *below = path
    key = next((it for it in node if fold(str(it)) == fold(name)), name)
    own = node.get(key)
    if below and own is None and isinstance(whole[name], Mapping):
        own = node[key] = _inline({})
    if not below or not isinstance(own, CommentedMap):  # a short form is written out
        node[key] = _inline(whole[name])
        return
    if own.anchor.value:  # whatever else refers to it keeps the old values
        own = node[key] = own.copy()
        own.yaml_set_anchor(None)
    _assign(own, tuple(below), whole[name])


def _inline(value: Any) -> Any:
    if not isinstance(value, Mapping | list):
        return value
    node = CommentedMap(value) if isinstance(value, Mapping) else CommentedSeq(value)
    node.fa.set_flow_style()
    return node
