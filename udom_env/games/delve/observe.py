"""The observation: the whole state as floats. `tables.features` names them in the same order."""

from typing import Any

import numpy as np

from udom_env.engine.bits import spread
from udom_env.engine.jit import rule
from udom_env.engine.memory import unsigned
from udom_env.engine.records import Vec
from udom_env.games.delve.state import CHOOSING, ENDED, PHASES, Rules, State

MORALE, FULL_MORALE, TRIPS_LEFT, ALIVE, POWER, TOUGHNESS, CARRIED, FIRST_MONSTER = range(
    len(PHASES), len(PHASES) + 8
)


@rule
def observe(rules: Rules, state: State, observation: Vec[float]) -> None:
    scene, scale, rooms = state.scene, rules.scale, rules.room_count
    first_room = FIRST_MONSTER + rules.monster_count
    playing = scene.stage != ENDED
    # Each flag is written whether it is set or not, which is faster than branching.
    observation[unsigned(scene.stage * playing)] = playing
    observation[MORALE] = scaled(scene.morale, scale.morale)
    observation[FULL_MORALE] = scaled(state.full_morale, scale.morale)
    observation[TRIPS_LEFT] = scaled(state.trips_left, scale.trips)
    observation[ALIVE] = scaled(rules.party_size - state.dead, scale.party)
    observation[POWER] = scaled(scene.power, scale.power)
    observation[TOUGHNESS] = scaled(scene.toughness, scale.toughness)
    observation[CARRIED] = scaled(state.carried + scene.spoils, scale.gold)
    observation[unsigned(FIRST_MONSTER + scene.monster)] = scene.toughness > 0
    observation[unsigned(first_room + state.room)] = playing & (scene.stage != CHOOSING)
    spread(state.explored, rooms, observation, first_room + rooms, 1)
    spread(state.cleared, rooms, observation, first_room + 2 * rooms, 1)


@rule
def scaled(count: int, scale: float) -> Any:
    return np.float32(count) / scale
