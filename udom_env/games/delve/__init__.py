"""Delve: Meltingmoor's dungeon crawl."""

from udom_env.engine.game import Game

GAME = Game(
    name="delve",
    about="Meltingmoor's dungeon crawl: one Morale for the party, and rooms that reset on exit",
    player="party",
    package=__name__,
    schema_name="DelveSpec",
    environments={
        "udom/Delve-v0": "thawing-keep",
        "udom/DelveSmall-v0": "icehouse",
        "udom/Fight-v0": "one-fight",
    },
    hides=lambda spec: spec.fog,
)
