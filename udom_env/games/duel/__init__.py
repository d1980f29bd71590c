"""Duel: one of UDOM's fights."""

from udom_env.engine.game import Game
from udom_env.games.duel.schema import DuelSpec
from udom_env.games.duel.size import estimate_size

GAME = Game(
    name="duel",
    about="One UDOM fight with Middie dice: a hero against a foe whose tactic is known",
    player="hero",
    package=__name__,
    schema=DuelSpec,
    environments={"udom/Duel-v0": "warlord"},
    size=estimate_size,
)
