"""A scripted style's action: what it would do with no mutations or items, or else one of those."""

from udom_env.api import Vec, blank, has, rule
from udom_env.games.meltingmoor.delve.actions import (
    ENTER,
    RETIRE,
    RETREAT,
    first_breach,
    first_search,
    first_use,
)
from udom_env.games.meltingmoor.delve.blind import scripted_blind_action
from udom_env.games.meltingmoor.delve.card import (
    Style,
    passes_by,
    scripted_sighted_action,
    to_enter,
)
from udom_env.games.meltingmoor.delve.doors import RoomSet, tunnel_exits
from udom_env.games.meltingmoor.delve.party import best_approach, living_check
from udom_env.games.meltingmoor.delve.state import (
    AT_OBSTACLE,
    CHOOSING,
    EXTENDED,
    MUTANTS,
    NONE,
    Bits,
    Params,
    State,
    Trick,
)


@rule
def scripted_action(params: Params, state: State, style: Style, mask: Vec[bool]) -> int:
    if MUTANTS and state.tunnel:
        return ENTER + _best_exit(params, state, style, state.open)[0]
    if EXTENDED and params.fog:
        usual = scripted_blind_action(params, state, style, mask)
    else:
        usual = scripted_sighted_action(params, state, style, mask)
    if MUTANTS:
        return _with_tricks(params, state, style, mask, usual)
    return usual


@rule
def _with_tricks(params: Params, state: State, style: Style, mask: Vec[bool], usual: int) -> int:
    scene, first, has_bypass = state.scene, first_use(params), False
    for number in range(params.trick_count):  # mutations come first, and they come back
        trick = params.tricks[number]
        has_bypass |= trick.bypass and scene.party.uses[number] > 0 and scene.morale > trick.cost
        if mask[first + number] and _is_worth_using(params, state, style, trick, usual):
            return first + number
    obstacle = _obstacle_ahead(params, state, usual)
    if obstacle != NONE and _is_hopeless(params, state, obstacle):  # as it may be after a death
        if scene.stage == CHOOSING and not has_bypass:
            return RETIRE
        if scene.stage == AT_OBSTACLE and mask[RETREAT]:
            return RETREAT
    return usual


@rule
def _obstacle_ahead(params: Params, state: State, action: int) -> int:
    if state.scene.stage == AT_OBSTACLE:
        return state.scene.obstacle - 1
    if action >= first_breach(params):
        return params.room_count + action - first_breach(params)
    room = action - ENTER
    if 0 <= room < params.room_count and params.rooms[room].has_obstacle:
        return NONE if has(state.cleared, room) or _is_unseen(params, state, room) else room
    return NONE


@rule
def _is_unseen(params: Params, state: State, room: int) -> bool:
    return params.fog and not has(state.seen, room)


@rule
def _is_hopeless(params: Params, state: State, obstacle: int) -> bool:
    scene, against = state.scene, params.obstacles[obstacle]
    return (
        living_check(params, scene.party, against, best_approach(params, scene, against)).rank == 0
    )


@rule
def _is_worth_using(params: Params, state: State, style: Style, trick: Trick, usual: int) -> bool:
    scene = state.scene
    if scene.stage == CHOOSING:
        return _is_worth_it_between_rooms(params, state, style, trick, usual)
    if scene.stage == AT_OBSTACLE:
        obstacle = scene.obstacle - 1
        hurts = params.obstacles[obstacle].harm > trick.cost
        return hurts or usual == RETREAT or _is_hopeless(params, state, obstacle)
    # A trick is kept for a fight with enough dice still to come, or for one that is being lost.
    to_come = scene.power * (scene.toughness - 1)
    is_grave = usual == RETREAT or to_come >= max(style.dice_for_a_trick, trick.cost + 1)
    if trick.slip and trick.wound < scene.toughness:
        return is_grave and (
            passes_by(state, style) > 0 or (usual == RETREAT and not scene.guarded)
        )
    if usual == RETREAT:
        return trick.wound + 1 >= scene.toughness or trick.weaken >= scene.power
    return is_grave and (trick.wound > 0 or trick.weaken > 0 or scene.blunted == 0)


@rule
def _is_worth_it_between_rooms(
    params: Params, state: State, style: Style, trick: Trick, usual: int
) -> bool:
    lost = state.full_morale - state.scene.morale
    if trick.restore > trick.cost and (lost >= trick.restore or (lost and usual == RETREAT)):
        return True
    if trick.reveal and first_search(params) <= usual < first_breach(params):
        return True
    if trick.tunnel == 0:
        return False
    exits = blank(RoomSet).rooms
    tunnel_exits(params, state, trick.tunnel, exits)
    return _best_exit(params, state, style, exits)[1] > trick.cost


@rule
def _best_exit(params: Params, state: State, style: Style, exits: Bits) -> tuple[int, int]:
    """The room with most treasure that the party dares, and how much. A goal would end the game."""
    best, most = NONE, NONE
    for number in range(params.room_count):
        if has(exits, number):
            room = params.rooms[number]
            dares = state.scene.morale >= to_enter(state, style, number)
            prize = room.treasure * (dares and not room.goal and not has(state.cleared, number))
            if _is_unseen(params, state, number):
                prize = int(state.scene.morale >= style.to_explore)
            if prize > most:
                best, most = number, prize
    return best, most
