"""Faces to show for a result that was drawn in one go. They never change what happens."""

from collections.abc import Callable, Sequence

import numpy as np

from udom_env.dice.exact import pools


def faces_summing_to(
    worth: Sequence[int], count: int, total: int, generator: np.random.Generator
) -> list[int]:
    """Faces from 1 up, each counting for its `worth`, drawn as they would fall given their sum."""
    faces = []
    for rest in reversed(list(pools(worth, count))[:-1]):
        ways = dict(rest.ways)
        weights = [ways.get(total - value, 0) for value in worth]
        face = int(generator.choice(len(worth), p=[it / sum(weights) for it in weights]))
        faces.append(face + 1)
        total -= worth[face]
    return faces


def faces_such_that(
    sides: Sequence[int], fits: Callable[[np.ndarray], np.ndarray], generator: np.random.Generator
) -> list[int]:
    """One of the falls of a few dice that fit. `fits` gets every fall, one row each."""
    falls = np.indices(tuple(sides)).reshape(len(sides), -1).T + 1
    return [int(face) for face in generator.choice(falls[fits(falls)])]
