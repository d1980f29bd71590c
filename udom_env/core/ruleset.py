"""Loading rules: from a file, a preset or a mapping, with overrides."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from udom_env.compile.jit import CompileFlag, Kernel, kernel
from udom_env.compile.records import Array, Record, row_of, take
from udom_env.core import defaults
from udom_env.core.declarations import Leaf, set_upper_bounds
from udom_env.core.design import Design
from udom_env.core.display import Board, Move, Place, Summary
from udom_env.core.features import Feature
from udom_env.core.game import Family, Game, Size
from udom_env.core.mechanics import Mechanics, game, legal_action_mask, mechanics_of
from udom_env.core.registry import GAMES, Entry, find_game, preset_names
from udom_env.core.spec import Spec
from udom_env.dice.tables import DiceTables
from udom_env.errors import RulesError
from udom_env.files.document import Document, parse_document, read_document
from udom_env.files.faults import every_fault
from udom_env.files.fields import prose_in, validate
from udom_env.files.names import fold, suggest
from udom_env.files.overrides import override

RulesSource: TypeAlias = "str | os.PathLike[str] | Mapping[str, Any] | Ruleset"


class Tables(NamedTuple):
    """Rules as kernels read them. A range has a row of `rules` and `columns` for each variant."""

    rules: Array  # of `Mechanics.Rules`
    faces: Array
    levels: Array
    columns: Array  # each feature's divisor, and then the value of each that shows a varied rule


class Ruleset:
    """One game's checked rules. Get one from `load_rules`, and treat it as read-only."""

    def __init__(self, game: Game[Any, Any], spec: Spec, name: str) -> None:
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
        return _unpickled, (self.entry, self.to_dict(), self.name)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Ruleset":
        return self

    def to_dict(self) -> dict[str, Any]:
        """Every rule, defaults included, as plain data that `load_rules` reads back."""
        return dict(self.spec.model_dump(mode="json"))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.to_dict()).encode()).hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """It changes with whatever could change a game's course or return, its code included."""
        content = self.course_digest.encode() + self.reward_weights.tobytes()
        return hashlib.sha256(content).hexdigest()

    @cached_property
    def course_digest(self) -> str:
        """As the fingerprint, but the same for rules that differ only in their rewards."""
        records = take(self.tables.rules, np.arange(1))
        records["reward_weights"] = 0
        tables = [records, *self.tables[1:], self.upper_bounds]
        content = b"".join(np.ascontiguousarray(it).view(np.uint8).tobytes() for it in tables)
        code = self.mechanics.link(_every_rule).digest
        return hashlib.sha256(content + code.encode()).hexdigest()

    @property
    def entry(self) -> Entry:
        return GAMES[self.game.name]

    @property
    def max_steps(self) -> int:
        return self.spec.max_steps

    @property
    def hidden(self) -> bool:
        """Whether part of the game is kept from the player. Its optimum is then an upper bound."""
        return self.game.hides(self.spec)

    @cached_property
    def family(self) -> Family | None:
        """The levels, in a game that deals one of many."""
        return self.game.family(self.spec) if self.game.family else None

    def level(self, number: int) -> "Ruleset":
        """One level of the family as rules of its own, which can be solved."""
        if self.family is None:
            raise RulesError(f"{self.name} is a game of {self.game.name}, which has no levels")
        name = f"{self.name} level {number}"
        return from_document(parse_document(self.family.text(number), name), name)

    def level_record(self, number: int) -> Array:
        """Any level as the engine deals it, in an array of one."""
        assert self.family is not None
        if number not in self.family.training:
            return self.family.data(range(number, number + 1))
        place = number - self.family.training.start
        return self.tables.levels[place : place + 1]

    @cached_property
    def action_names(self) -> tuple[str, ...]:
        names = self.game.actions.names(self.spec)
        if twice := [name for name, count in Counter(map(fold, names)).items() if count > 1]:
            raise RulesError(f"{self.name}: two actions are called {twice[0]!r}; rename one")
        return names

    @cached_property
    def features(self) -> Sequence[Feature]:
        return self._feature_layout[0]

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @cached_property
    def feature_scales(self) -> Array:
        """An observation times these gives the game's own units."""
        return np.array([feature.scale for feature in self.features], np.float64)

    @cached_property
    def counter_names(self) -> tuple[str, ...]:
        return tuple(self.mechanics.Counters.names)

    @cached_property
    def reward_weights(self) -> Array:
        """What one more of each counter earns."""
        weights, counters = np.zeros(len(self.counter_names)), self.spec.reward.counters()
        for key, payment in self.spec.reward:
            if counters[key] in self.counter_names:
                weights[self.counter_names.index(counters[key])] += payment
        return weights

    @cached_property
    def mechanics(self) -> Mechanics:
        return mechanics_of(self.game, frozenset(self.game.flags(self.spec)))

    def compiled(self, kernel: Kernel, *flags: CompileFlag) -> Any:
        """A kernel of the engine's, linked to this game."""
        return self.mechanics.link(kernel, *flags).value

    @cached_property
    def tables(self) -> Tables:
        return _shared_tables(self.game, self)

    def _build_tables(self) -> Tables:
        records, dice = np.zeros(1, self.mechanics.Rules), DiceTables()
        levels = self.family.data(self.family.training) if self.family else np.zeros(0, np.int64)
        rules, (features, ends) = row_of(records), self._feature_layout
        rules.max_steps, rules.reward_weights = self.max_steps, self.reward_weights
        rules.feature_count, rules.level_count = len(features), len(levels)
        rules.feature_ends[: len(ends)] = ends
        self.game.set_params(self.spec, rules.params, dice)
        divisors = [1 if it.is_scaled else it.scale for it in features]
        return Tables(records, dice.faces(), levels, np.array([divisors], np.float32))

    @cached_property
    def upper_bounds(self) -> Array:
        """One state with each field at its largest, and 0 in those that are derived."""
        bounds = np.zeros(1, self.mechanics.State)
        if self.family:  # bounds depend on the level, so each field gets every bit
            for leaf in self._leaves:
                leaf.write(row_of(bounds), -1)
            return bounds
        set_upper_bounds(self.mechanics.layout, self.spec, row_of(bounds))
        return bounds

    def turns(self, states: Array) -> Array:
        """Whose turn it is in each state."""
        turns = np.zeros(len(states), np.int8)
        self.compiled(_read_turns)(self.tables.rules, states, turns)
        return turns

    def derive(self, states: Array) -> None:
        self.compiled(_derive_fields)(self.tables.rules, states)

    def make_canonical(self, states: Array) -> None:
        if self.game.canonical:
            self.compiled(_make_canonical)(self.tables.rules, states)

    def position(self, state: Record) -> dict[str, Any]:
        if describe := self.game.describe_position:
            return describe(self.spec, state)
        return defaults.describe_position(self._leaves, self.spec, state)

    def states_at(self, positions: Sequence[Mapping[str, Any]]) -> Array:
        """Each is checked against the rules, since compiled code trusts what it is given."""
        states = np.zeros(len(positions), self.mechanics.State)
        parse = self.game.parse_position or partial(defaults.parse_position, self._leaves)
        if not self.game.parse_position:
            self.compiled(_start_states)(self.tables.rules, states)
        for state, position in zip(states.view(np.recarray), positions, strict=True):
            parse(self.spec, position, state)
        self.derive(states)
        return states

    def situation(self, state: Record) -> str:
        return (self.game.situation or partial(defaults.situation, self._leaves))(self.spec, state)

    def narrate(self, move: Move[Any]) -> Iterable[str]:
        if self.game.narrate:
            return self.game.narrate(self.spec, move)
        return defaults.narrate(self._leaves, self.spec, move, self.game.player, self.action_names)

    def board(self, state: Record) -> Board:
        return (self.game.board or partial(defaults.board, self._leaves))(self.spec, state)

    @property
    def title(self) -> str:
        """The file's own, or else its name."""
        return self.spec.title or self.name

    @cached_property
    def descriptions(self) -> dict[str, str]:
        """The words that the file has for people, by what they are about."""
        found: dict[str, str] = {}
        for path, prose in prose_in(self.spec):
            subject = ", ".join(path[1:] or path) or self.name
            # A room may share its name with a monster, or with the file.
            found[f"{subject} ({path[0]})" if subject in found else subject] = prose
        return found

    def briefing(self) -> Iterable[str]:
        yield from filter(None, [self.spec.prose])
        yield from (self.game.briefing or partial(defaults.briefing, self.game))(self.spec)

    @cached_property
    def summary(self) -> Summary:
        if self.game.summary:
            return self.game.summary(self.spec)
        return defaults.summary(self.spec, self.action_names)

    @cached_property
    def size(self) -> Size:
        return (self.game.size or partial(defaults.size, self._leaves))(self.spec)

    @cached_property
    def places(self) -> Sequence[Place]:
        return self.game.places(self.spec)

    @cached_property
    def design(self) -> Design:
        design = self.game.design
        return design(self.spec) if design else defaults.design(self.counter_names)

    @property
    def _leaves(self) -> Sequence[Leaf]:
        return self.mechanics.layout.leaves

    @cached_property
    def _feature_layout(self) -> tuple[list[Feature], list[int]]:
        return self.mechanics.features.lay_out(self.spec)


