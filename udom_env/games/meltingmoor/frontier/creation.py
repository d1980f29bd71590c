"""Making PCs: every PC's traits, then their mutations. A recruit is made in the same way."""

from udom_env.api import Dice, copy, rule
from udom_env.games.meltingmoor.delve.party import friction
from udom_env.games.meltingmoor.frontier.seasons import earn
from udom_env.games.meltingmoor.frontier.state import (
    DEALING,
    PICKING_MUTATION,
    PICKING_NEGATIVE,
    PICKING_POSITIVE,
    PLANNING,
    Counters,
    Params,
    State,
)


@rule
def pick_trait(params: Params, state: State, dice: Dice, counters: Counters, index: int) -> None:
    skipped = params.negative_count * (state.phase == PICKING_POSITIVE)
    take_trait(params, state, counters, params.traits[skipped + index])


@rule
def take_trait(params: Params, state: State, counters: Counters, trait: int) -> None:
    """Each clash that it starts costs the party full Morale."""
    world, party = params.dungeons[0], state.delve.scene.party
    member, calm = party.members[state.pc], friction(world, party)
    if state.phase == PICKING_NEGATIVE:
        member.negative = trait
    else:
        member.positive = trait
    cost = friction(world, party) - calm
    state.delve.unpaid += max(cost - (state.delve.full_morale - 1), 0)
    _change_morale(params, state, -cost)
    if state.phase == PICKING_NEGATIVE:
        state.phase = DEALING if params.deals_positive else PICKING_POSITIVE
    elif not state.recruiting and state.pc + 1 < world.party_size:
        state.phase, state.pc = PICKING_NEGATIVE, state.pc + 1
    else:
        _on_to_mutation(params, state, counters, state.pc if state.recruiting else 0)


@rule
def take_mutation(
    params: Params, state: State, dice: Dice, counters: Counters, number: int
) -> None:
    party = state.delve.scene.party
    party.members[state.pc].mutation = 1 + number
    party.uses[number] = 1
    later = params.dungeons[0].party_size if state.recruiting else state.pc + 1
    _on_to_mutation(params, state, counters, later)


@rule
def _on_to_mutation(params: Params, state: State, counters: Counters, pc: int) -> None:
    """No two living PCs share a mutation, so there may be none left."""
    world, untaken = params.dungeons[0], 0
    for number in range(world.mutation_count):
        untaken += state.delve.scene.party.uses[number] == 0
    if untaken and pc < world.party_size:
        state.phase, state.pc = PICKING_MUTATION, pc
        return
    if not state.recruiting:
        earn(state, counters, params.pouches)
    state.phase, state.pc, state.recruiting = PLANNING, 0, 0


@rule
def recruit(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    """Into the first empty place, with its approaches. It takes no season."""
    members, place = state.delve.scene.party.members, 0
    while members[place].alive:
        place += 1
    copy(members[place], params.dungeons[0].party.members[place])
    earn(state, counters, -params.recruit_cost)
    counters.recruits += 1
    state.delve.dead -= 1
    _change_morale(params, state, params.recruit_morale)
    state.phase, state.pc, state.recruiting = PICKING_NEGATIVE, place, 1


@rule
def _change_morale(params: Params, state: State, change: int) -> None:
    full = min(max(state.delve.full_morale + change, 1), params.dungeons[0].morale_cap)
    state.delve.scene.morale = state.delve.full_morale = full
