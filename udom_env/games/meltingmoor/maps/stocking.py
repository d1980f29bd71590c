"""Filling a map with monsters, traps and treasure, by old-school odds.

Danger and treasure grow with the distance from an entrance. The numbers suit a party with the
default Morale of 12, to which a monster costs about its Power times its Toughness.
"""

import random
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

from udom_env.games.meltingmoor.maps.plan import Hazard, Monster, Plan, Room

CONTENTS = ("monster", "monster", "trap", "special", "nothing", "nothing")
TREASURE_CHANCES = {"monster": Fraction(1, 2), "trap": Fraction(1, 3), "nothing": Fraction(1, 6)}
WANDERING_CHANCE = Fraction(1, 6)
RANKS = 4  # of danger, from 0
FIRST_ROOMS = 4  # one of these holds treasure, so that the first trip is worth making

# Power and Toughness by rank: for a crowd, and for one or a few.
_CROWDS = ((1, 2), (1, 3), (1, 5), (2, 4))
_BRUTES = ((1, 2), (2, 2), (2, 3), (3, 3))
_BOSS = (2, 6)
_CROWD_NAMES = ("cellar rats", "grave robbers", "restless dead", "cult of the thaw")
_BRUTE_NAMES = ("pale crawler", "cave spider", "stone sentry", "frost ogre")
# Force, Focus and Flow: one approach works well, and another badly.
_LEANINGS = ((-2, 1, 0), (-1, 0, 2), (1, -1, 0), (-1, 2, -1))

WANDERERS = _CROWD_NAMES[:2]
HAZARDS = tuple(Hazard(harm, *it) for harm in (1, 2, 3) for it in _LEANINGS)  # all that are stocked

T = TypeVar("T")


class Chooser:
    """Draws by `random()` alone, the one method that Python keeps the same in every version."""

    def __init__(self, seed: int, purpose: str) -> None:
        self._generator = random.Random(f"{seed} {purpose}".encode())

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._generator.random() * len(options))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._generator.random())

    def happens(self, chance: Fraction) -> bool:
        return self._generator.random() < chance


def monster(name: str, rank: int, crowd: bool, seed: int) -> Monster:
    """Numbers for a monster of some rank. A lone one can be crept past."""
    power, toughness = (_CROWDS if crowd else _BRUTES)[rank]
    leaning = Chooser(seed, name).pick(_LEANINGS)
    return Monster(name, power, toughness, *leaning, avoidable=not crowd and rank >= 2)


def bestiary(seed: int) -> list[Monster]:
    """Every monster that `stock` can place."""
    return [
        monster(name, rank, names is _CROWD_NAMES, seed)
        for names in (_CROWD_NAMES, _BRUTE_NAMES)
        for rank, name in enumerate(names)
    ]


def boss(name: str, seed: int) -> Monster:
    return Monster(name, *_BOSS, *Chooser(seed, name).pick(_LEANINGS))


def hazard(harm: int, chooser: Chooser) -> Hazard:
    return Hazard(harm, *chooser.pick(_LEANINGS))


def depths(plan: Plan, danger: Fraction | int = 1) -> dict[int, int]:
    """Each room's rank, nearest first. At a danger of 1, each quarter of the rooms has the next."""
    order = [room for room in plan.map().ways_in() if not plan.rooms[room].corridor]
    rise, run = RANKS * danger.numerator, len(order) * danger.denominator
    return {room: min(place * rise // run, RANKS - 1) for place, room in enumerate(order)}


def stock(
    plan: Plan, seed: int, denizens: str | None = None, danger: Fraction | int = 1
) -> list[Room]:
    """Roll for each room that is not yet stocked, keeping what is in it. Returns those rooms.

    `denizens` names the commonest monster. Every room must be in reach.
    """
    crowds = (_CROWD_NAMES[0], denizens or _CROWD_NAMES[1], *_CROWD_NAMES[2:])
    ranks = depths(plan, danger)
    rolled = [(plan.rooms[it], rank) for it, rank in ranks.items() if not plan.rooms[it].stocked]
    for room, rank in rolled:
        # Each room has its own dice, so that an edit to one leaves the others as they were.
        chooser = Chooser(seed, room.name)
        content, rank = chooser.pick(CONTENTS), max(rank - chooser.pick((0, 1)), 0)
        if content == "monster":
            crowd = chooser.pick((True, False))
            name = (crowds if crowd else _BRUTE_NAMES)[rank]
            room.guess(monster=plan.add(monster(name, rank, crowd, seed)))
        elif content == "trap":
            room.guess(trap=hazard(2 + rank // 2, chooser))
        elif content == "special" and not room.obstacle:
            room.guess(obstacle=hazard(1 + rank // 2, chooser), feat=True)
        if chooser.happens(TREASURE_CHANCES.get(content, Fraction(0))) and not room.treasure:
            room.guess(treasure=1 + rank + (content != "nothing") + chooser.pick((0, 1)))
        room.stocked = True
    if not plan.wanderers:
        plan.wanderers = [plan.add(monster(crowds[rank], rank, True, seed)) for rank in (0, 1)]
    first = [plan.rooms[number] for number in list(ranks)[:FIRST_ROOMS]]
    is_bare = rolled or not any(room.treasure for room in plan.rooms)
    if is_bare and not any(room.treasure for room in first):
        Chooser(seed, "first treasure").pick(first).guess(treasure=2)
    return [room for room, _ in rolled]
