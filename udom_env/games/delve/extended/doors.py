"""Special doors: what each one lets the party do, and searching for and breaching them."""

from udom_env.dice.roll import Dice, passes
from udom_env.engine.bits import assign, covers, empty, has, include, insert, remove
from udom_env.engine.jit import rule
from udom_env.games.delve.extended.state import NONE, Doorway, Rules, State, Tally
from udom_env.games.delve.state import AT_OBSTACLE


@rule
def consider(state: State, doorway: Doorway) -> None:
    """Offer the next thing that a door asks for, or else the room beyond it."""
    at_near, at_far = has(state.explored, doorway.near), has(state.explored, doorway.far)
    if not (at_near or (at_far and not doorway.one_way)):
        return
    if doorway.secret != NONE and not has(state.found, doorway.secret):
        if not has(state.missed, doorway.secret):
            insert(state.searchable, doorway.secret)
    elif not covers(state.keys, doorway.keys):
        return
    elif doorway.barrier != NONE and not has(state.breached, doorway.barrier):
        insert(state.breachable, doorway.barrier)
    elif at_near != at_far:
        insert(state.open, doorway.far if at_near else doorway.near)


@rule
def search(rules: Rules, state: State, dice: Dice, tally: Tally, secret: int, check: int) -> None:
    doorway = rules.doorways[rules.secrets[secret]]
    tally.searches += 1
    remove(state.searchable, secret)
    insert(state.found if passes(dice, check) else state.missed, secret)
    consider(state, doorway)


@rule
def begin_breach(rules: Rules, state: State, tally: Tally, barrier: int) -> None:
    doorway = rules.doorways[rules.barriers[barrier]]
    tally.breaches += 1
    state.breaching = 1 + barrier
    state.room = doorway.near if has(state.explored, doorway.near) else doorway.far
    state.scene.obstacle = 1 + rules.room_count + barrier
    state.scene.stage = AT_OBSTACLE


@rule
def breach(rules: Rules, state: State, barrier: int) -> None:
    insert(state.breached, barrier)
    remove(state.breachable, barrier)
    consider(state, rules.doorways[rules.barriers[barrier]])


@rule
def look_around(rules: Rules, state: State, number: int) -> None:
    """Bring the derived fields up to date for a room that has just settled."""
    room = rules.rooms[number]
    if room.gives_keys:  # which may open doors anywhere
        derive(rules, state)
        return
    include(state.open, room.doors)
    for index in range(room.first_doorway, room.last_doorway):
        consider(state, rules.doorways[rules.doorways_by_room[index]])
    _close_explored(rules, state)


@rule
def derive(rules: Rules, state: State) -> None:
    assign(state.open, rules.entrances)
    empty(state.keys)
    empty(state.searchable)
    empty(state.breachable)
    for number in range(rules.room_count):
        if has(state.explored, number):
            include(state.open, rules.rooms[number].doors)
        if rules.rooms[number].gives_keys and has(state.cleared, number):
            include(state.keys, rules.rooms[number].gives)
    for number in range(rules.doorway_count):
        consider(state, rules.doorways[number])
    _close_explored(rules, state)


@rule
def _close_explored(rules: Rules, state: State) -> None:
    """An explored room is open only while it is guarded."""
    for word in range(len(state.open)):
        guarded = state.explored[word] & rules.keyed[word] & ~state.cleared[word]
        state.open[word] = state.open[word] & ~state.explored[word] | guarded
