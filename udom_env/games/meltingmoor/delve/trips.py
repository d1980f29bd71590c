"""Between scenes: entering rooms, taking treasure, and going home."""

from udom_env.api import Dice, assign, copy, covers, empty, has, insert, roll, rule, unsigned
from udom_env.games.meltingmoor.delve.doors import breach, derive, look_around
from udom_env.games.meltingmoor.delve.house.records import ENTERED, EXPLORED
from udom_env.games.meltingmoor.delve.house.running import run_house_rules
from udom_env.games.meltingmoor.delve.party import (
    friction,
    lose_a_member,
    note_facts,
    passes_best_check,
    ready_mutations,
)
from udom_env.games.meltingmoor.delve.scene import (
    flee,
    gain,
    meet,
    scene_chance_step,
    suffer,
    trigger,
)
from udom_env.games.meltingmoor.delve.state import (
    CAMPAIGN,
    CHOOSING,
    DOORS,
    ENDED,
    ENTERING,
    EXTENDED,
    FLED,
    HOME,
    HOUSE,
    MUTANTS,
    NOBODY,
    NONE,
    PASSED,
    ROUTED,
    RULING,
    RULING_OUTSIDE,
    TRAPPED,
    Counters,
    Params,
    State,
)


@rule
def start(params: Params, state: State) -> None:
    state.scene.morale = state.full_morale = params.morale
    state.trips_left = max(params.trips - 1, 0)
    assign(state.open, params.entrances)
    if MUTANTS:
        copy(state.scene.party, params.party)
    if HOUSE:
        assign(state.scene.counters, params.house.starts)


