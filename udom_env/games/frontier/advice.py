"""How a scripted style runs a campaign: by a card of numbers, and Delve's styles for the fights."""

from typing import Annotated

from udom_env.engine.bits import has
from udom_env.engine.jit import rule
from udom_env.engine.records import I32, Record, Vec
from udom_env.games.delve.advice import Style, advise_in_scene
from udom_env.games.delve.limits import MAX_MEMBERS, MAX_TRAITS, MAX_TRICKS
from udom_env.games.delve.mutants.advice import advise as delve_advise
from udom_env.games.delve.mutants.party import clashes_with
from udom_env.games.delve.state import RETIRE, RETREAT
from udom_env.games.frontier.limits import MAX_DUNGEONS, MAX_ENEMIES, MAX_FACTIONS
from udom_env.games.frontier.seasons import standing
from udom_env.games.frontier.state import (
    DELVE_INTO,
    DELVING,
    ESTABLISH,
    PLANNING,
    RECRUIT,
    REPAIR,
    REST,
    WAGE_WAR,
    Rules,
    State,
)

NEVER = 30_000
HUNDRED = 100

ByDungeon = Annotated[Vec[I32], MAX_DUNGEONS]
ByEnemy = Annotated[Vec[I32], MAX_ENEMIES]
ByFaction = Annotated[Vec[I32], MAX_FACTIONS]


class Tastes(Record):
    """One PC's, in hundredths of a point of Morale, for each action that makes a PC."""

    liking: Annotated[Vec[I32], 2 * MAX_TRAITS + MAX_TRICKS]


class Card(Record):
    tastes: Annotated[Vec[Tastes], MAX_MEMBERS]
    # The fewest seasons that must be left, this one included.
    to_recruit: I32
    to_establish: I32
    to_repair: I32
    to_deal: I32
    enterprises: I32  # how many it wants
    castles: I32
    to_delve: ByDungeon  # the least full Morale
    pace: ByDungeon  # the pouches that it expects for a hundred Morale
    least_haul: I32  # for which it would rather delve than court a faction
    to_attack: ByEnemy  # the least army
    to_gamble: ByEnemy  # the same, in the last season
    appease_at: ByFaction  # a clock, for one that would raid
    court_to: ByFaction  # a standing
    to_court: ByFaction  # the seasons left from which that comes before any delve
    war: Style
    dungeons: Annotated[Vec[Style], MAX_DUNGEONS]


@rule
def advise(rules: Rules, state: State, card: Card, mask: Vec[bool]) -> int:
    if state.phase == DELVING:
        dungeon = state.dungeon
        action = delve_advise(rules.dungeons[dungeon], state.delve, card.dungeons[dungeon], mask)
        return RETREAT if action == RETIRE else action
    if state.phase < PLANNING:
        return advise_in_scene(rules.war, state.battle, card.war, mask)
    if state.phase == PLANNING:
        return _plan(rules, state, card, mask)
    return _pick(rules, state, card.tastes[state.pc], mask)


@rule
def _pick(rules: Rules, state: State, tastes: Tastes, mask: Vec[bool]) -> int:
    """The trait or mutation that it likes best, less what its clashes would cost."""
    world, members, best, most = rules.dungeons[0], state.delve.scene.party.members, REST, 0
    for action in range(rules.first_negative, len(mask)):
        choice = action - rules.first_negative
        liking = tastes.liking[choice]
        for number in range(world.party_size if action < rules.first_mutation else 0):
            clashes = clashes_with(world, rules.traits[choice], members[number])
            liking -= HUNDRED * world.clash_cost * clashes * (number != state.pc)
        if mask[action] and (best == REST or liking > most):
            best, most = action, liking
    return best


@rule
def _plan(rules: Rules, state: State, card: Card, mask: Vec[bool]) -> int:
    """The first thing on the card that is due."""
    first, left = rules.first_action, rules.seasons - state.season
    if mask[first + RECRUIT] and left >= card.to_recruit:
        return first + RECRUIT
    if mask[first + WAGE_WAR]:
        enemy = state.victories
        if state.army >= (card.to_attack[enemy] if left > 1 else card.to_gamble[enemy]):
            return first + WAGE_WAR
    wants_enterprise = state.enterprises < card.enterprises and left >= card.to_establish
    if mask[first + ESTABLISH] and wants_enterprise:
        return first + ESTABLISH
    if mask[first + REPAIR] and state.castles < card.castles and left >= card.to_repair:
        return first + REPAIR
    delve, haul = _best_delve(rules, state, card, mask)
    for number in range(rules.faction_count if left >= card.to_deal else 0):
        regard = standing(rules, state, number)
        is_threat = state.clocks[number] >= card.appease_at[number] and regard <= 0
        has_time = left >= card.to_court[number] or haul < HUNDRED * card.least_haul
        is_courted = has_time and regard < card.court_to[number]
        if mask[rules.first_deal + number] and (is_threat or is_courted):
            return rules.first_deal + number
    return delve


@rule
def _best_delve(rules: Rules, state: State, card: Card, mask: Vec[bool]) -> tuple[int, int]:
    """Or else a rest, with the haul that it expects in hundredths."""
    best, most, morale = REST, -1, state.delve.full_morale
    for number in range(rules.dungeon_count):
        action, style = rules.first_action + DELVE_INTO + number, card.dungeons[number]
        if mask[action] and morale >= card.to_delve[number]:
            left = 0
            for index in range(style.target_count):
                room = style.targets[index]
                left += rules.dungeons[0].rooms[room].treasure * (
                    not has(state.delve.cleared, room)
                )
            haul = min(HUNDRED * left, card.pace[number] * morale)
            if haul > most:
                best, most = action, haul
    return best, most
