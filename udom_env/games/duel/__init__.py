"""Duel: one of UDOM's fights."""

from udom_env.engine.game import Game

GAME = Game(
    name="duel",
    about="One UDOM fight with Middie dice: a hero against a foe whose tactic is known",
    player="hero",
    package=__name__,
    schema_name="DuelSpec",
    environments={"udom/Duel-v0": "warlord"},
)
