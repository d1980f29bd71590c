"""Caves: UDOM's campaign. Its fights are Duel's, and its journeys are Crossing's."""

from udom_env.api import Game, SceneFields
from udom_env.games.udom.caves import (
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
from udom_env.games.udom.caves.features import FEATURES
from udom_env.games.udom.caves.schema import CavesSpec
from udom_env.games.udom.caves.state import Counters, Params, State
from udom_env.games.udom.caves.tables import fill_params

GAME = Game(
    name="caves",
    about="UDOM's campaign: raid caves by wits, grit or steel, and get the treasure home in time",
    player="hero",
    spec=CavesSpec,
    params=Params,
    state=State,
    counters=Counters,
    setbacks={"deaths": "death", "hp": "a wound", "skill_points": "a failed check"},
    actions=rules.ACTIONS,
    turn=rules.turn,
    start=rules.start,
    chance_step=rules.chance_step,
    derive=rules.derive,
    features=FEATURES,
    # A fight gives skill points, which lie outside its record, so only the planner uses this.
    scene=SceneFields(record="fight", stake="fight.hp", ceiling="fight.hp"),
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