@kernel
def _read_turns(all_rules: Array, states: Array, turns: Array) -> None:
    for index in range(len(states)):
        turns[index] = game.turn(all_rules[0].params, states[index])


@kernel
def _derive_fields(all_rules: Array, states: Array) -> None:
    for index in range(len(states)):
        game.derive(all_rules[0].params, states[index])


@kernel
def _make_canonical(all_rules: Array, states: Array) -> None:
    for index in range(len(states)):
        game.canonical(all_rules[0].params, states[index])


@kernel
def _start_states(all_rules: Array, states: Array) -> None:
    for index in range(len(states)):
        game.start(all_rules[0].params, states[index])


@kernel
def _every_rule() -> object:
    """It is only linked, for the digest of all that it names."""
    plays = game.State, game.start, game.turn, game.act, game.chance_step, legal_action_mask
    others = game.derive, game.canonical, game.observe, game.scripted_action, game.resample_hidden
    return plays, game.Rules, others


def _unpickled(entry: Entry, data: Mapping[str, Any], name: str) -> Ruleset:
    return Ruleset(entry.game, validate(entry.game.spec, Document(data, name)), name)


@lru_cache(16)
def _shared_tables(game: Game[Any, Any], rules: Ruleset) -> Tables:
    """Many environments are often made from one file, and some games' tables take long to fill."""
    return rules._build_tables()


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
        name, document = _read(Path(rules))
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


