"""Delve: Meltingmoor's dungeon crawl."""

from udom_env.engine.game import Game
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.size import estimate_size

GAME = Game(
    name="delve",
    about="Meltingmoor's dungeon crawl: one Morale for the party, and rooms that reset on exit",
    player="party",
    package=__name__,
    schema=DelveSpec,
    environments={
        "udom/Delve-v0": "thawing-keep",
        "udom/DelveSmall-v0": "icehouse",
        "udom/Fight-v0": "one-fight",
    },
    size=estimate_size,
    hides=lambda spec: spec.fog,
)
