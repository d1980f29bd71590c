"""Rooms in rows by their depth, as the probe's report draws them."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import isotonic_regression

from udom_env.core.display import Place


def lay_out(places: Sequence[Place]) -> list[tuple[float, int]]:
    """Each room's column and row. The row is its depth, so a door never spans more than one.

    Rooms in a row are at least one column apart, as near as can be below the rooms before them.
    """
    doors: list[set[int]] = [set() for _ in places]
    for room, place in enumerate(places):
        for door in place.doors:
            doors[room].add(door.to)
            doors[door.to].add(room)
    spots: dict[int, tuple[float, int]] = {}
    top = [room for room, place in enumerate(places) if place.entrance]
    while len(spots) < len(places):  # a part that no entrance leads to goes beside the rest
        part = _hang(top or [min(set(range(len(places))) - spots.keys())], doors)
        left = max((column + 1 for column, _ in spots.values()), default=0.0)
        left -= min(column for column, _ in part.values())
        spots |= {room: (column + left, row) for room, (column, row) in part.items()}
        top = []
    return [spots[room] for room in range(len(places))]


def _hang(row: list[int], doors: list[set[int]]) -> dict[int, tuple[float, int]]:
    spots = {room: (float(column), 0) for column, room in enumerate(row)}
    while row := sorted({other for room in row for other in doors[room]} - spots.keys()):
        above = {room: [spots[it] for it in doors[room] if it in spots] for room in row}
        wanted = {room: np.mean([column for column, _ in above[room]]) for room in row}
        row.sort(key=wanted.__getitem__)
        spacing, depth = np.arange(len(row)), above[row[0]][0][1] + 1
        columns = isotonic_regression([wanted[room] for room in row] - spacing).x + spacing
        spots |= {room: (float(column), depth) for room, column in zip(row, columns, strict=True)}
    return spots