def _read(path: Path) -> tuple[str, Document]:
    name, file, entry = _find(path)
    if entry and not file:
        return name, Document({"game": entry.name}, name)
    return name, read_document(file or path)


def file_of(source: str) -> Path | None:
    """The file of a path or a preset. A preset that is only its game's defaults has none."""
    return _find(Path(source))[1]


def _find(path: Path) -> tuple[str, Path | None, Entry | None]:
    """A file wins over a preset of the same name, unless that is given as `game:preset`."""
    named, _, preset = fold(str(path)).removesuffix(".yaml").rpartition(":")
    entry = GAMES.get(named)
    if not entry or preset not in (*entry.presets, *entry.exploits):
        if path.is_file() or len(path.parts) != 1:
            return path.stem, path, None
        if named or (entry := preset_names().get(preset)) is None:
            raise RulesError(f"{path}: no such file or preset; {suggest(preset, preset_names())}")
    return preset, (entry.presets | entry.exploits)[preset], entry


def from_document(document: Document, name: str, all_faults: bool = False) -> Ruleset:
    """With `all_faults`, a RulesError has a line for each fault, and not only for the first."""
    given = next((v for key, v in document.data.items() if fold(str(key)) == "game"), None)
    place = f"{document.place(('game',))}: game"
    if given is None and ("rects" in document.data or "cells" in document.data):
        raise RulesError(f"{document.source}: this is a map export; `udom import` makes it rules")
    if given is None:
        raise RulesError(f"{place}: is required; choose from {', '.join(GAMES)}")
    declared = find_game(given if isinstance(given, str) else "", place).game
    try:
        return Ruleset(declared, validate(declared.spec, document), name)
    except RulesError:
        if not all_faults:
            raise
    raise RulesError("\n".join(every_fault(declared.spec, document)))
