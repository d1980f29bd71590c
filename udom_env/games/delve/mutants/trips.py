"""Between scenes: tricks on the map, what rooms give and take, and who dies."""

from udom_env.dice.roll import Dice
from udom_env.engine.bits import WORDS, Bits, assign, empty, exclude, has, include
from udom_env.engine.jit import rule
from udom_env.engine.memory import blank, copy
from udom_env.engine.records import Record
from udom_env.games.delve.extended.doors import begin_breach, search
from udom_env.games.delve.extended.doors import derive as extended_derive
from udom_env.games.delve.extended.mechanics import start as extended_start
from udom_env.games.delve.extended.trips import after_scene as extended_after_scene
from udom_env.games.delve.extended.trips import end_trip, enter
from udom_env.games.delve.mutants.party import best_check, friction, lose_a_member, rest
from udom_env.games.delve.mutants.scene import spend
from udom_env.games.delve.mutants.state import Rules, State, Tally, Trick
from udom_env.games.delve.state import ENDED, ENTER, RETIRE, RETREAT, ROUTED


class _Rooms(Record):
    near: Bits
    further: Bits


_ROOMS = _Rooms.dtype


@rule
def start(rules: Rules, state: State) -> None:
    extended_start(rules, state)
    copy(state.scene.party, rules.party)
    state.scene.morale = state.full_morale = rules.morale - friction(rules, rules.party)


@rule
def choose(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    party = state.scene.party
    if action == RETREAT:
        tally.retreats += 1
        end_trip(rules, state, tally)
    elif action == RETIRE:
        state.scene.stage = ENDED
    elif action < rules.first_search:
        if state.tunnel:
            state.tunnel = 0
            extended_derive(rules, state)
        dodge = best_check(rules, party, rules.against_trap[action - ENTER])
        enter(rules, state, dice, tally, action - ENTER, dodge.table)
    elif action < rules.first_breach:
        secret = action - rules.first_search
        check = best_check(rules, party, rules.against_secret[secret])
        search(rules, state, dice, tally, secret, check.table)
    elif action < rules.first_use:
        begin_breach(rules, state, tally, action - rules.first_breach)
    else:
        use_between_rooms(rules, state, tally, action - rules.first_use)


@rule
def helps_between_rooms(rules: Rules, state: State, trick: Trick) -> bool:
    if trick.restore and state.scene.morale < state.full_morale:
        return True
    hidden = 0
    for word in range(WORDS if trick.reveal else 0):
        hidden |= state.searchable[word] | state.missed[word]
    return hidden != 0 or (trick.tunnel > 0 and _has_shut_rooms(rules, state))


@rule
def _has_shut_rooms(rules: Rules, state: State) -> bool:
    shut = 0
    for word in range(WORDS):
        shut |= rules.all_rooms[word] & ~state.explored[word] & ~state.open[word]
    return shut != 0


@rule
def use_between_rooms(rules: Rules, state: State, tally: Tally, number: int) -> None:
    trick = rules.tricks[number]
    spend(rules, state.scene, tally, number)
    restore(state, trick.restore)
    if trick.reveal:
        include(state.found, state.searchable)
        include(state.found, state.missed)
        empty(state.missed)
        extended_derive(rules, state)
    if trick.tunnel:
        state.tunnel = trick.tunnel
        _open_tunnel(rules, state)


@rule
def restore(state: State, morale: int) -> None:
    state.scene.morale = min(state.scene.morale + morale, state.full_morale)


@rule
def tunnel_exits(rules: Rules, state: State, reach: int, exits: Bits) -> None:
    """The rooms that are neither explored nor open, within so many doors of one that is."""
    rooms = blank(_ROOMS)
    assign(rooms.further, state.explored)
    include(rooms.further, state.open)
    for _ in range(reach):
        assign(rooms.near, rooms.further)
        for number in range(rules.room_count):
            if has(rooms.near, number):
                include(rooms.further, rules.room_effects[number].neighbours)
    exclude(rooms.further, state.explored)
    exclude(rooms.further, state.open)
    assign(exits, rooms.further)


@rule
def _open_tunnel(rules: Rules, state: State) -> None:
    """All that is left to do is to come out somewhere, if there is anywhere."""
    if not _has_shut_rooms(rules, state):
        state.tunnel = 0
        return
    tunnel_exits(rules, state, state.tunnel, state.open)
    empty(state.searchable)
    empty(state.breachable)


@rule
def derive(rules: Rules, state: State) -> None:
    extended_derive(rules, state)
    if state.tunnel:
        _open_tunnel(rules, state)


@rule
def after_scene(rules: Rules, state: State, dice: Dice, tally: Tally) -> None:
    scene, room, rooms, cleared = state.scene, state.room, tally.rooms, tally.cleared
    state.full_morale -= scene.drained
    scene.drained = 0
    if scene.stage == ROUTED:
        relief = friction(rules, scene.party)
        lose_a_member(rules, scene.party, dice)
        relief -= friction(rules, scene.party)
        forgiven = min(relief, scene.unpaid)
        scene.unpaid -= forgiven
        relief -= forgiven
        # The rout then takes `death_loss` off.
        state.full_morale = min(state.full_morale + relief, rules.morale_cap + rules.death_loss)
    extended_after_scene(rules, state, tally)
    if tally.cleared > cleared and rules.room_effects[room].has_items:
        take_items(rules, state, tally, room)
    if tally.rooms > rooms:
        feel_room(rules, state, room)


@rule
def take_items(rules: Rules, state: State, tally: Tally, room: int) -> None:
    uses, found = state.scene.party.uses, rules.room_effects[room].charges
    tally.finds += 1
    for item in range(rules.mutation_count, rules.trick_count):
        uses[item] = min(uses[item] + found[item], rules.tricks[item].most_uses)


@rule
def feel_room(rules: Rules, state: State, room: int) -> None:
    effects = rules.room_effects[room]
    state.full_morale = max(state.full_morale - effects.drain, 1)
    restore(state, effects.restore)
    if effects.refresh:
        rest(rules, state.scene.party)
