"""Caves: UDOM's campaign. Its fights are Duel's, and its journeys are Crossing's."""

from udom_env.engine.game import Game
from udom_env.games.caves.schema import CavesSpec
from udom_env.games.caves.size import estimate_size

GAME = Game(
    name="caves",
    about="UDOM's campaign: raid caves by wits, grit or steel, and get the treasure home in time",
    player="hero",
    package=__name__,
    schema=CavesSpec,
    environments={"udom/Caves-v0": "hollow-hills"},
    size=estimate_size,
)
