"""The games. A new one is a folder here whose `__init__.py` defines `GAME`."""

import importlib
import pkgutil
from pathlib import Path

from udom_env.engine.game import Game

_FOUND: list[Game] = [
    importlib.import_module(package.name).GAME
    for package in pkgutil.iter_modules(__path__, prefix=f"{__name__}.")
]


def exploits_of(game: Game) -> dict[str, Path]:
    """Small presets with one planted fault, each followed by its twin, `NAME-mended`."""
    paths = sorted(game.folder.glob("exploits/*.yaml"), key=lambda path: path.stem)
    return {path.stem: path for path in paths}


GAMES = {game.name: game for game in _FOUND}
PRESETS = {name: path for game in GAMES.values() for name, path in game.presets.items()}
EXPLOITS = {name: path for game in GAMES.values() for name, path in exploits_of(game).items()}
DEFAULT_PRESET = "thawing-keep"
DEFAULT_FAMILY = "delve-random:uncharted"
