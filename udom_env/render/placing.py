"""Giving each room a cell of a grid, so that rooms with a door between them lie close."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import shortest_path

from udom_env.compile.records import Array
from udom_env.core.display import Place

Cell = tuple[int, int]  # column and row

_CELLS_A_ROOM = 1.6  # the spare ones leave room for corridors
CELLS_A_PLACED_ROOM = 2.5
_RELAXATIONS = 60
_SWAPS_A_ROOM = 300
_HEAT = (1.5, 0.1)  # at the first swap and the last
_NEAR = [(x, y) for x in range(-2, 3) for y in range(-2, 3) if 0 < abs(x) + abs(y) <= 2]


def placings(places: Sequence[Place], columns: int, count: int) -> Iterator[list[Cell]]:
    """Several good arrangements, the same ones each time."""
    joined = np.zeros((len(places), len(places)), np.bool_)
    for room, place in enumerate(places):
        joined[room, [door.to for door in place.doors if door.to != room]] = True
    joined |= joined.T
    neighbours = [np.flatnonzero(row).tolist() for row in joined]
    rows, points = math.ceil(_CELLS_A_ROOM * len(places) / columns), _unfolded(joined)
    first = next((room for room, place in enumerate(places) if place.entrance), 0)
    for attempt in range(count):
        # The long way of the dungeon starts along the long way of the grid.
        angle = math.pi * (attempt / count + (rows > columns) / 2)
        cells = _snapped(points * np.exp(1j * angle), columns, rows)
        _anneal(cells, neighbours, columns, rows, random.Random(attempt))
        yield _tidied(cells, first)


def as_given(points: Array, columns: int) -> list[Cell]:
    """The cells nearest to the rooms' own positions, with north up."""
    rows = math.ceil(CELLS_A_PLACED_ROOM * len(points) / columns)
    across, down = (
        (values - values.min()) / (np.ptp(values) or 1) * (size - 1)
        for values, size in ((points.real, columns), (points.imag, rows))
    )
    axes = zip(*_nearest_cells(across, down, columns, rows), strict=True)
    return list(zip(*(_ranks(values).tolist() for values in axes), strict=True))


def grown(places: Sequence[Place], columns: int) -> list[Cell]:
    """Each room beside the first that leads to it, so that a new room moves no other."""
    cells: list[Cell] = []
    for room, place in enumerate(places):
        earlier = [n for n in range(room) if room in (door.to for door in places[n].doors)]
        earlier += [door.to for door in place.doors if door.to < room]
        x, y = cells[min(earlier)] if earlier else ((columns - 1) // 2, 0)
        free = set(itertools.product(range(columns), range(room + 1))).difference(cells)
        cells.append(min(free, key=lambda it: (abs(it[0] - x) + abs(it[1] - y), it[1], it[0])))
    left = min(column for column, _ in cells)
    return [(column - left, row) for column, row in cells]


def _unfolded(joined: Array) -> Array:
    """Complex points about as far apart as the rooms are in doors, by stress majorisation."""
    hops = shortest_path(joined, unweighted=True)
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    squares = hops**2
    centred = squares - squares.mean(0) - squares.mean(1)[:, None] + squares.mean()
    strengths, axes = np.linalg.eigh(-centred / 2)
    axes = axes * np.sqrt(np.abs(strengths))
    jitter = np.random.default_rng(0).normal(0, 0.1, (2, len(hops)))
    points: Array = axes[:, -1] + jitter[0] + 1j * (axes[:, -min(2, len(hops))] + jitter[1])
    weights = 1 / (squares + np.eye(len(hops)))
    for _ in range(_RELAXATIONS):
        apart = points[:, None] - points
        wanted = points + hops * apart / (np.abs(apart) + 1e-9)
        points = (weights * wanted).sum(1) / weights.sum(1)
    return points


def _snapped(points: Array, columns: int, rows: int) -> list[Cell]:
    """The nearest cells, once the points are spread evenly along each axis."""
    across, down = (
        (values.argsort().argsort() + 0.5) / len(points) * size - 0.5
        for values, size in ((points.real, columns), (points.imag, rows))
    )
    return _nearest_cells(across, down, columns, rows)


def _nearest_cells(across: Array, down: Array, columns: int, rows: int) -> list[Cell]:
    """A cell of its own for each point, moving them as little as can be."""
    row, column = np.divmod(np.arange(rows * columns), columns)
    chosen = linear_sum_assignment((across[:, None] - column) ** 2 + (down[:, None] - row) ** 2)[1]
    return list(zip(column[chosen].tolist(), row[chosen].tolist(), strict=True))


def _anneal(
    cells: list[Cell], neighbours: list[list[int]], columns: int, rows: int, dice: random.Random
) -> None:
    """Swap rooms about, to shorten and straighten their corridors."""
    lengths = [
        [(x + y) ** 1.4 + 0.5 * (x + y > 1) * (not x or not y) for y in range(rows)]
        for x in range(columns)
    ]
    tenants: dict[Cell, int | None] = {cell: room for room, cell in enumerate(cells)}

    def strain(room: int | None) -> float:
        total = 0.0
        if room is not None:
            x, y = cells[room]
            for other in neighbours[room]:
                other_x, other_y = cells[other]
                total += lengths[abs(x - other_x)][abs(y - other_y)]
        return total

    def settle(room: int | None, cell: Cell) -> None:
        tenants[cell] = room
        if room is not None:
            cells[room] = cell

    crowding = max(sum(map(len, neighbours)) / len(cells) / 3, 1)
    swaps = int(_SWAPS_A_ROOM * len(cells) / crowding)
    for swap in range(swaps):
        room = swap % len(cells)
        (x, y), (aside, down) = cells[dice.choice(neighbours[room] or [0])], dice.choice(_NEAR)
        old, new = cells[room], (x + aside, y + down)
        if not (0 <= new[0] < columns and 0 <= new[1] < rows):
            continue
        other = tenants.get(new)
        before = strain(room) + strain(other)
        settle(other, old)
        settle(room, new)
        heat = _HEAT[0] * (_HEAT[1] / _HEAT[0]) ** (swap / swaps)
        if strain(room) + strain(other) - before > heat * dice.expovariate(1):
            settle(other, new)
            settle(room, old)


def _tidied(cells: list[Cell], first: int) -> list[Cell]:
    """Without empty rows and columns, and turned so that the first room is near the top left."""
    axes = []
    for values in zip(*cells, strict=True):
        ranks = _ranks(values)
        axes.append((ranks if 2 * ranks[first] <= ranks.max() else ranks.max() - ranks).tolist())
    return list(zip(*axes, strict=True))


def _ranks(values: Sequence[int]) -> Array:
    return np.unique(values, return_inverse=True)[1]
