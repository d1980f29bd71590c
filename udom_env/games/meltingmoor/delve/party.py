"""The PCs: who rolls, who clashes, who dies, what they have left, and what house rules see."""

from udom_env.api import Dice, clear, passes, roll, rule
from udom_env.games.meltingmoor.delve.house.records import (
    ALIVE,
    FACTS,
    FULL_MORALE,
    ROOM,
    TRIPS_LEFT,
)
from udom_env.games.meltingmoor.delve.state import (
    MUTANTS,
    SCORES,
    Check,
    Member,
    Opponent,
    Params,
    Party,
    Scene,
    State,
)
from udom_env.games.meltingmoor.limits import MAX_TRIPS


@rule
def check_by(params: Params, scene: Scene, against: Opponent, approach: int) -> int:
    """The dice table of the party's check."""
    if MUTANTS:
        return living_check(params, scene.party, against, approach).table
    return against.checks[approach]


@rule
def best_approach(params: Params, scene: Scene, against: Opponent) -> int:
    if MUTANTS:
        best, best_rank = 0, 0
        for approach in range(3):
            rank = living_check(params, scene.party, against, approach).rank
            if rank > best_rank:
                best, best_rank = approach, rank
        return best
    return against.best_approach


@rule
def passes_best_check(params: Params, scene: Scene, dice: Dice, against: Opponent) -> bool:
    return passes(dice, check_by(params, scene, against, best_approach(params, scene, against)))


@rule
def living_check(params: Params, party: Party, against: Opponent, approach: int) -> Check:
    """By the living PC with the best score, traits included."""
    best = 0
    for number in range(params.party_size):
        member = party.members[number]
        shift = params.traits[member.negative].shifts[approach]
        shift += params.traits[member.positive].shifts[approach]
        best = max(best, member.scores[approach] + shift)
    return params.checks[(3 * against.modifiers[approach] + approach) * SCORES + best]


@rule
def friction(params: Params, party: Party) -> int:
    """The full Morale that clashes between living PCs cost."""
    clashes = 0
    for number in range(params.party_size):
        one = party.members[number]
        for earlier in range(number):
            clashes += clashes_with(params, one.negative, party.members[earlier])
            clashes += clashes_with(params, one.positive, party.members[earlier])
    return clashes * params.clash_cost


@rule
def clashes_with(params: Params, trait: int, other: Member) -> int:
    disliked = params.traits[trait].clashes
    return (disliked >> other.negative & 1) + (disliked >> other.positive & 1)


@rule
def ready_mutations(params: Params, party: Party) -> None:
    for trick in range(params.mutation_count):
        party.uses[trick] = 0
    for number in range(params.party_size):
        mutation = party.members[number].mutation
        if mutation:
            party.uses[mutation - 1] += 1


@rule
def lose_a_member(params: Params, party: Party, dice: Dice) -> None:
    """The last of the living in the party's order, or one of them by lot."""
    last = -1
    for number in range(params.party_size):
        last += party.members[number].alive
    ahead = roll(dice, params.lots[last]) if params.random_victim else last
    for number in range(params.party_size):
        if party.members[number].alive:
            if ahead == 0:
                clear(party.members[number])
            ahead -= 1
    ready_mutations(params, party)


@rule
def fact(params: Params, state: State, number: int) -> int:
    """One of the things outside a scene that house rules can read."""
    if number == FULL_MORALE:
        return state.full_morale
    if number == TRIPS_LEFT:
        return state.trips_left if params.trips else MAX_TRIPS
    if number == ALIVE:
        return params.party_size - state.dead
    return 0 if state.roaming else state.room + 1


@rule
def note_facts(params: Params, state: State) -> None:
    """Only those that some rule needs, so that the solver sees most fights as the same scene."""
    for number in range(FACTS):
        is_needed = params.house.needed_in_fights[number]
        if number == ROOM:
            is_needed = params.rooms[state.room].is_named
        state.scene.facts[number] = fact(params, state, number) * is_needed
