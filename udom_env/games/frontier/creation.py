"""Making PCs: every PC's traits, then their mutations. A recruit is made in the same way."""

from udom_env.engine.jit import rule
from udom_env.engine.memory import copy
from udom_env.engine.records import Vec
from udom_env.games.delve.mutants.party import friction
from udom_env.games.frontier.seasons import earn
from udom_env.games.frontier.state import (
    DEALING,
    PICKING_MUTATION,
    PICKING_NEGATIVE,
    PICKING_POSITIVE,
    PLANNING,
    Rules,
    State,
    Tally,
)


@rule
def offer_creation(rules: Rules, state: State, mask: Vec[bool]) -> None:
    if state.phase == PICKING_MUTATION:
        for number in range(rules.dungeons[0].mutation_count):
            mask[rules.first_mutation + number] = state.delve.scene.party.uses[number] == 0
    elif state.phase == PICKING_NEGATIVE:
        for action in range(rules.first_negative, rules.first_positive):
            mask[action] = True
    else:
        for action in range(rules.first_positive, rules.first_mutation):
            mask[action] = True


@rule
def take_trait(rules: Rules, state: State, tally: Tally, trait: int) -> None:
    """Each clash that it starts costs the party full Morale."""
    world, party = rules.dungeons[0], state.delve.scene.party
    member, calm = party.members[state.pc], friction(world, party)
    if state.phase == PICKING_NEGATIVE:
        member.negative = trait
    else:
        member.positive = trait
    cost = friction(world, party) - calm
    state.delve.scene.unpaid += max(cost - (state.delve.full_morale - 1), 0)
    _change_morale(rules, state, -cost)
    if state.phase == PICKING_NEGATIVE:
        state.phase = DEALING if rules.deals_positive else PICKING_POSITIVE
    elif not state.recruiting and state.pc + 1 < world.party_size:
        state.phase, state.pc = PICKING_NEGATIVE, state.pc + 1
    else:
        _on_to_mutation(rules, state, tally, state.pc if state.recruiting else 0)


@rule
def take_mutation(rules: Rules, state: State, tally: Tally, number: int) -> None:
    party = state.delve.scene.party
    party.members[state.pc].mutation = 1 + number
    party.uses[number] = 1
    later = rules.dungeons[0].party_size if state.recruiting else state.pc + 1
    _on_to_mutation(rules, state, tally, later)


@rule
def _on_to_mutation(rules: Rules, state: State, tally: Tally, pc: int) -> None:
    """No two living PCs share a mutation, so there may be none left."""
    world, untaken = rules.dungeons[0], 0
    for number in range(world.mutation_count):
        untaken += state.delve.scene.party.uses[number] == 0
    if untaken and pc < world.party_size:
        state.phase, state.pc = PICKING_MUTATION, pc
        return
    if not state.recruiting:
        earn(state, tally, rules.pouches)
    state.phase, state.pc, state.recruiting = PLANNING, 0, 0


@rule
def recruit(rules: Rules, state: State, tally: Tally) -> None:
    """Into the first empty place, with its approaches. It takes no season."""
    members, place = state.delve.scene.party.members, 0
    while members[place].alive:
        place += 1
    copy(members[place], rules.dungeons[0].party.members[place])
    earn(state, tally, -rules.recruit_cost)
    tally.recruits += 1
    state.delve.dead -= 1
    _change_morale(rules, state, rules.recruit_morale)
    state.phase, state.pc, state.recruiting = PICKING_NEGATIVE, place, 1


@rule
def _change_morale(rules: Rules, state: State, change: int) -> None:
    full = min(max(state.delve.full_morale + change, 1), rules.dungeons[0].morale_cap)
    state.delve.scene.morale = state.delve.full_morale = full
