"""Dice tables: distributions laid end to end in one array, for the compiled `roll`."""

import numpy as np

from udom_env.compile.records import F64, I32, I64, Array, Record
from udom_env.dice.exact import Distribution

DRAW_BITS = 50  # few enough that a draw times the size of a table fits in a word


class Face(Record):
    """One result of a table, and one column of the table's alias method."""

    chance: F64
    keep: I64  # draws below this give `result`, and the rest of the column gives `alias`
    result: I32
    alias: I32
    count: I32  # how many faces the table has


class DiceTables:
    """Collects a game's tables. A table's id is the place of its first face."""

    def __init__(self) -> None:
        self._faces: list[tuple[float, int, int, int, int]] = []
        self._ids: dict[Distribution, int] = {}

    def add(self, distribution: Distribution) -> int:
        if distribution not in self._ids:
            self._ids[distribution] = len(self._faces)
            self._faces += _alias_columns(distribution)
        return self._ids[distribution]

    def faces(self) -> Array:
        faces = np.zeros(len(self._faces), Face.dtype)  # with its padding, which is hashed too
        faces[:] = self._faces
        return faces


def _alias_columns(distribution: Distribution) -> list[tuple[float, int, int, int, int]]:
    """Vose's alias method, in whole numbers so that every machine builds the same table."""
    count, total = len(distribution.ways), distribution.total
    heights = [ways * count for _, ways in distribution.ways]
    aliases = [result for result, _ in distribution.ways]
    short = [column for column, height in enumerate(heights) if height < total]
    tall = [column for column, height in enumerate(heights) if height > total]
    while short:
        column, donor = short.pop(), tall[-1]
        aliases[column] = distribution.ways[donor][0]
        heights[donor] -= total - heights[column]
        if heights[donor] <= total:
            tall.pop()
        if heights[donor] < total:
            short.append(donor)
    return [
        (ways / total, (height << DRAW_BITS) // total, result, alias, count)
        for (result, ways), height, alias in zip(distribution.ways, heights, aliases, strict=True)
    ]
