"""The shipped games' files, by name."""

from udom_env.core.registry import GAMES

PRESETS = {name: path for game in GAMES.values() for name, path in game.presets.items()}
EXPLOITS = {name: path for game in GAMES.values() for name, path in game.exploits.items()}
ONE_ID_A_GAME = [next(iter(game.environments)) for game in GAMES.values()]
