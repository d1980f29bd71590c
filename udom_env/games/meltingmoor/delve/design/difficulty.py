"""How hard each room of a dungeon is."""

import numpy as np

from udom_env.api import Array, Breakdown, Measure, Transitions
from udom_env.games.meltingmoor.delve.actions import ENTER
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.state import CHOOSING

_COUNTS = ("visits", "morale", "deaths", "fights", "wins")


def difficulty_by_room(spec: DelveSpec) -> Breakdown:
    rooms, numbers = spec.map.names, np.arange(len(spec.rooms))
    has_trap = np.array([bool(room.trap) for room in spec.rooms.values()])

    def count(transitions: Transitions) -> Array:
        before, after, events = transitions.before, transitions.after, transitions.events
        is_choosing, door = before.scene.stage == CHOOSING, transitions.action - ENTER
        enters = is_choosing & (door >= 0) & (door < len(rooms))
        in_no_room = is_choosing | (before.roaming > 0) if spec.roams else is_choosing
        room = np.where(enters, door, np.where(in_no_room, -1, before.room))
        is_there = room[:, None] == numbers
        left = after.scene.morale * (events.deaths == 0)
        lost = np.maximum(before.scene.morale - left, 0) * (events.retreats == 0)
        # A fight that kills at the first blow leaves no trace of itself but the death.
        has_foe = before.scene.toughness > 0
        is_won = has_foe & (after.scene.toughness == 0) & (events.kills > 0)
        is_lost = (events.deaths > 0) * (has_foe | enters & ~has_trap[door * enters])
        fights = is_won | is_lost | has_foe & (events.flights > 0)
        counts = enters, lost, events.deaths, fights, is_won
        return np.hstack([is_there * it[:, None] for it in counts])

    return Breakdown(
        "difficulty",
        "How hard is each room?",
        "For each time that the party goes in, with wandering monsters and later trips counted.",
        "Room",
        rooms,
        Measure(tuple(f"{it}/{room}" for it in _COUNTS for room in rooms), count),
        {
            "Morale lost": ("morale", "visits", False),
            "Deaths": ("deaths", "visits", True),
            "Fights won": ("wins", "fights", True),
        },
    )
