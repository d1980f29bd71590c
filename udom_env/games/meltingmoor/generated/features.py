"""The observation. No column is one room's or one monster's, so all carry over to a new level."""

from collections.abc import Callable

import numpy as np

from udom_env.api import Each, Features, Group, Scalar, has, rule, unsigned
from udom_env.games.meltingmoor.delve.features import (
    HOUSE_FEATURES,
    PARTY_FEATURES,
    SNEAKING_FEATURES,
)
from udom_env.games.meltingmoor.delve.parts import APPROACHES
from udom_env.games.meltingmoor.delve.state import AT_OBSTACLE, CHOOSING, ENDED
from udom_env.games.meltingmoor.generated.fog import obstacle_in
from udom_env.games.meltingmoor.generated.schema import MAX_ROOMS, RandomDelveSpec
from udom_env.games.meltingmoor.generated.state import Params, State, Way
from udom_env.games.meltingmoor.generated.ways import DEAD_END, is_stocked, threat_in, treasure_in

# Scales, and bounds that no level passes.
_ROOMS, _POUCHES, _DICE, _HARM = (4, MAX_ROOMS), (8, 2_000), 16, 4


def _chance(approach: int) -> Scalar:
    @rule
    def of_passing(params: Params, state: State) -> float:
        odds = params.maneuvers[state.scene.monster]
        if state.scene.stage == AT_OBSTACLE:
            odds = params.hazards[obstacle_in(state, state.room)].odds
        return odds.chances[approach]

    return Scalar(f"chance: {APPROACHES[approach]}", of_passing, 100, is_scaled=True)


def _of_a_way(name: str, value: Callable[[State, Way], int], *bounds: int) -> Scalar:
    return Scalar(
        f"{{}}: {name}",
        lambda params, state, slot: np.int32(value(state, state.ways[slot])),
        *bounds,
    )


@rule
def _harm_in(state: State, number: int) -> int:
    return state.known.obstacles[unsigned(number)].harm * is_stocked(state, number)


_IN_A_ROOM = (
    *SNEAKING_FEATURES,
    *map(_chance, range(len(APPROACHES))),
    Scalar("harm", lambda params, it: _harm_in(it, it.room) * (it.scene.obstacle > 0), _HARM),
    Scalar("treasure", lambda params, state: treasure_in(state, state.room), *_POUCHES),
    Scalar("depth", lambda params, state: state.depths[state.room], *_ROOMS),
)
_OF_A_WAY = (
    # To a room that is unseen, or has a prize.
    _of_a_way("leads on", lambda state, way: way.distance != DEAD_END),
    _of_a_way("unseen", lambda state, way: not has(state.seen, way.room)),
    _of_a_way("depth", lambda state, way: state.depths[unsigned(way.room)], *_ROOMS),
    _of_a_way("threat", lambda state, way: threat_in(state, way.room), _DICE),
    _of_a_way("harm", lambda state, way: _harm_in(state, way.room), _HARM),
    _of_a_way("treasure", lambda state, way: treasure_in(state, way.room), *_POUCHES),
    _of_a_way("distance", lambda state, way: way.distance * (way.distance != DEAD_END), *_ROOMS),
    _of_a_way("unseen beyond", lambda state, way: way.unseen_beyond, *_ROOMS),
    _of_a_way("treasure beyond", lambda state, way: way.treasure_beyond, *_POUCHES),
    _of_a_way("threat beyond", lambda state, way: way.threat_beyond, _DICE, _DICE * MAX_ROOMS),
)

FEATURES = Features(
    Group(PARTY_FEATURES, spec=RandomDelveSpec.sampler, params="known"),
    Group(
        _IN_A_ROOM,
        spec=RandomDelveSpec.sampler,
        when=lambda params, state: state.scene.stage != CHOOSING and state.scene.stage != ENDED,
    ),
    Scalar("rooms unknown", lambda params, it: params.room_count - it.known.room_count, *_ROOMS),
    Scalar("rooms unseen", "unseen_count", *_ROOMS),
    Scalar("treasure left", "treasure_left", *_POUCHES),
    Each("ways", _OF_A_WAY, count="way_count"),
    Group([HOUSE_FEATURES], spec=RandomDelveSpec.sampler, params="known"),
)
