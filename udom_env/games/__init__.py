"""The games. A new one is a folder here and an entry in GAMES."""

from udom_env.games.delve import DELVE

GAMES = {game.name: game for game in [DELVE]}
PRESETS = {name: path for game in GAMES.values() for name, path in game.presets.items()}
DEFAULT_PRESET = "thawing-keep"
