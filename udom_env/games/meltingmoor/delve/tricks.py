"""Using a mutation or an item. It needs no check, and does not take the party's round."""

from udom_env.api import Dice, blank, empty, greater, include, lowest, rule, unsigned
from udom_env.games.meltingmoor.delve.doors import derive, has_shut_rooms, open_tunnel
from udom_env.games.meltingmoor.delve.scene import end_scene, get_past, slay
from udom_env.games.meltingmoor.delve.state import (
    AT_OBSTACLE,
    CHOOSING,
    FACING,
    FIGHTING,
    PASSED,
    Counters,
    Params,
    Party,
    Scene,
    State,
    Trick,
)
from udom_env.games.meltingmoor.delve.trips import restore


@rule
def usable(params: Params, state: State) -> int:
    """A bit for each that is left, can be paid for, and would do something here."""
    scene, able = state.scene, params.tricks_that
    is_hurt, has_hidden = scene.morale < state.full_morale, 0
    for word in range(len(state.missed)):
        has_hidden |= state.searchable[word] | state.missed[word]
    between_rooms = able.restore * is_hurt | able.reveal * (has_hidden != 0)
    between_rooms |= able.tunnel * has_shut_rooms(params, state)
    in_a_fight = able.slip | able.wound | able.weaken * (scene.power > params.min_power)
    too_dear, left = 0, able.blunt | able.cost
    while left:
        number = lowest(left)
        trick = params.tricks[unsigned(number)]
        in_a_fight |= ((trick.blunt > scene.blunted) & (scene.power > 0)) << number
        too_dear |= (scene.morale <= trick.cost) << number
        left ^= 1 << number
    useful = (
        between_rooms * ((scene.stage == CHOOSING) & (state.tunnel == 0))
        | in_a_fight * ((scene.stage == FIGHTING) | (scene.stage == FACING))
        | able.bypass * (scene.stage == AT_OBSTACLE)
    )
    return useful & greater(scene.party.uses, blank(Party).uses) & ~too_dear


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
