"""The campaign's own rules: the purse, holdings, factions and the turn of the seasons."""

from udom_env.api import Dice, rule
from udom_env.games.meltingmoor.delve.state import Scene
from udom_env.games.meltingmoor.frontier.parts import MAX_FACTIONS, MAX_POUCHES
from udom_env.games.meltingmoor.frontier.state import (
    CASTLE,
    CLOSING,
    DEAL,
    ENTERPRISE,
    RECKONING,
    SEASON,
    Counters,
    Params,
    State,
)


@rule
def full_army(params: Params, state: State) -> int:
    """Castles hold the army, and victories and friends swell it."""
    morale = state.castles * params.garrison + state.victories * params.war_feat
    for number in range(MAX_FACTIONS):
        morale += max(standing(params, state, number), 0) * params.factions[number].troops
    return morale if state.castles else 0


@rule
def take_haul(state: State, counters: Counters, scene: Scene) -> None:
    if scene.haul:
        earn(state, counters, scene.haul)
        scene.haul = 0


@rule
def earn(state: State, counters: Counters, pouches: int) -> None:
    """Or lose, down to an empty purse."""
    purse = min(max(state.pouches + pouches, 0), MAX_POUCHES)
    counters.pouches += purse - state.pouches
    state.pouches = purse


@rule
def do_deed(params: Params, state: State, deed: int) -> None:
    """Every faction takes note."""
    for number in range(MAX_FACTIONS):
        react(params, state, number, deed)


@rule
def react(params: Params, state: State, number: int, deed: int) -> None:
    faction = params.factions[number]
    clock = state.clocks[number] + faction.ticks[deed]
    favour = state.favour[number] + faction.regard[deed]
    state.clocks[number] = min(max(clock, 0), faction.clock)
    state.favour[number] = min(max(favour, 0), 2 * faction.neutral)


@rule
def standing(params: Params, state: State, number: int) -> int:
    return state.favour[number] - params.factions[number].neutral


@rule
def establish(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    state.phase = CLOSING
    earn(state, counters, -params.enterprise_cost)
    state.enterprises += 1
    counters.enterprises += 1
    do_deed(params, state, ENTERPRISE)


@rule
def repair(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    state.phase = CLOSING
    earn(state, counters, -params.castle_cost)
    state.castles += 1
    state.army += params.garrison
    counters.castles += 1
    do_deed(params, state, CASTLE)


@rule
def deal(params: Params, state: State, dice: Dice, counters: Counters, number: int) -> None:
    state.phase = CLOSING
    earn(state, counters, -params.factions[number].price)
    counters.deals += 1
    react(params, state, number, DEAL)


@rule
def close_season(params: Params, state: State, counters: Counters) -> None:
    """Enterprises pay, clocks tick and the army musters."""
    earn(state, counters, state.enterprises * params.income)
    do_deed(params, state, SEASON)
    state.army = min(state.army + state.castles * params.muster, full_army(params, state))
    state.phase = RECKONING
