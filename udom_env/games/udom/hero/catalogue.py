"""The shipped builds, gear and foes, which a rules file adds to and changes key by key."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from udom_env.api import fold, read_document


@cache
def shipped() -> Mapping[str, Any]:
    catalogue: Mapping[str, Any] = read_document(Path(__file__).with_name("catalogue.yaml")).data
    return catalogue


def merged(base: Any, given: Any) -> Any:
    """`given` laid over `base`. An empty section changes nothing; anything wrong in it is kept."""
    if not isinstance(base, Mapping) or not isinstance(given, Mapping | None):
        return given
    result, unchanged = dict(base), {fold(name): name for name in base}
    for key, value in (given or {}).items():
        if (name := unchanged.pop(fold(str(key)), None)) is not None:
            result[name] = merged(base[name], value)
        else:
            result[f"{key} " if key in result else key] = value  # so that a repeat is still seen
    return result