@rule
def chance_step(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    if HOUSE and (state.scene.stage == RULING or state.scene.stage == RULING_OUTSIDE):
        if run_house_rules(params, state, dice, counters):
            go_in(params, state)
    elif state.scene.stage < PASSED:
        scene_chance_step(params, state.scene, dice)
    elif EXTENDED and state.scene.stage == TRAPPED:
        suffer(params, state.scene, dice, params.traps[state.room].harm, TRAPPED)
        if state.scene.stage != ROUTED and not trigger(
            params, state.scene, ENTERED, RULING_OUTSIDE
        ):
            go_in(params, state)
    else:
        after_scene(params, state, dice, counters)


@rule
def retreat(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    if state.scene.stage == CHOOSING:
        counters.retreats += 1
        end_trip(params, state, counters)
    else:
        flee(params, state.scene, counters)


@rule
def retire(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    state.scene.stage = ENDED


@rule
def enter(params: Params, state: State, dice: Dice, counters: Counters, number: int) -> None:
    if MUTANTS and state.tunnel:
        state.tunnel = 0
        derive(params, state)
    state.room = number
    if EXTENDED:
        if params.fog:
            insert(state.seen, number)
        trap = params.rooms[number].trap
        if trap != NONE and not has(state.sprung, trap):
            insert(state.sprung, trap)
            counters.traps += 1
            if not passes_best_check(params, state.scene, dice, params.traps[number]):
                state.scene.stage = TRAPPED
                return
    if not trigger(params, state.scene, ENTERED, RULING_OUTSIDE):
        go_in(params, state)


@rule
def go_in(params: Params, state: State) -> None:
    scene, number = state.scene, state.room
    room, is_stocked = params.rooms[unsigned(number)], not has(state.cleared, number)
    scene.obstacle = number + 1 if is_stocked and room.has_obstacle else 0
    is_alert = False
    if HOUSE:
        note_facts(params, state)
        scene.lineup, is_alert = room.lineup * is_stocked, room.is_alert
    if is_stocked and room.monster != NOBODY:
        # A room that is explored was sneaked through, and the party is back to fight.
        meet(params, scene, room.monster, not (has(state.explored, number) or is_alert))
        if EXTENDED:
            scene.guarded = params.monsters[room.monster].avoidable and not is_alert
        if MUTANTS:
            scene.guarded |= params.tricks_that.slip != 0
    else:
        scene.stage = ENTERING
        if EXTENDED:
            scene.table = room.table


@rule
def after_scene(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    scene = state.scene
    ending, room, guarded = scene.stage, state.room, 0
    state.carried += scene.spoils
    scene.spoils = state.room = 0
    scene.stage = CHOOSING
    if EXTENDED:
        guarded, scene.guarded = scene.guarded, 0
    if MUTANTS:
        state.full_morale -= scene.drained
        scene.drained = 0
    if HOUSE and state.roaming:
        state.roaming = 0
    elif DOORS and state.breaching:
        barrier, state.breaching = state.breaching - 1, 0
        if ending == PASSED:
            breach(params, state, barrier)
    elif ending == PASSED:
        settle(params, state, dice, counters, room, guarded)
    if ending == ROUTED:
        rout(params, state, dice, counters)
    if ending >= ROUTED or (ending == FLED and not params.to_corridor):
        end_trip(params, state, counters)


@rule
def settle(
    params: Params, state: State, dice: Dice, counters: Counters, number: int, guarded: int
) -> None:
    is_new = not has(state.explored, number)
    counters.rooms += is_new
    insert(state.explored, number)
    if has(params.keyed, number) and not has(state.cleared, number) and not guarded:
        clear_room(params, state, dice, counters, number)
    look_around(params, state, number)
    if MUTANTS and is_new:
        effects = params.rooms[number].effects
        state.full_morale = max(state.full_morale - effects.drain, 1)
        restore(state, effects.restore)
        if effects.refresh:
            ready_mutations(params, state.scene.party)
    goes_on = is_new and state.scene.stage == CHOOSING
    if HOUSE and goes_on and trigger(params, state.scene, EXPLORED, RULING_OUTSIDE):
        state.room = number


@rule
def restore(state: State, morale: int) -> None:
    state.scene.morale = min(state.scene.morale + morale, state.full_morale)


@rule
def clear_room(params: Params, state: State, dice: Dice, counters: Counters, number: int) -> None:
    room = params.rooms[number]
    insert(state.cleared, number)
    counters.cleared += 1
    treasure = room.treasure
    if HOUSE and room.rolls_treasure:
        treasure = roll(dice, room.treasure_dice)
    gain(state.scene, counters, treasure)
    if params.drop_gold:
        state.carried += treasure
    if room.feat:
        rise = min(params.feat_gain, params.morale_cap - state.full_morale)
        state.full_morale += rise
        state.scene.morale += rise
    if MUTANTS and room.effects.has_items:
        counters.finds += 1
        uses = state.scene.party.uses
        for item in range(params.mutation_count, params.trick_count):
            uses[item] = min(uses[item] + room.effects.charges[item], params.tricks[item].most_uses)
    if EXTENDED and room.goal:
        counters.goals += 1
        state.scene.stage = ENDED
    if params.ends_when_cleared and covers(state.cleared, params.keyed):
        state.scene.stage = ENDED


@rule
def rout(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    """One PC dies and the rest flee. Any clash of that PC's is over."""
    relief = 0
    if MUTANTS:
        relief = friction(params, state.scene.party)
        lose_a_member(params, state.scene.party, dice)
        relief -= friction(params, state.scene.party)
        forgiven = min(relief, state.unpaid)
        state.unpaid -= forgiven
        relief -= forgiven
    counters.deaths += 1
    state.dead += 1
    full_morale = state.full_morale + relief - params.death_loss
    state.full_morale = max(min(full_morale, params.morale_cap), 1)
    gain(state.scene, counters, -state.carried)
    counters.dropped += state.carried


@rule
def end_trip(params: Params, state: State, counters: Counters) -> None:
    state.carried = 0
    if state.dead == params.party_size or (params.trips > 0 and state.trips_left == 0):
        state.scene.stage = ENDED
        return
    if CAMPAIGN:
        state.scene.stage = HOME
    else:
        counters.new_trips += 1
    state.trips_left = max(state.trips_left - 1, 0)
    state.scene.morale = state.full_morale
    if params.reset_rooms:
        empty(state.explored)
        assign(state.open, params.entrances)
    if params.restock:
        empty(state.cleared)
    if DOORS:
        empty(state.missed)
        empty(state.searchable)
        empty(state.breachable)
        if params.restock:
            empty(state.breached)
            empty(state.keys)
        if not params.reset_rooms:  # or else the party is at no door
            derive(params, state)
    if MUTANTS:
        ready_mutations(params, state.scene.party)
    if HOUSE:
        for number in range(len(state.scene.counters)):
            if params.house.each_trip[number]:
                state.scene.counters[number] = params.house.starts[number]
