"""Caves: UDOM's campaign. Its fights are Duel's, and its journeys are Crossing's."""

from udom_env.engine.game import Game

GAME = Game(
    name="caves",
    about="UDOM's campaign: raid caves by wits, grit or steel, and get the treasure home in time",
    player="hero",
    package=__name__,
    schema_name="CavesSpec",
    environments={"udom/Caves-v0": "hollow-hills"},
)
