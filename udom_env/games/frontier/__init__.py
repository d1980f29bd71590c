"""Frontier: a Meltingmoor campaign in the Bitter Isles."""

from udom_env.engine.game import Game

GAME = Game(
    name="frontier",
    about="Meltingmoor's campaign: make a party of mutants, then delve, invest and wage war",
    player="party",
    package=__name__,
    schema_name="FrontierSpec",
    environments={"udom/Frontier-v0": "bitter-isles"},
)
