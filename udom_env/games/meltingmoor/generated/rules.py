"""Every rule is Delve's, played on the known dungeon. Its open rooms are offered as ways."""

from udom_env.api import Action, Actions, Dice, Vec, copy, has, rule
from udom_env.games.meltingmoor.delve import doors, trips
from udom_env.games.meltingmoor.delve.actions import ACTIONS as DELVE_ACTIONS
from udom_env.games.meltingmoor.delve.actions import ENTER
from udom_env.games.meltingmoor.delve.blind import scripted_blind_action
from udom_env.games.meltingmoor.delve.card import Style
from udom_env.games.meltingmoor.delve.state import CHOOSING, ENDED, Counters
from udom_env.games.meltingmoor.generated.fog import reveal
from udom_env.games.meltingmoor.generated.schema import MAX_ROOMS, RandomDelveSpec
from udom_env.games.meltingmoor.generated.state import Params, State
from udom_env.games.meltingmoor.generated.ways import measure_depths, survey

_delve_act, _delve_mark_legal = DELVE_ACTIONS.act, DELVE_ACTIONS.mark_legal


@rule
def start(params: Params, state: State) -> None:
    copy(state.known, params.blank)
    trips.start(state.known, state)
    survey(state)


@rule
def _mark_legal(params: Params, state: State, mask: Vec[bool], first: int) -> None:
    """Delve marks the open rooms, so for that moment the ways stand in for them."""
    rooms, state.open[0] = state.open[0], (1 << state.way_count) - 1
    _delve_mark_legal(state.known, state, mask)
    state.open[0] = rooms


@rule
def _act(params: Params, state: State, dice: Dice, counters: Counters, action: int) -> None:
    was_choosing = state.scene.stage == CHOOSING
    if ENTER <= action < ENTER + state.way_count:
        room = state.ways[action - ENTER].room
        if not has(state.seen, room):
            reveal(params, state, room)
            measure_depths(state)
        trips.enter(state.known, state, dice, counters, room)
    else:
        _delve_act(state.known, state, dice, counters, action)
    if was_choosing:
        survey(state)


def _action_names(spec: RandomDelveSpec) -> list[str]:
    names = DELVE_ACTIONS.names(spec.with_ways())
    return [name.replace("enter way ", "way ") for name in names]


ACTIONS = Actions(Action("{}", _act, each=_action_names, mark=_mark_legal))


@rule
def chance_step(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    trips.chance_step(state.known, state, dice, counters)
    if state.scene.stage == CHOOSING or state.scene.stage == ENDED:
        survey(state)


@rule
def derive(params: Params, state: State) -> None:
    room_count = 1  # the entrance, which alone is the key's entry 0
    while room_count < MAX_ROOMS and state.entries[room_count]:
        room_count += 1
    copy(state.known, params.blank)
    state.known.room_count = room_count
    for room in range(room_count):
        if has(state.seen, room):
            reveal(params, state, room)
    measure_depths(state)
    doors.derive(state.known, state)
    survey(state)


@rule
def scripted_action(params: Params, state: State, style: Style, mask: Vec[bool]) -> int:
    action = scripted_blind_action(state.known, state, style, mask)
    for slot in range(state.way_count):
        if action == ENTER + state.ways[slot].room:
            return ENTER + slot
    return action
