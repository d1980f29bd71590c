"""A season in a dungeon: one trip, played by Delve's own rules."""

from udom_env.dice.roll import Dice
from udom_env.engine.bits import assign, covers, empty
from udom_env.engine.jit import rule
from udom_env.engine.memory import trailing
from udom_env.games.delve.extended.trips import end_trip
from udom_env.games.delve.mutants.mechanics import act, proceed
from udom_env.games.delve.mutants.party import rest
from udom_env.games.delve.mutants.state import Tally as DungeonTally
from udom_env.games.delve.state import CHOOSING, ROUTED
from udom_env.games.delve.state import ENDED as OUTSIDE
from udom_env.games.frontier.seasons import do_deed, earn
from udom_env.games.frontier.state import (
    CLOSING,
    DELVE,
    DELVING,
    ENDED,
    LEAVING,
    MOURNING,
    MUTATION,
    Rules,
    State,
    Tally,
)

_DELVES = DungeonTally.dtype


@rule
def is_emptied(rules: Rules, state: State, dungeon: int) -> bool:
    return covers(state.delve.cleared, rules.dungeons[dungeon].keyed)


@rule
def set_out(rules: Rules, state: State, tally: Tally, dungeon: int) -> None:
    tally.delves += 1
    state.phase, state.dungeon = DELVING, dungeon
    state.delve.scene.stage = CHOOSING
    assign(state.delve.open, rules.dungeons[dungeon].entrances)
    do_deed(rules, state, DELVE)


@rule
def delve_act(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    pouches, trips, mutations = tally.pouches, tally.new_trips, tally.mutations
    act(rules.dungeons[state.dungeon], state.delve, dice, trailing(tally, _DELVES), action)
    if tally.mutations > mutations:
        do_deed(rules, state, MUTATION)
    _follow_up(rules, state, tally, pouches, trips)


@rule
def delve_proceed(rules: Rules, state: State, dice: Dice, tally: Tally) -> None:
    """Also the way out of an emptied dungeon, and a death in battle, which is a rout like any."""
    dungeon, delve = rules.dungeons[state.dungeon], state.delve
    pouches, trips, cleared = tally.pouches, tally.new_trips, tally.cleared
    if state.phase == LEAVING:
        end_trip(dungeon, delve, trailing(tally, _DELVES))
        rest(dungeon, delve.scene.party)
    else:
        if state.phase == MOURNING:
            delve.scene.stage, delve.scene.morale = ROUTED, 0
        proceed(dungeon, delve, dice, trailing(tally, _DELVES))
    if tally.cleared > cleared and is_emptied(rules, state, state.dungeon):
        state.phase, delve.scene.stage = LEAVING, CHOOSING
    _follow_up(rules, state, tally, pouches, trips)


@rule
def _follow_up(
    rules: Rules, state: State, tally: Tally, pouches_before: int, trips_before: int
) -> None:
    """Put what Delve counted in the purse, and come home where it would start another trip."""
    found, tally.pouches = tally.pouches - pouches_before, pouches_before
    earn(state, tally, found)
    is_wiped_out = state.delve.dead == rules.dungeons[0].party_size
    if tally.new_trips > trips_before or is_wiped_out:
        next_phase = state.resume if state.phase == MOURNING else CLOSING
        state.phase = ENDED if is_wiped_out else next_phase
        state.resume = state.dungeon = 0
        tally.new_trips = trips_before
        state.delve.scene.stage = OUTSIDE
        empty(state.delve.open)
