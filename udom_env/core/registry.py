"""The games that are known: shipped, installed under an entry point, or registered by a call."""

import contextlib
import importlib
import importlib.metadata
import importlib.util
import pickle
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import gymnasium as gym

from udom_env.core.game import Game
from udom_env.errors import GameError, RulesError
from udom_env.files.names import fold, suggest

ENTRY_POINT_GROUP = "udom_env.games"


def load_object(reference: str, what: str) -> Any:
    """What `package.module:name` refers to. Any fault in another package's code is a GameError."""
    module, _, name = reference.partition(":")
    try:
        return getattr(importlib.import_module(module), name)
    except GameError as error:
        raise GameError(f"{what} ({reference}) is broken: {error}") from error
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise GameError(f"{what} ({reference}) does not load: {cause}") from error


@dataclass
class Entry:
    """A registered game. Its code is imported only when `game` is first read."""

    name: str
    source: "Game[Any, Any] | str" = field(repr=False)
    environments: Mapping[str, str]

    @cached_property
    def game(self) -> Game[Any, Any]:
        if isinstance(self.source, Game):
            return self.source
        what = f"the game {self.name!r}"
        if not isinstance(game := load_object(self.source, what), Game) or game.name != self.name:
            raise GameError(f"{what} ({self.source}) must be a Game of that name")
        return game

    @property
    def module(self) -> str:
        source = self.source
        return source.spec.__module__ if isinstance(source, Game) else source.partition(":")[0]

    @cached_property
    def folder(self) -> Path | None:
        """Of the game's package, if it is in one. It may hold presets, exploits and a starter."""
        try:
            found = importlib.util.find_spec(self.module)
        except (Exception, SystemExit):  # `game` says what is wrong, if it is ever asked for
            return None
        return Path(found.origin).parent if found and found.origin and found.parent else None

    @cached_property
    def presets(self) -> dict[str, Path | None]:
        """One that an id plays needs no file: then every key is at its default."""
        return dict.fromkeys(self.environments.values()) | self._files("presets")

    @cached_property
    def exploits(self) -> dict[str, Path]:
        """Small presets with one planted fault, each followed by its twin, `NAME-mended`."""
        return self._files("exploits")

    def _files(self, kind: str) -> dict[str, Path]:
        paths = self.folder.glob(f"{kind}/*.yaml") if self.folder else ()
        return {fold(path.stem): path for path in sorted(paths, key=lambda path: path.stem)}

    @cached_property
    def _pickled_source(self) -> bytes:
        import cloudpickle  # it can send a game that was defined in a script or a notebook

        content: bytes = cloudpickle.dumps(self.source)
        return content

    def __reduce__(self) -> tuple[Any, ...]:
        """Unpickling registers it, so a worker learns of a game from the first job that uses it."""
        return _received, (self.name, self._pickled_source, dict(self.environments))


GAMES: dict[str, Entry] = {}


def register_game(
    game: "Game[Any, Any] | str",
    *,
    name: str | None = None,
    environments: Mapping[str, str] | None = None,
) -> None:
    """Make a game known to `load_rules`, to `gym.make` and to this process's workers.

    `game` may be a reference such as `"my_package:GAME"`, with its `name`, to import when needed.
    `environments` maps Gymnasium ids to presets. By default `udom/Name-v0` plays the preset `name`.
    """
    name = game.name if isinstance(game, Game) else name
    if not name or not isinstance(game, Game | str):
        raise GameError("register_game takes a Game, or a reference to one and its name")
    if environments is None:
        title = name.replace("_", "-").title().replace("-", "")
        environments = {f"udom/{title}-v0": name}
    entry = Entry(name, game, environments)
    if name in GAMES and GAMES[name].module.partition(".")[0] != entry.module.partition(".")[0]:
        raise GameError(f"{entry.module} and {GAMES[name].module} both have a game called {name!r}")
    GAMES[name] = entry
    for env_id, preset in environments.items():
        gym.registry.pop(env_id, None)
        gym.register(
            env_id,
            entry_point=_EntryPoint("udom_env.envs.single:GameEnv", entry),
            vector_entry_point="udom_env.envs.vector:GameVectorEnv",
            # With the game's name in front, no file in the working folder can stand in for it.
            kwargs={"rules": f"{name}:{preset}"},
        )


class _EntryPoint(str):
    """It takes its game along when an `AsyncVectorEnv` pickles an id's spec for a new process."""

    entry: Entry

    def __new__(cls, text: str, entry: Entry) -> "_EntryPoint":
        self = super().__new__(cls, text)
        self.entry = entry
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _EntryPoint, (str(self), self.entry)

    def __deepcopy__(self, memo: dict[int, Any]) -> "_EntryPoint":
        return self


def _received(name: str, source: bytes, environments: Mapping[str, str]) -> Entry:
    if name not in GAMES:
        register_game(pickle.loads(source), name=name, environments=environments)
    return GAMES[name]


def register_installed_games() -> None:
    for point in importlib.metadata.entry_points(group=ENTRY_POINT_GROUP):
        try:
            register_game(point.value, name=fold(point.name))
        except (GameError, gym.error.Error) as error:
            print(f"udom-env: the game {point.value} is left out: {error}", file=sys.stderr)


def find_game(name: str, place: str) -> Entry:
    if fold(name) not in GAMES:
        raise RulesError(f"{place}: unknown game; {suggest(name, GAMES)}")
    return GAMES[fold(name)]


def preset_names() -> dict[str, Entry]:
    """Each preset and exploit with its game. Of two with one name, the first game's counts."""
    named: dict[str, Entry] = {}
    for entry in GAMES.values():
        for name in (*entry.presets, *entry.exploits):
            named.setdefault(name, entry)
    return named


def preset_of_ids() -> dict[str, str]:
    """For each Gymnasium id, its preset as `game:preset`."""
    ids = ((entry, *it) for entry in GAMES.values() for it in entry.environments.items())
    return {env_id: f"{entry.name}:{preset}" for entry, env_id, preset in ids}


def script_names() -> Iterator[str]:
    """Of every game that loads."""
    for entry in GAMES.values():
        with contextlib.suppress(GameError):
            yield from entry.game.scripts
