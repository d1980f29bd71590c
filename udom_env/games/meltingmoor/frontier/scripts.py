"""How a scripted style runs a campaign: by a card of numbers, and Delve's styles for the fights."""

from typing import Annotated

from udom_env.api import I32, Record, Vec, has, rule, with_flags
from udom_env.games.meltingmoor.delve import card as delve_card
from udom_env.games.meltingmoor.delve import scripts as delve
from udom_env.games.meltingmoor.delve.actions import RETIRE, RETREAT
from udom_env.games.meltingmoor.delve.card import Style
from udom_env.games.meltingmoor.delve.party import clashes_with
from udom_env.games.meltingmoor.frontier.parts import MAX_DUNGEONS, MAX_ENEMIES, MAX_FACTIONS
from udom_env.games.meltingmoor.frontier.rules import ACTIONS, REST
from udom_env.games.meltingmoor.frontier.seasons import standing
from udom_env.games.meltingmoor.frontier.state import BATTLE_FLAGS, DELVING, PLANNING, Params, State
from udom_env.games.meltingmoor.limits import MAX_MEMBERS, MAX_TRAITS, MAX_TRICKS

NEVER = 30_000
HUNDRED = 100

_establish, _repair, _wage_war, _recruit = map(
    ACTIONS.first, ("establish enterprise", "repair castle", "wage war", "recruit")
)
_first_delve, _first_deal, _first_trait, _first_mutation = map(
    ACTIONS.first, ("delve {}", "deal with {}", "be {}", "take {}")
)
_scripted_battle_action = with_flags(delve_card.scripted_scene_action, *BATTLE_FLAGS)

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
def scripted_action(params: Params, state: State, card: Card, mask: Vec[bool]) -> int:
    if state.phase == DELVING:
        dungeon = state.dungeon
        action = delve.scripted_action(
            params.dungeons[dungeon], state.delve, card.dungeons[dungeon], mask
        )
        return RETREAT if action == RETIRE else action
    if state.phase < PLANNING:
        return _scripted_battle_action(params.war, state.battle.scene, card.war, mask)
    if state.phase == PLANNING:
        return _plan(params, state, card, mask)
    return _pick(params, state, card.tastes[state.pc], mask)


@rule
def _pick(params: Params, state: State, tastes: Tastes, mask: Vec[bool]) -> int:
    """The trait or mutation that it likes best, less what its clashes would cost."""
    world, members, best, most = params.dungeons[0], state.delve.scene.party.members, REST, 0
    for action in range(_first_trait(params), len(mask)):
        choice = action - _first_trait(params)
        liking = tastes.liking[choice]
        for number in range(world.party_size if action < _first_mutation(params) else 0):
            clashes = clashes_with(world, params.traits[choice], members[number])
            liking -= HUNDRED * world.clash_cost * clashes * (number != state.pc)
        if mask[action] and (best == REST or liking > most):
            best, most = action, liking
    return best


@rule
def _plan(params: Params, state: State, card: Card, mask: Vec[bool]) -> int:
    """The first thing on the card that is due."""
    left = params.seasons - state.season
    if mask[_recruit(params)] and left >= card.to_recruit:
        return _recruit(params)
    if mask[_wage_war(params)]:
        enemy = state.victories
        if state.army >= (card.to_attack[enemy] if left > 1 else card.to_gamble[enemy]):
            return _wage_war(params)
    wants_enterprise = state.enterprises < card.enterprises and left >= card.to_establish
    if mask[_establish(params)] and wants_enterprise:
        return _establish(params)
    if mask[_repair(params)] and state.castles < card.castles and left >= card.to_repair:
        return _repair(params)
    delve, haul = _best_delve(params, state, card, mask)
    for number in range(params.faction_count if left >= card.to_deal else 0):
        regard = standing(params, state, number)
        is_threat = state.clocks[number] >= card.appease_at[number] and regard <= 0
        has_time = left >= card.to_court[number] or haul < HUNDRED * card.least_haul
        is_courted = has_time and regard < card.court_to[number]
        if mask[_first_deal(params) + number] and (is_threat or is_courted):
            return _first_deal(params) + number
    return delve


@rule
def _best_delve(params: Params, state: State, card: Card, mask: Vec[bool]) -> tuple[int, int]:
    """Or else a rest, with the haul that it expects in hundredths."""
    best, most, morale = REST, -1, state.delve.full_morale
    for number in range(params.dungeon_count):
        action, style = _first_delve(params) + number, card.dungeons[number]
        if mask[action] and morale >= card.to_delve[number]:
            left = 0
            for index in range(style.target_count):
                room = style.targets[index]
                left += params.dungeons[0].rooms[room].treasure * (
                    not has(state.delve.cleared, room)
                )
            haul = min(HUNDRED * left, card.pace[number] * morale)
            if haul > most:
                best, most = action, haul
    return best, most
