"""Where to draw each room."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import isotonic_regression

from udom_env.engine.display import Place


def lay_out(places: Sequence[Place]) -> list[tuple[float, int]]:
    """Each room's column and row. The row is its depth, so a door never spans more than one.

    Rooms in a row are at least one column apart, as near as can be below the rooms before them.
    """
    doors: list[set[int]] = [set() for _ in places]
    for room, place in enumerate(places):
        for door in place.doors:
            doors[room].add(door.to)
            doors[door.to].add(room)
    row = [room for room, place in enumerate(places) if place.entrance]
    spots = {room: (float(column), 0) for column, room in enumerate(row)}
    while row := sorted({other for room in row for other in doors[room]} - spots.keys()):
        above = {room: [spots[it] for it in doors[room] if it in spots] for room in row}
        wanted = {room: np.mean([column for column, _ in above[room]]) for room in row}
        row.sort(key=wanted.__getitem__)
        spacing, depth = np.arange(len(row)), above[row[0]][0][1] + 1
        columns = isotonic_regression([wanted[room] for room in row] - spacing).x + spacing
        spots |= {room: (float(column), depth) for room, column in zip(row, columns, strict=True)}
    leftmost = min(column for column, _ in spots.values())
    return [(spots[room][0] - leftmost, spots[room][1]) for room in range(len(doors))]
