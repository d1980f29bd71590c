"""The campaign's own rules: the purse, holdings, factions and the turn of the seasons."""

from udom_env.engine.jit import rule
from udom_env.games.frontier.army import army_at_full
from udom_env.games.frontier.limits import MAX_FACTIONS, MAX_POUCHES
from udom_env.games.frontier.state import (
    CASTLE,
    DEAL,
    ENTERPRISE,
    RECKONING,
    SEASON,
    Rules,
    State,
    Tally,
)

full_army = rule(army_at_full)


@rule
def earn(state: State, tally: Tally, pouches: int) -> None:
    """Or lose, down to an empty purse."""
    purse = min(max(state.pouches + pouches, 0), MAX_POUCHES)
    tally.pouches += purse - state.pouches
    state.pouches = purse


@rule
def do_deed(rules: Rules, state: State, deed: int) -> None:
    """Every faction takes note."""
    for number in range(MAX_FACTIONS):
        react(rules, state, number, deed)


@rule
def react(rules: Rules, state: State, number: int, deed: int) -> None:
    faction = rules.factions[number]
    clock = state.clocks[number] + faction.ticks[deed]
    favour = state.favour[number] + faction.regard[deed]
    state.clocks[number] = min(max(clock, 0), faction.clock)
    state.favour[number] = min(max(favour, 0), 2 * faction.neutral)


@rule
def standing(rules: Rules, state: State, number: int) -> int:
    return state.favour[number] - rules.factions[number].neutral


@rule
def establish(rules: Rules, state: State, tally: Tally) -> None:
    earn(state, tally, -rules.enterprise_cost)
    state.enterprises += 1
    tally.enterprises += 1
    do_deed(rules, state, ENTERPRISE)


@rule
def repair(rules: Rules, state: State, tally: Tally) -> None:
    earn(state, tally, -rules.castle_cost)
    state.castles += 1
    state.army += rules.garrison
    tally.castles += 1
    do_deed(rules, state, CASTLE)


@rule
def deal(rules: Rules, state: State, tally: Tally, number: int) -> None:
    earn(state, tally, -rules.factions[number].price)
    tally.deals += 1
    react(rules, state, number, DEAL)


@rule
def close_season(rules: Rules, state: State, tally: Tally) -> None:
    """Enterprises pay, clocks tick and the army musters."""
    earn(state, tally, state.enterprises * rules.income)
    do_deed(rules, state, SEASON)
    state.army = min(state.army + state.castles * rules.muster, full_army(rules, state))
    state.phase = RECKONING
