"""Between scenes: traps, guarded rooms, goals, and what a new trip undoes."""

from udom_env.dice.roll import Dice, passes
from udom_env.engine.bits import empty, has, insert
from udom_env.engine.jit import rule
from udom_env.games.delve.extended.doors import begin_breach, breach, derive, look_around, search
from udom_env.games.delve.extended.fog import see
from udom_env.games.delve.extended.scene import come_upon
from udom_env.games.delve.extended.state import NONE, TRAPPED, Rules, State, Tally
from udom_env.games.delve.scene import suffer
from udom_env.games.delve.state import (
    CHOOSING,
    ENDED,
    ENTER,
    ENTERING,
    PASSED,
    RETIRE,
    RETREAT,
    ROUTED,
)
from udom_env.games.delve.trips import clear_room, rout
from udom_env.games.delve.trips import end_trip as plain_end_trip
from udom_env.games.delve.trips import enter as plain_enter


@rule
def choose(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    if action == RETREAT:
        tally.retreats += 1
        end_trip(rules, state, tally)
    elif action == RETIRE:
        state.scene.stage = ENDED
    elif action < rules.first_search:
        enter(rules, state, dice, tally, action - ENTER, rules.rooms[action - ENTER].dodge)
    elif action < rules.first_breach:
        secret = action - rules.first_search
        search(rules, state, dice, tally, secret, rules.doorways[rules.secrets[secret]].search)
    else:
        begin_breach(rules, state, tally, action - rules.first_breach)


@rule
def enter(rules: Rules, state: State, dice: Dice, tally: Tally, number: int, dodge: int) -> None:
    room = rules.rooms[number]
    state.room = number
    see(rules, state, number)
    if room.trap != NONE and not has(state.sprung, room.trap):
        insert(state.sprung, room.trap)
        tally.traps += 1
        if not passes(dice, dodge):
            state.scene.stage = TRAPPED
            return
    go_in(rules, state)


@rule
def suffer_trap(rules: Rules, state: State, dice: Dice) -> None:
    suffer(rules, state.scene, dice, rules.rooms[state.room].trap_harm, TRAPPED)
    if state.scene.stage != ROUTED:
        go_in(rules, state)


@rule
def go_in(rules: Rules, state: State) -> None:
    room, scene = rules.rooms[state.room], state.scene
    plain_enter(rules, state, state.room)
    if scene.stage == ENTERING:
        scene.table = room.table
    elif rules.monsters[room.monster].avoidable:
        scene.guarded = 1
        if not has(state.explored, state.room):  # else the party is back to fight it
            come_upon(rules, scene, room.monster)


@rule
def after_scene(rules: Rules, state: State, tally: Tally) -> None:
    scene = state.scene
    ending, room, guarded, breaching = scene.stage, state.room, scene.guarded, state.breaching
    state.carried += scene.spoils
    scene.spoils = scene.guarded = state.room = state.breaching = 0
    scene.stage = CHOOSING
    if ending == PASSED and breaching:
        breach(rules, state, breaching - 1)
    elif ending == PASSED:
        settle(rules, state, tally, room, guarded)
    else:
        if ending == ROUTED:
            rout(rules, state, tally)
        if ending == ROUTED or not rules.to_corridor:
            end_trip(rules, state, tally)


@rule
def settle(rules: Rules, state: State, tally: Tally, number: int, guarded: int) -> None:
    tally.rooms += not has(state.explored, number)
    insert(state.explored, number)
    if has(rules.keyed, number) and not has(state.cleared, number) and not guarded:
        clear_room(rules, state, tally, number)
        if rules.rooms[number].goal:
            tally.goals += 1
            state.scene.stage = ENDED
    look_around(rules, state, number)


@rule
def end_trip(rules: Rules, state: State, tally: Tally) -> None:
    plain_end_trip(rules, state, tally)
    if state.scene.stage != ENDED:
        empty(state.missed)
        if rules.restock:
            empty(state.breached)
        derive(rules, state)
