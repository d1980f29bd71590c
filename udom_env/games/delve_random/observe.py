"""The observation. No column is one room's or one monster's, so all carry over to a new level."""

from udom_env.engine.bits import has
from udom_env.engine.game import Feature
from udom_env.engine.jit import rule
from udom_env.engine.lanes import scaled
from udom_env.engine.memory import unsigned
from udom_env.engine.records import Vec
from udom_env.games.delve.observe import FIRST_MONSTER, observe_party
from udom_env.games.delve.parts import APPROACHES
from udom_env.games.delve.state import AT_OBSTACLE, CHOOSING, ENDED
from udom_env.games.delve_random.fog import obstacle_in
from udom_env.games.delve_random.schema import MAX_ROOMS
from udom_env.games.delve_random.state import Rules, State
from udom_env.games.delve_random.ways import DEAD_END, is_stocked, threat_in, treasure_in

# Divisors, which are powers of two for speed, and bounds that no level passes.
_DOORS, _POUCHES, _DICE, _HARM = 4, 8, 16, 4
_MOST_POUCHES, _MOST_DICE = 2_000, _DICE * MAX_ROOMS


def _rooms(name: str) -> Feature:
    return Feature(name, _DOORS, MAX_ROOMS)


def _pouches(name: str) -> Feature:
    return Feature(name, _POUCHES, _MOST_POUCHES)


# These follow Delve's own features of the party and the fight.
OVERALL = (
    Feature("unseen"),
    Feature("guarded"),
    *(Feature(f"chance: {approach}", 100) for approach in APPROACHES),
    Feature("harm", _HARM),
    _pouches("treasure"),
    _rooms("depth"),
    _rooms("rooms unknown"),
    _rooms("rooms unseen"),
    _pouches("treasure left"),
)
_UNSEEN, _GUARDED, _CHANCES = range(FIRST_MONSTER, FIRST_MONSTER + 3)
_HARM_HERE, _TREASURE, _DEPTH, _UNKNOWN_ROOMS, _UNSEEN_ROOMS, _TREASURE_LEFT, _FIRST_WAY = range(
    _CHANCES + 3, FIRST_MONSTER + len(OVERALL) + 1
)
OF_A_WAY = (
    Feature("leads on"),  # to a room that is unseen, or has a prize
    Feature("unseen"),
    _rooms("depth"),
    Feature("threat", _DICE),
    Feature("harm", _HARM),
    _pouches("treasure"),
    _rooms("distance"),
    _rooms("unseen beyond"),
    _pouches("treasure beyond"),
    Feature("threat beyond", _DICE, _MOST_DICE),
)
_WIDTH = len(OF_A_WAY)


@rule
def observe(rules: Rules, state: State, observation: Vec[float]) -> None:
    known, scene = state.known, state.scene
    observe_party(known, state, observation)
    observation[_UNKNOWN_ROOMS] = scaled(rules.room_count - known.room_count, _DOORS)
    observation[_UNSEEN_ROOMS] = scaled(state.unseen_count, _DOORS)
    observation[_TREASURE_LEFT] = scaled(state.treasure_left, _POUCHES)
    if scene.stage != CHOOSING and scene.stage != ENDED:
        _observe_room(rules, state, observation)
    for slot in range(state.way_count):
        way, at = state.ways[slot], _FIRST_WAY + slot * _WIDTH
        number = unsigned(way.room)
        harm = known.obstacles[number].harm * is_stocked(state, way.room)
        counts = (
            scaled(way.distance != DEAD_END, 1),
            scaled(not has(state.seen, way.room), 1),
            scaled(state.depths[number], _DOORS),
            scaled(threat_in(state, way.room), _DICE),
            scaled(harm, _HARM),
            scaled(treasure_in(state, way.room), _POUCHES),
            scaled(way.distance * (way.distance != DEAD_END), _DOORS),
            scaled(way.unseen_beyond, _DOORS),
            scaled(way.treasure_beyond, _POUCHES),
            scaled(way.threat_beyond, _DICE),
        )
        for column in range(_WIDTH):
            observation[unsigned(at + column)] = counts[column]


@rule
def _observe_room(rules: Rules, state: State, observation: Vec[float]) -> None:
    scene = state.scene
    observation[_UNSEEN], observation[_GUARDED] = scene.unseen, scene.guarded
    observation[_TREASURE] = scaled(treasure_in(state, state.room), _POUCHES)
    observation[_DEPTH] = scaled(state.depths[state.room], _DOORS)
    if scene.obstacle:
        observation[_HARM_HERE] = scaled(state.known.obstacles[state.room].harm, _HARM)
    odds = rules.maneuvers[scene.monster]
    if scene.stage == AT_OBSTACLE:
        odds = rules.hazards[obstacle_in(state, state.room)].odds
    for approach in range(len(odds.chances)):
        observation[_CHANCES + approach] = odds.chances[approach]
