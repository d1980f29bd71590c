"""Using a mutation or an item. It needs no check, and does not take the party's round."""

from udom_env.api import Dice, empty, include, rule
from udom_env.games.meltingmoor.delve.doors import derive, has_shut_rooms, open_tunnel
from udom_env.games.meltingmoor.delve.scene import end_scene, get_past, slay
from udom_env.games.meltingmoor.delve.state import (
    AT_OBSTACLE,
    CHOOSING,
    ENTERING,
    PASSED,
    Counters,
    Params,
    Scene,
    State,
    Trick,
)
from udom_env.games.meltingmoor.delve.trips import restore


@rule
def can_use(params: Params, state: State, number: int) -> bool:
    """Only where it would do something."""
    scene, trick = state.scene, params.tricks[number]
    if not scene.party.uses[number] or scene.morale <= trick.cost:
        return False
    if scene.stage == CHOOSING:
        return not state.tunnel and _helps_between_rooms(params, state, trick)
    if scene.stage == AT_OBSTACLE:
        return trick.bypass
    can_weaken = trick.weaken > 0 and scene.power > params.min_power
    can_blunt = trick.blunt > scene.blunted and scene.power > 0
    return scene.stage < ENTERING and (trick.slip or trick.wound > 0 or can_weaken or can_blunt)


@rule
def _helps_between_rooms(params: Params, state: State, trick: Trick) -> bool:
    if trick.restore and state.scene.morale < state.full_morale:
        return True
    hidden = 0
    for word in range(len(state.missed) if trick.reveal else 0):
        hidden |= state.searchable[word] | state.missed[word]
    return hidden != 0 or (trick.tunnel > 0 and has_shut_rooms(params, state))


@rule
def use(params: Params, state: State, dice: Dice, counters: Counters, number: int) -> None:
    scene, trick = state.scene, params.tricks[number]
    scene.party.uses[number] -= 1
    scene.morale -= trick.cost
    if number < params.mutation_count:
        counters.mutations += 1
    else:
        counters.charges += 1
    if scene.stage == CHOOSING:
        _use_between_rooms(params, state, trick)
    else:
        _use_in_scene(params, scene, counters, trick)


@rule
def _use_in_scene(params: Params, scene: Scene, counters: Counters, trick: Trick) -> None:
    if scene.stage == AT_OBSTACLE:
        end_scene(scene, PASSED)
    elif trick.wound >= scene.toughness:
        slay(params, scene, counters)
    elif trick.slip:
        get_past(scene)
    else:
        scene.toughness -= trick.wound
        scene.power = max(scene.power - trick.weaken, params.min_power)
        scene.blunted = max(scene.blunted, trick.blunt)


@rule
def _use_between_rooms(params: Params, state: State, trick: Trick) -> None:
    restore(state, trick.restore)
    if trick.reveal:
        include(state.found, state.searchable)
        include(state.found, state.missed)
        empty(state.missed)
        derive(params, state)
    if trick.tunnel:
        state.tunnel = trick.tunnel
        open_tunnel(params, state)
