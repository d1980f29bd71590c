"""Frontier: a Meltingmoor campaign in the Bitter Isles."""

from udom_env.engine.game import Game
from udom_env.games.frontier.schema import FrontierSpec
from udom_env.games.frontier.size import estimate_size

GAME = Game(
    name="frontier",
    about="Meltingmoor's campaign: make a party of mutants, then delve, invest and wage war",
    player="party",
    package=__name__,
    schema=FrontierSpec,
    environments={"udom/Frontier-v0": "bitter-isles"},
    size=estimate_size,
)
