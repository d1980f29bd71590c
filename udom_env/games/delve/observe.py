"""The observation: the whole state as floats. `tables.features` names them in the same order."""

from udom_env.engine.bits import spread
from udom_env.engine.jit import rule
from udom_env.engine.lanes import scaled
from udom_env.engine.memory import unsigned
from udom_env.engine.records import Vec
from udom_env.games.delve.state import CHOOSING, ENDED, PHASES, Rules, State

MORALE, FULL_MORALE, TRIPS_LEFT, ALIVE, POWER, TOUGHNESS, CARRIED, FIRST_MONSTER = range(
    len(PHASES), len(PHASES) + 8
)


@rule
def observe(rules: Rules, state: State, observation: Vec[float]) -> None:
    scene, rooms, first_room = state.scene, rules.room_count, FIRST_MONSTER + rules.monster_count
    observe_party(rules, state, observation)
    # Each flag is written whether it is set or not, which is faster than branching.
    observation[unsigned(FIRST_MONSTER + scene.monster)] = scene.toughness > 0
    in_room = (scene.stage != ENDED) & (scene.stage != CHOOSING)
    observation[unsigned(first_room + state.room)] = in_room
    spread(state.explored, rooms, observation, first_room + rooms, 1)
    spread(state.cleared, rooms, observation, first_room + 2 * rooms, 1)


@rule
def observe_party(rules: Rules, state: State, observation: Vec[float]) -> None:
    """The features ahead of FIRST_MONSTER, which name no monster and no room."""
    scene, scale = state.scene, rules.scale
    playing = scene.stage != ENDED
    observation[unsigned(scene.stage * playing)] = playing
    observation[MORALE] = scaled(scene.morale, scale.morale)
    observation[FULL_MORALE] = scaled(state.full_morale, scale.morale)
    observation[TRIPS_LEFT] = scaled(state.trips_left, scale.trips)
    observation[ALIVE] = scaled(rules.party_size - state.dead, scale.party)
    observation[POWER] = scaled(scene.power, scale.power)
    observation[TOUGHNESS] = scaled(scene.toughness, scale.toughness)
    observation[CARRIED] = scaled(state.carried + scene.spoils, scale.gold)
