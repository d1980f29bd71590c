"""Between scenes: choosing rooms, taking treasure, and going home."""

from udom_env.engine.bits import assign, covers, empty, exclude, has, include, insert, remove
from udom_env.engine.jit import rule
from udom_env.engine.memory import unsigned
from udom_env.games.delve.scene import meet
from udom_env.games.delve.state import (
    CHOOSING,
    ENDED,
    ENTER,
    ENTERING,
    NOBODY,
    PASSED,
    RETIRE,
    RETREAT,
    ROUTED,
    Rules,
    State,
    Tally,
)


@rule
def start(rules: Rules, state: State) -> None:
    state.scene.morale = state.full_morale = rules.morale
    state.trips_left = max(rules.trips - 1, 0)
    assign(state.open, rules.entrances)


@rule
def choose(rules: Rules, state: State, tally: Tally, action: int) -> None:
    if action == RETREAT:
        tally.retreats += 1
        end_trip(rules, state, tally)
    elif action == RETIRE:
        state.scene.stage = ENDED
    else:
        enter(rules, state, action - ENTER)


@rule
def enter(rules: Rules, state: State, number: int) -> None:
    room, stocked = rules.rooms[unsigned(number)], not has(state.cleared, number)
    state.room = number
    state.scene.obstacle = number + 1 if stocked and room.has_obstacle else 0
    if stocked and room.monster != NOBODY:
        meet(rules, state.scene, room.monster)
    else:
        state.scene.stage = ENTERING


@rule
def after_scene(rules: Rules, state: State, tally: Tally) -> None:
    ending, room = state.scene.stage, state.room
    state.carried += state.scene.spoils
    state.scene.spoils = state.room = 0
    state.scene.stage = CHOOSING
    if ending == PASSED:
        settle(rules, state, tally, room)
        return
    if ending == ROUTED:
        rout(rules, state, tally)
    if ending == ROUTED or not rules.to_corridor:
        end_trip(rules, state, tally)


@rule
def settle(rules: Rules, state: State, tally: Tally, number: int) -> None:
    tally.rooms += 1
    include(state.open, rules.rooms[unsigned(number)].doors)
    exclude(state.open, state.explored)
    remove(state.open, number)
    insert(state.explored, number)
    if has(rules.keyed, number) and not has(state.cleared, number):
        clear_room(rules, state, tally, number)


@rule
def clear_room(rules: Rules, state: State, tally: Tally, number: int) -> None:
    room = rules.rooms[number]
    insert(state.cleared, number)
    tally.cleared += 1
    tally.pouches += room.treasure
    if rules.drop_gold:
        state.carried += room.treasure
    if room.feat:
        gain = min(rules.feat_gain, rules.morale_cap - state.full_morale)
        state.full_morale += gain
        state.scene.morale += gain
    if rules.ends_when_cleared and covers(state.cleared, rules.keyed):
        state.scene.stage = ENDED


@rule
def rout(rules: Rules, state: State, tally: Tally) -> None:
    """One PC dies and the rest flee."""
    tally.deaths += 1
    state.dead += 1
    state.full_morale = max(state.full_morale - rules.death_loss, 1)
    tally.pouches -= state.carried
    tally.dropped += state.carried


@rule
def end_trip(rules: Rules, state: State, tally: Tally) -> None:
    state.carried = 0
    if state.dead == rules.party_size or (rules.trips > 0 and state.trips_left == 0):
        state.scene.stage = ENDED
        return
    tally.new_trips += 1
    state.trips_left = max(state.trips_left - 1, 0)
    state.scene.morale = state.full_morale
    if rules.reset_rooms:
        empty(state.explored)
        assign(state.open, rules.entrances)
    if rules.restock:
        empty(state.cleared)


@rule
def derive(rules: Rules, state: State) -> None:
    """A room is open when it is unexplored, and is an entrance or next to an explored room."""
    assign(state.open, rules.entrances)
    for number in range(rules.room_count):
        if has(state.explored, number):
            include(state.open, rules.rooms[number].doors)
    exclude(state.open, state.explored)
