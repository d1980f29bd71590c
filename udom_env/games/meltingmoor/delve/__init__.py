"""Delve: Meltingmoor's dungeon crawl."""

from udom_env.api import Game, SceneFields
from udom_env.games.meltingmoor.delve import (
    briefing,
    design,
    display,
    narrate,
    overview,
    parsing,
    positions,
    styles,
)
from udom_env.games.meltingmoor.delve.actions import ACTIONS
from udom_env.games.meltingmoor.delve.doors import derive
from udom_env.games.meltingmoor.delve.features import FEATURES
from udom_env.games.meltingmoor.delve.fog import resample_hidden
from udom_env.games.meltingmoor.delve.scene import scene_turn
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.scripts import scripted_action
from udom_env.games.meltingmoor.delve.size import estimate_size
from udom_env.games.meltingmoor.delve.spent import forget_spent_rooms
from udom_env.games.meltingmoor.delve.state import Counters, Params, State, flags_for
from udom_env.games.meltingmoor.delve.tables import fill_params
from udom_env.games.meltingmoor.delve.trips import chance_step, start

GAME = Game(
    name="delve",
    about="Meltingmoor's dungeon crawl: one Morale for the party, and rooms that reset on exit",
    player="party",
    spec=DelveSpec,
    params=Params,
    state=State,
    counters=Counters,
    setbacks={"deaths": "a death", "morale": "lost Morale"},
    actions=ACTIONS,
    turn=lambda params, state: scene_turn(state.scene),
    start=start,
    chance_step=chance_step,
    derive=derive,
    canonical=forget_spent_rooms,
    features=FEATURES,
    scene=SceneFields(
        record="scene", stake="scene.morale", ceiling="full_morale", lowered_by="scene.drained"
    ),
    flags=flags_for,
    fill_params=fill_params,
    hides=lambda spec: spec.fog,
    resample_hidden=resample_hidden,
    scripts=styles.STYLES,
    scripted_action=scripted_action,
    vary_style=styles.vary,
    describe_position=positions.describe,
    parse_position=parsing.parse,
    situation=narrate.situation,
    narrate=narrate.tell,
    board=display.board,
    rolls=display.rolls,
    briefing=briefing.rules,
    details=briefing.details,
    summary=overview.summary,
    places=overview.places,
    size=estimate_size,
    design=design.design,
)
