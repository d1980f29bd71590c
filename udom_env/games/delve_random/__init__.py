"""Random Delve: a generated dungeon under fog, drawn anew for each game."""

from udom_env.engine.game import Game

GAME = Game(
    name="delve-random",
    about="Delve in generated dungeons under fog, with levels held out for testing",
    player="party",
    package=__name__,
    schema_name="RandomDelveSpec",
    environments={"udom/DelveRandom-v0": "uncharted"},
    hides=lambda spec: True,
    has_levels=True,
)
