"""The observation: the whole state as floats. `tables.features` names them in the same order."""

from udom_env.engine.bits import spread
from udom_env.engine.jit import rule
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
    observation[scene.stage if playing else CHOOSING] = playing
    observation[MORALE] = scene.morale * scale.morale
    observation[FULL_MORALE] = state.full_morale * scale.morale
    observation[TRIPS_LEFT] = state.trips_left * scale.trips
    observation[ALIVE] = (rules.party_size - state.dead) * scale.party
    observation[POWER] = scene.power * scale.power
    observation[TOUGHNESS] = scene.toughness * scale.toughness
    observation[CARRIED] = (state.carried + scene.spoils) * scale.gold
    observation[FIRST_MONSTER + scene.monster] = scene.toughness > 0
    observation[first_room + state.room] = playing & (scene.stage != CHOOSING)
    spread(state.explored, rooms, observation, first_room + rooms)
    spread(state.cleared, rooms, observation, first_room + 2 * rooms)
