"""Random Delve: a generated dungeon under fog, drawn anew for each game."""

import math

from udom_env.api import Game, SceneFields, Size
from udom_env.games.meltingmoor.delve.scene import scene_turn
from udom_env.games.meltingmoor.delve.state import Counters
from udom_env.games.meltingmoor.generated import design, levels, positions, rules, words
from udom_env.games.meltingmoor.generated.features import FEATURES
from udom_env.games.meltingmoor.generated.fog import resample_hidden
from udom_env.games.meltingmoor.generated.schema import RandomDelveSpec
from udom_env.games.meltingmoor.generated.state import Params, State, flags_for
from udom_env.games.meltingmoor.generated.tables import fill_params

GAME = Game(
    name="delve-random",
    about="Delve in generated dungeons under fog, with levels held out for testing",
    player="party",
    spec=RandomDelveSpec,
    params=Params,
    state=State,
    counters=Counters,
    setbacks={"deaths": "a death", "morale": "lost Morale"},
    actions=rules.ACTIONS,
    turn=lambda params, state: scene_turn(state.scene),
    start=rules.start,
    chance_step=rules.chance_step,
    derive=rules.derive,
    features=FEATURES,
    scene=SceneFields(record="scene", stake="scene.morale", ceiling="full_morale"),
    flags=flags_for,
    fill_params=fill_params,
    hides=lambda spec: True,
    resample_hidden=resample_hidden,
    family=levels.family,
    scripts=design.STYLES,
    scripted_action=rules.scripted_action,
    vary_style=design.vary,
    describe_position=positions.describe,
    parse_position=positions.parse,
    situation=words.situation,
    narrate=words.tell,
    board=words.board,
    rolls=words.rolls,
    briefing=words.rules,
    details=words.details,
    summary=levels.summary,
    places=levels.places,
    size=lambda spec: Size(math.inf, endless="the level is hidden from the party"),
    design=design.lab_design,
)
