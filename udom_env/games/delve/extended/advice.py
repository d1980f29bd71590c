"""How a scripted style deals with keys, special doors, traps, sneaking and the goal."""

from udom_env.engine.bits import WORDS, covers, has
from udom_env.engine.jit import rule
from udom_env.engine.records import Vec
from udom_env.games.delve.advice import Style, advise_in_scene, farthest_on_way, to_enter
from udom_env.games.delve.extended.blind import advise_blind
from udom_env.games.delve.extended.state import NONE, Rules, State
from udom_env.games.delve.state import CHOOSING, ENTER, RETIRE, RETREAT, STAND


@rule
def advise(rules: Rules, state: State, style: Style, mask: Vec[bool]) -> int:
    if rules.fog:
        return advise_blind(rules, state, style, mask)
    scene = state.scene
    if scene.stage == CHOOSING:
        return _choose(rules, state, style, mask)
    action = advise_in_scene(rules, state, style, mask)
    if action == STAND and scene.unseen:
        passes_by = style.passes_guard[state.room] if scene.guarded else style.shuns[scene.monster]
        return rules.sneak if passes_by else STAND
    return action


@rule
def _choose(rules: Rules, state: State, style: Style, mask: Vec[bool]) -> int:
    """Head for the first target whose next step the party dares; else go home, or call it a day."""
    worth_a_rest = False
    can_return = mask[RETREAT] and (rules.trips == 0 or state.trips_left > 0)
    for index in range(style.target_count):
        target = style.targets[index]
        if has(state.cleared, target):
            worth_a_rest |= rules.restock
            continue
        if state.full_morale < max(style.to_try[target], style.to_raid[target]):
            continue
        if not covers(state.keys, style.ways[target].keys):
            continue
        if rules.rooms[target].goal and worth_a_rest and can_return:
            continue  # it would end the game
        room = farthest_on_way(style, target, state.open, state.explored)
        if _missed_a_door(state, style, room, target):
            worth_a_rest = True
            continue
        action, needed = _next_step(rules, state, style, room, target)
        if state.scene.morale >= needed:
            return action
        worth_a_rest |= state.full_morale >= needed
    return RETREAT if worth_a_rest and mask[RETREAT] else RETIRE


@rule
def _missed_a_door(state: State, style: Style, room: int, target: int) -> bool:
    missed = 0
    for word in range(WORDS):
        ahead = style.ways[target].secrets[word] & ~style.ways[room].secrets[word]
        missed |= ahead & state.missed[word]
    return missed != 0


@rule
def _next_step(rules: Rules, state: State, style: Style, room: int, target: int) -> tuple[int, int]:
    """The action that leads on from the farthest room reached, and the Morale that it needs."""
    if room == target or not has(state.explored, room):
        needed, trap = to_enter(state, style, room), rules.rooms[room].trap
        if trap != NONE and not has(state.sprung, trap):
            needed = max(needed, style.to_spring[room])
        return ENTER + room, needed
    beyond = target
    while style.ways[beyond].before != room:
        beyond = style.ways[beyond].before
    doorway = rules.doorways[style.ways[beyond].doorway]
    if doorway.secret != NONE and not has(state.found, doorway.secret):
        return rules.first_search + doorway.secret, 0
    obstacle = rules.obstacles[rules.room_count + doorway.barrier]
    return rules.first_breach + doorway.barrier, style.to_face[obstacle.harm]
