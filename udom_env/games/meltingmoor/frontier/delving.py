"""A season in a dungeon: one trip, played by Delve's own rules."""

from udom_env.api import Dice, assign, covers, empty, rule
from udom_env.games.meltingmoor.delve import trips
from udom_env.games.meltingmoor.delve.actions import ACTIONS as DELVE_ACTIONS
from udom_env.games.meltingmoor.delve.actions import first_use
from udom_env.games.meltingmoor.delve.state import CHOOSING, HOME, ROUTED
from udom_env.games.meltingmoor.delve.state import ENDED as OUTSIDE
from udom_env.games.meltingmoor.frontier.seasons import do_deed, take_haul
from udom_env.games.meltingmoor.frontier.state import (
    CLOSING,
    DELVE,
    DELVING,
    ENDED,
    LEAVING,
    MOURNING,
    MUTATION,
    Counters,
    Params,
    State,
)

_act = DELVE_ACTIONS.act


@rule
def can_set_out(params: Params, state: State, dungeon: int) -> bool:
    return params.can_delve and not covers(state.delve.cleared, params.dungeons[dungeon].keyed)


@rule
def set_out(params: Params, state: State, dice: Dice, counters: Counters, dungeon: int) -> None:
    counters.delves += 1
    state.phase, state.dungeon = DELVING, dungeon
    state.delve.scene.stage = CHOOSING
    assign(state.delve.open, params.dungeons[dungeon].entrances)
    do_deed(params, state, DELVE)


@rule
def delve_act(params: Params, state: State, dice: Dice, counters: Counters, action: int) -> None:
    dungeon = params.dungeons[state.dungeon]
    _act(dungeon, state.delve, dice, counters, action)
    if 0 <= action - first_use(dungeon) < dungeon.mutation_count:
        do_deed(params, state, MUTATION)
    _follow_up(params, state, counters)


@rule
def delve_chance_step(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    """Also the way out of an emptied dungeon, and a death in battle, which is a rout like any."""
    dungeon, delve = params.dungeons[state.dungeon], state.delve
    if state.phase == LEAVING:
        trips.end_trip(dungeon, delve, counters)
    else:
        if state.phase == MOURNING:
            delve.scene.stage, delve.scene.morale = ROUTED, 0
        trips.chance_step(dungeon, delve, dice, counters)
    _follow_up(params, state, counters)


@rule
def _follow_up(params: Params, state: State, counters: Counters) -> None:
    """Put the haul in the purse, and take over from Delve once the trip is at an end."""
    scene = state.delve.scene
    take_haul(state, counters, scene)
    is_wiped_out = state.delve.dead == params.dungeons[0].party_size
    if scene.stage == HOME or is_wiped_out:
        next_phase = state.resume if state.phase == MOURNING else CLOSING
        state.phase = ENDED if is_wiped_out else next_phase
        state.resume = state.dungeon = 0
        scene.stage = OUTSIDE
        empty(state.delve.open)
    elif scene.stage == OUTSIDE:  # its last keyed room is cleared
        state.phase, scene.stage = LEAVING, CHOOSING
