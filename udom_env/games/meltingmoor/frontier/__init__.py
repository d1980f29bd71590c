"""Frontier: a Meltingmoor campaign in the Bitter Isles."""

from udom_env.api import Game, SceneFields
from udom_env.games.meltingmoor.frontier import (
    briefing,
    design,
    display,
    narrate,
    overview,
    positions,
    rules,
    scripts,
    styles,
)
from udom_env.games.meltingmoor.frontier.features import FEATURES
from udom_env.games.meltingmoor.frontier.schema import FrontierSpec
from udom_env.games.meltingmoor.frontier.state import Counters, Params, State, flags_for
from udom_env.games.meltingmoor.frontier.tables import fill_params

GAME = Game(
    name="frontier",
    about="Meltingmoor's campaign: make a party of mutants, then delve, invest and wage war",
    player="party",
    spec=FrontierSpec,
    params=Params,
    state=State,
    counters=Counters,
    setbacks={"deaths": "a death", "morale": "lost Morale"},
    actions=rules.ACTIONS,
    turn=rules.turn,
    start=rules.start,
    chance_step=rules.chance_step,
    derive=rules.derive,
    features=FEATURES,
    # A delve moves the purse and the clocks too, so only the planner can treat it as a scene.
    scene=SceneFields(record="delve", stake="delve.scene.morale", ceiling="delve.full_morale"),
    flags=flags_for,
    fill_params=fill_params,
    scripts=styles.STYLES,
    scripted_action=scripts.scripted_action,
    vary_style=styles.vary,
    describe_position=positions.describe,
    parse_position=positions.parse,
    situation=narrate.situation,
    narrate=narrate.tell,
    board=display.board,
    rolls=display.rolls,
    briefing=briefing.rules,
    details=briefing.details,
    summary=overview.summary,
    places=overview.places,
    size=overview.estimate_size,
    design=design.design,
)
