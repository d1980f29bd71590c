"""Crossing: one journey over UDOM's surface, where it rains goo."""

from udom_env.engine.game import Game

GAME = Game(
    name="crossing",
    about="UDOM's surface: one journey from cave to cave, under a sky that rains hungry goo",
    player="hero",
    package=__name__,
    schema_name="CrossingSpec",
    environments={"udom/Crossing-v0": "fen-road"},
)
