"""Making up a dungeon. The same recipe and seed give the same one anywhere."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from pydantic import ConfigDict, Field

from udom_env.api import Chance, Section, Weight, Whole, option
from udom_env.games.meltingmoor.limits import MAX_ROOMS
from udom_env.games.meltingmoor.maps.plan import Cell, Plan, Room
from udom_env.games.meltingmoor.maps.stocking import Chooser, bestiary, boss, stock

MAX_DANGER = 4
MAX_HOARD = 1_000
TYRANT = boss("rime tyrant", seed=0)
# The same in every level, so that the list of monsters says nothing about one.
BESTIARY = (*bestiary(seed=0), TYRANT)


class Recipe(Section):
    model_config = ConfigDict(frozen=True)

    rooms: Annotated[Whole, Field(ge=2, le=MAX_ROOMS)] = option(10, "from 2 to 20")
    branching: Chance = option(
        Fraction(1, 2), "the chance that a room is dug from any earlier one, not from the latest"
    )
    loops: Chance = option(
        Fraction(1, 4), "the chance of a door between two other rooms that touch"
    )
    danger: Annotated[Weight, Field(le=MAX_DANGER)] = option(
        Fraction(1), "how fast danger and treasure grow with depth, from 0 to 4"
    )
    hoard: Annotated[Whole, Field(ge=0, le=MAX_HOARD)] = option(
        8, "pouches that a tyrant keeps in the deepest room; 0 for no lair"
    )


def generate(recipe: Recipe, seed: int) -> Plan:
    """The entrance is the first room, and has no danger of its own."""
    chooser = Chooser(seed, "floor")
    cells, doors = _dig(recipe, chooser)
    # Of rooms at one depth, this order says which count as deeper.
    order = [cells[0], *chooser.shuffled(cells[1:])]
    numbers = {cell: number for number, cell in enumerate(order)}
    plan = Plan(f"Level {seed}", rooms=[Room(f"room {n + 1}", it) for n, it in enumerate(order)])
    for cell, other in doors:
        plan.join(numbers[cell], numbers[other])
    for monster in BESTIARY:
        plan.add(monster)
    plan.rooms[0].entrance = plan.rooms[0].stocked = True
    if recipe.hoard:
        lair = plan.rooms[next(reversed(plan.map().ways_in()))]
        lair.monster, lair.treasure, lair.stocked = TYRANT.name, recipe.hoard, True
    stock(plan, seed, danger=recipe.danger)
    for room in plan.rooms:
        room.guessed.clear()
    _renumber(plan, chooser)
    return plan


def _renumber(plan: Plan, chooser: Chooser) -> None:
    """So that a room's number says nothing of what is in it, or beyond it."""
    order = [0, *chooser.shuffled(range(1, len(plan.rooms)))]
    plan.rooms = [
        replace(plan.rooms[old], name=place.name)
        for old, place in zip(order, plan.rooms, strict=True)
    ]
    numbers = {old: new for new, old in enumerate(order)}
    plan.ways = {(numbers[one], numbers[other]): it for (one, other), it in plan.ways.items()}


def _dig(recipe: Recipe, chooser: Chooser) -> tuple[list[Cell], list[tuple[Cell, Cell]]]:
    """Rooms on a grid. Each is dug from the latest room, or on branching from any."""
    dug: dict[Cell, None] = {(0, 0): None}  # a set that keeps its order
    doors = []
    while len(dug) < recipe.rooms:
        walled = (cell for cell in reversed(dug) if any(it not in dug for it in _beside(cell)))
        start = chooser.pick(list(walled)) if chooser.happens(recipe.branching) else next(walled)
        cell = chooser.pick([it for it in _beside(start) if it not in dug])
        touched = [it for it in _beside(cell) if it in dug]
        doors += [(it, cell) for it in touched if it == start or chooser.happens(recipe.loops)]
        dug[cell] = None
    return list(dug), doors


def _beside(cell: Cell) -> tuple[Cell, ...]:
    east, south = cell
    return (east + 1, south), (east, south + 1), (east - 1, south), (east, south - 1)
