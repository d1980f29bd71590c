"""What a game gives the engine. Nothing here needs Numba, so checking a file stays quick."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from udom_env.engine.records import Array
from udom_env.files.fields import Section

DEFAULT_MAX_STATES = 40_000_000


class Size(NamedTuple):
    """An estimate of how many states the solver will store."""

    states: float
    by_scenes: bool  # whether no loop runs through a scene, so that each scene is listed once
    endless: str | None = None  # why the states never end, if they do not


class Family(NamedTuple):
    """Numbered levels. A file's keys `start_level` and `num_levels` say which games are dealt."""

    training: range
    held_out: range  # none of them in `training`
    # A level as a rules file of its own, which plays the same. Keywords change how it is made.
    text: Callable[..., str]


@dataclass(frozen=True)
class Game:
    """A game's package. Its modules are loaded on first use.

    - `schema`: the rules file, as the class `schema_name`.
    - `size`: `estimate_size(spec) -> Size`, without Numba.
    - `mechanics`: the compiled rules; see `udom_env.engine.mechanics`.
    - `tables`: `build(spec) -> Tables`.
    - `positions`: `describe(spec, state)` and `parse(spec, position, state)`, to and from data.
    - `narrate`: `situation(spec, state)` and `tell(spec, move)`, in words.
    - `briefing`: `rules(spec)` and `details(spec, state)`, lines for a player who only reads.
    - `styles`: `STYLES`, the scripted players by name, and `vary(spec, style, generator)`.
    - `design`: what the design lab should ask of this game.
    - `overview`: `summary(spec)` and `places(spec)`, without Numba; see `udom_env.engine.display`.
    - `display`: `board(spec, state)`, and `rolls(spec, move, generator)` for a move's dice.
    - `levels`, if it `has_levels`: `family(spec) -> Family`, without Numba.

    Its folder also holds `presets/`, a commented `starter.yaml`, and any planted `exploits/`.
    """

    name: str
    about: str  # in one line
    player: str  # as it goes after "the"
    package: str
    schema_name: str
    environments: Mapping[str, str]  # Gymnasium id to preset
    hides: Callable[[Any], bool] = lambda spec: False  # whether the player cannot see all of it
    has_levels: bool = False  # whether each game is dealt one of many, hidden from the player

    def module(self, name: str) -> Any:
        return importlib.import_module(f"{self.package}.{name}")

    @property
    def schema(self) -> type[Section]:
        schema: type[Section] = getattr(self.module("schema"), self.schema_name)
        return schema

    def size(self, spec: Any) -> Size:
        size: Size = self.module("size").estimate_size(spec)
        return size

    @property
    def folder(self) -> Path:
        return Path(importlib.import_module(self.package).__path__[0])

    @property
    def presets(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted(self.folder.glob("presets/*.yaml"))}


class Feature(NamedTuple):
    """One float of the observation: a count from 0 to `most`, divided by `scale`."""

    name: str
    scale: float = 1
    most: float | None = None  # the scale, unless given


@dataclass(frozen=True)
class Tables:
    """One rules file, in the form that compiled code reads."""

    rules: Array  # one Rules record
    faces: Array
    largest: Array  # one State record with each field at its largest; 0 for derived fields
    actions: tuple[str, ...]
    features: tuple[Feature, ...]
    mechanics: str = "mechanics"  # the game's module of compiled rules that reads these tables
    memory: tuple[str, ...] = ()  # fields of the state that only record what the player has seen
    # One row of words for each level. A new game's state gets one, as its last words.
    deals: Array = field(default_factory=lambda: np.zeros((0, 0), np.int64))


def pay_row(reward: Section, paid_for: Mapping[str, str], counters: Sequence[str]) -> list[float]:
    """`Rules.pay`: what each counter earns. `paid_for` gives the counter for each key of reward."""
    pay = {paid_for[key]: payment for key, payment in reward}
    return [pay.get(counter, 0.0) for counter in counters]


@dataclass(frozen=True)
class Script:
    """A style of play that a person could follow at the table, with at most one setting."""

    summary: str  # with {} for the setting
    build: Callable[[Any, int], Array]  # from the spec and the setting to what `advise` reads
    settings: Callable[[Any], Sequence[int]] | None = None  # the settings that are worth trying
    default: Callable[[Any], int] = lambda spec: 0
