"""The PCs: who rolls, who clashes, who dies, and what they have left to use."""

from udom_env.dice.roll import Dice, roll
from udom_env.engine.jit import rule
from udom_env.engine.memory import clear
from udom_env.games.delve.mutants.state import SCORES, Check, Member, Opponent, Party, Rules


@rule
def best_score(rules: Rules, party: Party, approach: int) -> int:
    """Of a living PC, with traits, and counted from SCORE_ZERO."""
    best = 0
    for number in range(rules.party_size):
        member = party.members[number]
        shift = rules.traits[member.negative].shifts[approach]
        shift += rules.traits[member.positive].shifts[approach]
        best = max(best, member.scores[approach] + shift)
    return best


@rule
def check_by(rules: Rules, party: Party, against: Opponent, approach: int) -> Check:
    row = 3 * against.modifiers[approach] + approach
    return rules.checks[row * SCORES + best_score(rules, party, approach)]


@rule
def best_approach(rules: Rules, party: Party, against: Opponent) -> int:
    best, best_rank = 0, 0
    for approach in range(3):
        rank = check_by(rules, party, against, approach).rank
        if rank > best_rank:
            best, best_rank = approach, rank
    return best


@rule
def best_check(rules: Rules, party: Party, against: Opponent) -> Check:
    return check_by(rules, party, against, best_approach(rules, party, against))


@rule
def friction(rules: Rules, party: Party) -> int:
    """The full Morale that clashes between living PCs cost."""
    clashes = 0
    for number in range(rules.party_size):
        one = party.members[number]
        for earlier in range(number):
            clashes += clashes_with(rules, one.negative, party.members[earlier])
            clashes += clashes_with(rules, one.positive, party.members[earlier])
    return clashes * rules.clash_cost


@rule
def clashes_with(rules: Rules, trait: int, other: Member) -> int:
    disliked = rules.traits[trait].clashes
    return (disliked >> other.negative & 1) + (disliked >> other.positive & 1)


@rule
def rest(rules: Rules, party: Party) -> None:
    """Make each living PC's mutation ready."""
    for trick in range(rules.mutation_count):
        party.uses[trick] = 0
    for number in range(rules.party_size):
        mutation = party.members[number].mutation
        if mutation:
            party.uses[mutation - 1] += 1


@rule
def lose_a_member(rules: Rules, party: Party, dice: Dice) -> None:
    """The last of the living in the party's order, or one of them by lot."""
    living = 0
    for number in range(rules.party_size):
        living += party.members[number].alive
    ahead = roll(dice, rules.lots[living]) if rules.random_victim else living - 1
    for number in range(rules.party_size):
        if party.members[number].alive:
            if ahead == 0:
                clear(party.members[number])
            ahead -= 1
    rest(rules, party)
