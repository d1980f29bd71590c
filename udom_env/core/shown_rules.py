"""How the value of a varied rule appears in the observation."""

import json
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from udom_env.compile.records import Array
from udom_env.core.grid import keys_of
from udom_env.core.ruleset import Ruleset
from udom_env.errors import RulesError
from udom_env.files.names import fold
from udom_env.files.values import parse_number


class ShownRule(BaseModel, allow_inf_nan=False):
    """A number, or a switch, is one feature that runs from 0 at `span[0]` to 1 at `span[1]`.

    Each other value has a flag of its own.
    """

    key: str
    span: tuple[float, float] | None = None
    choices: dict[str, Any] = Field(default_factory=dict)  # as typed, to as `values_of` gives it

    @classmethod
    def of(cls, key: str, texts: Sequence[str], values: Sequence[Any]) -> "ShownRule":
        numbers: list[float] = []
        choices: dict[str, Any] = {}
        for text, value in zip(texts, values, strict=True):
            if (number := _number(value)) is not None:
                numbers.append(number)
            elif value not in choices.values():
                choices.setdefault(text, value)
        return cls(key=key, span=(min(numbers), max(numbers)) if numbers else None, choices=choices)

    @property
    def feature_names(self) -> list[str]:
        flags = [f"rule: {self.key}={text}" for text in self.choices]
        return [f"rule: {self.key}", *flags] if self.span else flags

    def features(self, value: Any) -> list[float]:
        """A number outside the span goes on along the same line."""
        flags = [float(value == choice) for choice in self.choices.values()]
        if self.span and (number := _number(value)) is not None:
            low, high = self.span
            return [(number - low) / (high - low or 1), *flags]
        if not any(flags):
            known = ["a number", *self.choices] if self.span else self.choices
            given = reprlib.repr(value) if value is not None else "empty"
            raise RulesError(f"{self.key} is {given}, and the range had only {', '.join(known)}")
        return [0.0, *flags] if self.span else flags


def values_of(rules: Ruleset, keys: Sequence[str]) -> list[Any]:
    """What each key holds under these rules, as JSON would give it back. None if it is absent."""
    values = {fold(key): value for key, value in keys_of(rules).items()}
    return [json.loads(json.dumps(values.get(fold(key)), default=str)) for key in keys]


def shown_features(shown: Sequence[ShownRule], values: Sequence[Any]) -> Array:
    """The end of an observation, from one value for each rule."""
    pairs = zip(shown, values, strict=True)
    return np.array([it for rule, value in pairs for it in rule.features(value)], np.float32)


def _number(value: Any) -> float | None:
    number = parse_number(value) if isinstance(value, str) else value  # a chance is kept as 1/3
    return None if isinstance(number, list | dict | None) else float(number)
