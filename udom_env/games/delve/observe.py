"""The observation: the whole state as floats. `tables.features` names them in the same order."""

import numpy as np

from udom_env.engine.bits import spread
from udom_env.engine.jit import rule
from udom_env.engine.lanes import either, store_flag, store_quotients
from udom_env.engine.records import Vec
from udom_env.games.delve.state import CHOOSING, ENDED, PHASES, Rules, State

MORALE, FULL_MORALE, TRIPS_LEFT, ALIVE, POWER, TOUGHNESS, CARRIED, FIRST_MONSTER = range(
    len(PHASES), len(PHASES) + 8
)


@rule
def observe(rules: Rules, state: State, observation: Vec[float]) -> None:
    scene, rooms, first_room = state.scene, rules.room_count, FIRST_MONSTER + rules.monster_count
    observe_party(rules, state, observation)
    store_flag(scene.toughness > 0, observation, FIRST_MONSTER + scene.monster)
    in_room = (scene.stage != ENDED) & (scene.stage != CHOOSING)
    store_flag(in_room, observation, first_room + state.room)
    spread(state.explored, rooms, observation, first_room + rooms, 1)
    spread(state.cleared, rooms, observation, first_room + 2 * rooms, 1)


@rule
def observe_party(rules: Rules, state: State, observation: Vec[float]) -> None:
    """The features ahead of FIRST_MONSTER, which name no monster and no room."""
    scene, scale = state.scene, rules.scale
    playing = scene.stage != ENDED
    store_flag(playing, observation, either(playing, scene.stage, CHOOSING))
    counts = (
        (scene.morale, scale.morale),
        (state.full_morale, scale.morale),
        (state.trips_left, scale.trips),
        (np.int32(rules.party_size - state.dead), scale.party),
        (scene.power, scale.power),
        (scene.toughness, scale.toughness),
        (state.carried + scene.spoils, scale.gold),
    )
    store_quotients(counts, observation, MORALE)
