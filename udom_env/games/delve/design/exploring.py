"""What a party knows of a dungeon whose key it has not read."""

from collections.abc import Callable

import numpy as np

from udom_env.engine.bits import flags_of
from udom_env.engine.records import Array
from udom_env.engine.view import View
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.state import CHOOSING, ENTER


def blind_doors(spec: DelveSpec) -> Callable[[View, Array], Array]:
    """Any door is as good as another, except one into rooms that the party remembers emptying."""
    count = len(spec.rooms)
    doors = np.zeros((count, count), np.float32)
    for room, others in enumerate(spec.map.doors):
        doors[room, list(others)] = 1
    keyed = np.array([room.keyed for room in spec.rooms.values()])

    def alike(view: View, seen: Array) -> Array:
        states = view.states
        seen |= flags_of(states["explored"], count)
        rows = np.flatnonzero(states["scene"]["stage"] == CHOOSING)
        ahead = ~flags_of(states["explored"][rows], count)
        promising = ahead & (~seen[rows] | (keyed & ~flags_of(states["cleared"][rows], count)))
        known = -1
        while known < (known := int(promising.sum())):
            promising |= ahead & (promising @ doors > 0)
        choices = np.zeros(view.masks.shape, np.bool_)
        choices[rows, ENTER:] = promising & (view.masks[rows, ENTER:] == 1)
        return choices

    return alike
