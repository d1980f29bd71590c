"""What Gymnasium passes to an environment."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gymnasium.envs.registration import EnvSpec

from udom_env.core.ruleset import Ruleset
from udom_env.runtime.dealing import Choice

_MEANT_FOR_A_WRAPPER = {"minari_autoseed"}  # Minari's collector reads it, and passes it on


def check_options(options: Mapping[str, Any] | None, *more: str) -> None:
    known = (*Choice._fields, *more)
    if unknown := [key for key in options or () if key not in (*known, *_MEANT_FOR_A_WRAPPER)]:
        raise ValueError(
            f"reset has no option {unknown[0]!r}; it takes {', '.join(known)}. To change "
            "the rules, give `overrides` to gym.make, and to choose a position, call set_state"
        )


def storable(spec: EnvSpec) -> EnvSpec:
    """The same spec, with rules that JSON can hold."""
    rules = spec.kwargs.get("rules")
    if isinstance(rules, Ruleset):
        return replace(spec, kwargs=spec.kwargs | {"rules": rules.to_dict()})
    if isinstance(rules, os.PathLike):
        return replace(spec, kwargs=spec.kwargs | {"rules": os.fspath(rules)})
    return spec
