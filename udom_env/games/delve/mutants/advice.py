"""How a scripted style uses mutations and items, on top of what it would do without them."""

from udom_env.engine.bits import Bits, has
from udom_env.engine.jit import rule
from udom_env.engine.memory import blank
from udom_env.engine.records import Record, Vec
from udom_env.games.delve.advice import Style, to_enter
from udom_env.games.delve.extended.advice import advise as extended_advise
from udom_env.games.delve.extended.state import NONE
from udom_env.games.delve.mutants.party import best_approach, best_check
from udom_env.games.delve.mutants.state import Rules, State, Trick
from udom_env.games.delve.mutants.trips import tunnel_exits
from udom_env.games.delve.state import (
    AT_OBSTACLE,
    CHOOSING,
    ENTER,
    FLOW,
    FORCE,
    RETIRE,
    RETREAT,
)


class _Exits(Record):
    rooms: Bits


_EXITS = _Exits.dtype


@rule
def advise(rules: Rules, state: State, style: Style, mask: Vec[bool]) -> int:
    if state.tunnel:
        return ENTER + _best_exit(rules, state, style, state.open)[0]
    scene, usual = state.scene, extended_advise(rules, state, style, mask)
    has_bypass = False
    for number in range(rules.trick_count):  # mutations come first, and they come back
        trick = rules.tricks[number]
        has_bypass |= trick.bypass and scene.party.uses[number] > 0 and scene.morale > trick.cost
        if mask[rules.first_use + number] and _is_worth_using(rules, state, style, trick, usual):
            return rules.first_use + number
    obstacle = _obstacle_ahead(rules, state, usual)
    if obstacle != NONE and _is_hopeless(rules, state, obstacle):  # as it may be after a death
        if scene.stage == CHOOSING and not has_bypass:
            return RETIRE
        if scene.stage == AT_OBSTACLE and mask[RETREAT]:
            return RETREAT
    if FORCE <= usual <= FLOW:
        foe = rules.against_monster[scene.monster]
        against = foe if obstacle == NONE else rules.against_obstacle[obstacle]
        return FORCE + best_approach(rules, scene.party, against)
    return usual


@rule
def _obstacle_ahead(rules: Rules, state: State, action: int) -> int:
    if state.scene.stage == AT_OBSTACLE:
        return state.scene.obstacle - 1
    if action >= rules.first_breach:
        return rules.room_count + action - rules.first_breach
    room = action - ENTER
    if 0 <= room < rules.room_count and rules.rooms[room].has_obstacle:
        return NONE if has(state.cleared, room) or _is_unseen(rules, state, room) else room
    return NONE


@rule
def _is_unseen(rules: Rules, state: State, room: int) -> bool:
    return rules.fog and not has(state.seen, room)


@rule
def _is_hopeless(rules: Rules, state: State, obstacle: int) -> bool:
    return best_check(rules, state.scene.party, rules.against_obstacle[obstacle]).rank == 0


@rule
def _is_worth_using(rules: Rules, state: State, style: Style, trick: Trick, usual: int) -> bool:
    scene = state.scene
    if scene.stage == CHOOSING:
        return _is_worth_it_between_rooms(rules, state, style, trick, usual)
    if scene.stage == AT_OBSTACLE:
        obstacle = scene.obstacle - 1
        hurts = rules.obstacles[obstacle].harm > trick.cost
        return hurts or usual == RETREAT or _is_hopeless(rules, state, obstacle)
    # A trick is kept for a fight with enough dice still to come, or for one that is being lost.
    to_come = scene.power * (scene.toughness - 1)
    is_grave = usual == RETREAT or to_come >= max(style.dice_for_a_trick, trick.cost + 1)
    if trick.slip and trick.wound < scene.toughness:
        passes_by = style.passes_guard[state.room] if scene.guarded else style.shuns[scene.monster]
        return is_grave and (passes_by > 0 or (usual == RETREAT and not scene.guarded))
    if usual == RETREAT:
        return trick.wound + 1 >= scene.toughness or trick.weaken >= scene.power
    return is_grave and (trick.wound > 0 or trick.weaken > 0 or scene.blunted == 0)


@rule
def _is_worth_it_between_rooms(
    rules: Rules, state: State, style: Style, trick: Trick, usual: int
) -> bool:
    lost = state.full_morale - state.scene.morale
    if trick.restore > trick.cost and (lost >= trick.restore or (lost and usual == RETREAT)):
        return True
    if trick.reveal and rules.first_search <= usual < rules.first_breach:
        return True
    if trick.tunnel == 0:
        return False
    exits = blank(_EXITS)
    tunnel_exits(rules, state, trick.tunnel, exits.rooms)
    return _best_exit(rules, state, style, exits.rooms)[1] > trick.cost


@rule
def _best_exit(rules: Rules, state: State, style: Style, exits: Bits) -> tuple[int, int]:
    """The room with most treasure that the party dares, and how much. A goal would end the game."""
    best, most = NONE, NONE
    for number in range(rules.room_count):
        if has(exits, number):
            room = rules.rooms[number]
            dares = state.scene.morale >= to_enter(state, style, number)
            prize = room.treasure * (dares and not room.goal and not has(state.cleared, number))
            if _is_unseen(rules, state, number):
                prize = int(state.scene.morale >= style.to_explore)
            if prize > most:
                best, most = number, prize
    return best, most
