"""Loading rules: from a file, a preset or a mapping, with overrides."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from udom_env.engine.display import Place
from udom_env.engine.game import Family, Game, Tables
from udom_env.engine.records import Array
from udom_env.errors import RulesError
from udom_env.files.document import Document, parse_document, read_document
from udom_env.files.fields import validate
from udom_env.files.names import fold, suggest
from udom_env.files.overrides import override
from udom_env.games import EXPLOITS, GAMES, PRESETS, exploits_of

if TYPE_CHECKING:
    from udom_env.engine.design import Design

RulesSource: TypeAlias = "str | os.PathLike[str] | Mapping[str, Any] | Ruleset"


class Ruleset:
    """One game's checked rules. Get one from `load_rules`, and treat it as read-only."""

    def __init__(self, game: Game, spec: Any, name: str) -> None:
        self.game = game
        self.spec = spec
        self.name = name

    def __repr__(self) -> str:
        return f"<Ruleset {self.name!r} of {self.game.name}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ruleset) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __reduce__(self) -> tuple[Any, ...]:
        return from_document, (Document(self.to_dict(), self.name), self.name)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Ruleset":
        return self

    def to_dict(self) -> dict[str, Any]:
        """Every rule, defaults included, as plain data that `load_rules` reads back."""
        return dict(self.spec.model_dump(mode="json"))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.to_dict()).encode()).hexdigest()

    @property
    def max_steps(self) -> int:
        return int(self.spec.max_steps)

    @property
    def hidden(self) -> bool:
        """Whether part of the game is kept from the player. Its optimum is then an upper bound."""
        return self.game.hides(self.spec)

    @cached_property
    def family(self) -> Family | None:
        """The levels, in a game that deals one of many."""
        return self.game.module("levels").family(self.spec) if self.game.has_levels else None

    def level(self, number: int) -> "Ruleset":
        """One level of the family as rules of its own, which can be solved."""
        if self.family is None:
            raise RulesError(f"{self.name} is a game of {self.game.name}, which has no levels")
        name = f"{self.name} level {number}"
        return from_document(parse_document(self.family.text(number), name), name)

    @property
    def action_names(self) -> tuple[str, ...]:
        return self.tables.actions

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.tables.features)

    @cached_property
    def feature_scales(self) -> Array:
        """An observation times these gives the game's own units."""
        return np.array([feature.scale for feature in self.tables.features], np.float64)

    @cached_property
    def counter_names(self) -> tuple[str, ...]:
        return tuple(self.mechanics.Tally.dtype.names)

    @cached_property
    def tables(self) -> Tables:
        tables: Tables = self.game.module("tables").build(self.spec)
        return tables

    @cached_property
    def places(self) -> Sequence[Place]:
        places: Sequence[Place] = self.game.module("overview").places(self.spec)
        return places

    @cached_property
    def design(self) -> "Design":
        design: Design = self.game.module("design").design(self.spec)
        return design

    @cached_property
    def mechanics(self) -> Any:
        return self.game.module(self.tables.mechanics)

    @cached_property
    def loops(self) -> Any:
        return self.specialised("udom_env.engine.loops")

    def specialised(self, template: str) -> Any:
        from udom_env.engine.jit import specialise  # Numba is slow to import

        return specialise(template, self.mechanics)

    def turns(self, states: Array) -> Array:
        """Whose turn it is in each state; see `udom_env.engine.mechanics`."""
        turns = np.zeros(len(states), np.int8)
        self.loops.read_turns(states, turns)
        return turns


def load_rules(rules: RulesSource, overrides: Mapping[str, Any] | None = None) -> Ruleset:
    """Read and check rules: a path, a preset's name or a mapping.

    `overrides` maps dotted keys to new values, such as `{"party.morale": 10}`.
    Raises RulesError with the place, the key and the cause of the first fault.
    """
    if isinstance(rules, Ruleset) and not overrides:
        return rules
    return from_document(*as_written(rules, overrides))


def as_written(rules: RulesSource, overrides: Mapping[str, Any] | None) -> tuple[Document, str]:
    """The unchecked keys that the rules and their overrides give, and the rules' name."""
    if isinstance(rules, Ruleset):
        name, document = rules.name, Document(rules.to_dict(), rules.name)
    elif isinstance(rules, Mapping):
        name, document = "rules", Document(rules, "rules")
    else:
        path = _find(Path(rules))
        name, document = path.stem, read_document(path)
    if document.data is None:
        raise RulesError(f"{document.source}: the file is empty; `udom new` starts one")
    if not isinstance(document.data, Mapping):
        raise RulesError(f"{document.source}: rules are a mapping of keys, such as 'game: delve'")
    changed = override(document, overrides or {}, lambda it: from_document(it, name).to_dict())
    return changed, name


def with_levels(rules: Ruleset, start_level: int | None, num_levels: int | None) -> Ruleset:
    """The rules with other levels to deal. What is None stays as it is."""
    given = {"start_level": start_level, "num_levels": num_levels}
    return load_rules(rules, {key: value for key, value in given.items() if value is not None})


def _find(path: Path) -> Path:
    """A file wins over a preset of the same name, unless that is given as `game:preset`."""
    game, _, preset = fold(str(path)).removesuffix(".yaml").rpartition(":")
    if game in GAMES and preset in (own := GAMES[game].presets | exploits_of(GAMES[game])):
        return own[preset]
    if path.is_file() or len(path.parts) != 1:
        return path
    named = PRESETS | EXPLOITS
    if not game and preset in named:
        return named[preset]
    raise RulesError(f"{path}: no such file or preset; {suggest(preset, named)}")


def from_document(document: Document, name: str) -> Ruleset:
    given = next((v for key, v in document.data.items() if fold(str(key)) == "game"), None)
    place = f"{document.place(('game',))}: game"
    if given is None and ("rects" in document.data or "cells" in document.data):
        raise RulesError(f"{document.source}: this is a map export; `udom import` makes it rules")
    if given is None:
        raise RulesError(f"{place}: is required; choose from {', '.join(GAMES)}")
    game = find_game(given if isinstance(given, str) else "", place)
    return Ruleset(game, validate(game.schema, document), name)


def find_game(name: str, place: str) -> Game:
    if fold(name) not in GAMES:
        raise RulesError(f"{place}: unknown game; {suggest(name, GAMES)}")
    return GAMES[fold(name)]
