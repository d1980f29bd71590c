"""How a scripted style plays: by a few numbers that a person could keep on a card."""

from typing import Annotated

from udom_env.engine.bits import has
from udom_env.engine.jit import rule
from udom_env.engine.records import I16, Flag, Record, Vec
from udom_env.games.delve.limits import MAX_MONSTERS, MAX_POWER, MAX_ROOMS
from udom_env.games.delve.state import (
    AT_OBSTACLE,
    ATTACK,
    CHOOSING,
    ENTER,
    FACING,
    FORCE,
    RETIRE,
    RETREAT,
    STAND,
    Rules,
    State,
)

NOWHERE = -1


class Style(Record):
    goal_count: I16
    goals: Annotated[Vec[I16], MAX_ROOMS]  # the keyed rooms worth clearing, in order
    way_in: Annotated[Vec[I16], MAX_ROOMS]  # the room before each, or NOWHERE for an entrance
    # The least Morale with which to do each thing.
    to_raid: Annotated[Vec[I16], MAX_ROOMS]  # enter a room that is still stocked
    to_try: Annotated[Vec[I16], MAX_ROOMS]  # set out for a goal; this is full Morale
    to_roam: I16  # enter any other room
    to_face: Annotated[Vec[I16], MAX_POWER + 1]  # risk this many Milton Dice
    # For each monster and Power, the least Toughness at which to maneuver.
    maneuver_from: Annotated[Vec[I16], MAX_MONSTERS * (MAX_POWER + 1)]
    maneuvers: Flag


@rule
def advise(rules: Rules, state: State, style: Style, mask: Vec[bool]) -> int:
    scene = state.scene
    if scene.stage == CHOOSING:
        return _choose_room(rules, state, style, mask)
    if scene.stage == AT_OBSTACLE:
        room = rules.rooms[state.room]
        afraid = scene.morale < style.to_face[room.harm]
        return RETREAT if afraid and mask[RETREAT] else FORCE + room.best_approach
    killing_blow = scene.toughness == 1 and scene.stage != FACING
    if scene.morale < style.to_face[scene.power] and mask[RETREAT] and not killing_blow:
        return RETREAT
    if scene.stage == FACING:
        return STAND
    worthwhile = style.maneuver_from[scene.monster * (MAX_POWER + 1) + scene.power]
    if style.maneuvers and mask[FORCE] and scene.toughness >= worthwhile:
        return FORCE + rules.monsters[scene.monster].best_approach
    return ATTACK


@rule
def _choose_room(rules: Rules, state: State, style: Style, mask: Vec[bool]) -> int:
    """Head for the first goal whose next room the party dares; else go home, or call it a day."""
    morale, worth_a_rest = state.scene.morale, False
    for index in range(style.goal_count):
        room = style.goals[index]
        if has(state.cleared, room):
            worth_a_rest |= rules.restock
        elif state.full_morale >= max(style.to_try[room], style.to_raid[room]):
            while not has(state.open, room):
                room = style.way_in[room]
            needed = style.to_roam if has(state.cleared, room) else style.to_raid[room]
            if morale >= needed:
                return ENTER + room
            worth_a_rest |= state.full_morale >= needed
    return RETREAT if worth_a_rest and mask[RETREAT] else RETIRE
