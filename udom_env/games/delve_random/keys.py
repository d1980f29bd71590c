"""Levels in the compact form that a game is dealt."""

from functools import lru_cache

import numpy as np

from udom_env.dungeon.generating import BESTIARY, Recipe, generate
from udom_env.dungeon.plan import Plan
from udom_env.dungeon.stocking import HAZARDS
from udom_env.engine.records import Array
from udom_env.games.delve_random.schema import MAX_ROOMS
from udom_env.games.delve_random.state import CARDS, Entry, Level

MONSTER_NUMBERS = {None: 0} | {monster.name: n for n, monster in enumerate(BESTIARY, start=1)}
_HAZARD_NUMBERS = {None: 0} | {hazard: n for n, hazard in enumerate(HAZARDS, start=1)}
_LEVELS_FOR_THE_DECK = range(-CARDS, 0)  # no game is dealt one of these

Row = tuple[int, ...]


@lru_cache(8)
def levels_of(recipe: Recipe, numbers: range) -> Array:
    unused = [np.zeros((), Entry.dtype).item()] * (MAX_ROOMS - recipe.rooms)
    return np.array([(n, _key(generate(recipe, n)) + unused) for n in numbers], Level.dtype)


@lru_cache(8)
def deck_of(recipe: Recipe) -> Array:
    """The nearest room of each of some levels, then the next nearest of each, and so on."""
    plans = [generate(recipe, number) for number in _LEVELS_FOR_THE_DECK]
    rooms = [np.array(_key(plan), Entry.dtype)[list(plan.map().ways_in())] for plan in plans]
    return np.stack(rooms, axis=1).ravel()


def _key(plan: Plan) -> list[Row]:
    doors = [0] * len(plan.rooms)
    for room, other in plan.ways:
        doors[room] |= 1 << other
    return [
        (
            its_doors,
            room.treasure,
            MONSTER_NUMBERS[room.monster],
            _HAZARD_NUMBERS[room.trap],
            _HAZARD_NUMBERS[room.obstacle],
            room.feat,
        )
        for its_doors, room in zip(doors, plan.rooms, strict=True)
    ]
