"""The games. A new one is a folder here whose `__init__.py` defines `GAME`."""

import importlib
import pkgutil

from udom_env.engine.game import Game

_FOUND: list[Game] = [
    importlib.import_module(package.name).GAME
    for package in pkgutil.iter_modules(__path__, prefix=f"{__name__}.")
]

GAMES = {game.name: game for game in _FOUND}
PRESETS = {name: path for game in GAMES.values() for name, path in game.presets.items()}
DEFAULT_PRESET = "thawing-keep"
DEFAULT_FAMILY = "delve-random:uncharted"
