"""Random Delve as the engine sees it. Every rule is Delve's, played on the known dungeon."""

from udom_env.dice.roll import Dice
from udom_env.engine.bits import has
from udom_env.engine.jit import rule
from udom_env.engine.memory import copy
from udom_env.engine.records import Vec
from udom_env.games.delve.advice import Style
from udom_env.games.delve.extended.blind import advise_blind
from udom_env.games.delve.extended.mechanics import SCENE, turn
from udom_env.games.delve.extended.mechanics import act as delve_act
from udom_env.games.delve.extended.mechanics import derive as delve_derive
from udom_env.games.delve.extended.mechanics import offer as delve_offer
from udom_env.games.delve.extended.mechanics import proceed as delve_proceed
from udom_env.games.delve.extended.mechanics import start as delve_start
from udom_env.games.delve.extended.state import Tally
from udom_env.games.delve.state import CHOOSING, ENDED, ENTER
from udom_env.games.delve_random.fog import redraw, reveal
from udom_env.games.delve_random.observe import observe
from udom_env.games.delve_random.state import Rules, State
from udom_env.games.delve_random.ways import measure_depths, survey

__all__ = ["SCENE", "State", "Tally", "observe", "redraw", "turn"]


@rule
def start(rules: Rules, state: State) -> None:
    copy(state.known, rules.blank)
    delve_start(state.known, state)
    survey(state)


@rule
def offer(rules: Rules, state: State, mask: Vec[bool]) -> None:
    """Delve marks the open rooms, so for that moment the ways stand in for them."""
    rooms, state.open[0] = state.open[0], (1 << state.way_count) - 1
    delve_offer(state.known, state, mask)
    state.open[0] = rooms


@rule
def act(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    choosing = state.scene.stage == CHOOSING
    if choosing and action >= ENTER:
        room = state.ways[action - ENTER].room
        action = ENTER + room
        if not has(state.seen, room):
            reveal(rules, state, room)
            measure_depths(state)
    delve_act(state.known, state, dice, tally, action)
    if choosing:
        survey(state)


@rule
def proceed(rules: Rules, state: State, dice: Dice, tally: Tally) -> None:
    delve_proceed(state.known, state, dice, tally)
    if state.scene.stage == CHOOSING or state.scene.stage == ENDED:
        survey(state)


@rule
def derive(rules: Rules, state: State) -> None:
    """Of the known dungeon, a position gives only how many rooms it has."""
    room_count = state.known.room_count
    copy(state.known, rules.blank)
    state.known.room_count = room_count
    for room in range(room_count):
        if has(state.seen, room):
            reveal(rules, state, room)
    measure_depths(state)
    delve_derive(state.known, state)
    survey(state)


@rule
def advise(rules: Rules, state: State, style: Style, mask: Vec[bool]) -> int:
    action = advise_blind(state.known, state, style, mask)
    for slot in range(state.way_count):
        if action == ENTER + state.ways[slot].room:
            return ENTER + slot
    return action
