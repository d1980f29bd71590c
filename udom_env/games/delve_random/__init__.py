"""Random Delve: a generated dungeon under fog, drawn anew for each game."""

import math

from udom_env.engine.game import Game, Size
from udom_env.games.delve_random.schema import RandomDelveSpec

GAME = Game(
    name="delve-random",
    about="Delve in generated dungeons under fog, with levels held out for testing",
    player="party",
    package=__name__,
    schema=RandomDelveSpec,
    environments={"udom/DelveRandom-v0": "uncharted"},
    size=lambda spec: Size(math.inf, False, endless="the level is hidden from the party"),
    hides=lambda spec: True,
    has_levels=True,
)
