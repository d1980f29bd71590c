"""From a floor drawn in cells to rooms and the doors between them, with corridors merged away."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, permutations
from statistics import fmean

from udom_env.games.meltingmoor.limits import MAX_ROOMS
from udom_env.games.meltingmoor.maps.plan import OPENING, Cell, Door, Plan, Room

# Merging a corridor puts a door between each two of its rooms, so a long one is clearer kept.
MOST_MERGED = 5
_HEADINGS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_OUTSIDE = -1


@dataclass
class Floor:
    cells: dict[Cell, int | None] = field(default_factory=dict)  # a room's number, or a corridor
    doors: dict[Cell, Door] = field(default_factory=dict)  # only those that are more than openings
    one_way: dict[Cell, Cell] = field(default_factory=dict)  # the heading in which a door is passed
    entrances: list[Cell] = field(default_factory=list)

    def around(self, cell: Cell) -> Iterator[tuple[Cell, Cell]]:
        """Each heading that leads on to more floor, with the cell there."""
        for heading in _HEADINGS:
            if (other := (cell[0] + heading[0], cell[1] + heading[1])) in self.cells:
                yield heading, other


def lay_out(plan: Plan, floor: Floor) -> None:
    """Give the plan's rooms their doors and entrances."""
    spaces, corridors = _spaces(floor, len(plan.rooms))
    network = _Network()
    for cell, space in spaces.items():
        for heading, other in floor.around(cell):
            backwards = (-heading[0], -heading[1])
            if backwards not in (floor.one_way.get(cell), floor.one_way.get(other)):
                door = floor.doors.get(cell, OPENING).then(floor.doors.get(other, OPENING))
                network.link(space, spaces[other], door)
    for cell in floor.entrances:
        network.link(_OUTSIDE, spaces[cell], OPENING)
    kept = network.merge_away(set(corridors), copy_secrets=False)
    if len(plan.rooms) + len(kept) > MAX_ROOMS:
        kept = network.merge_away(kept, copy_secrets=True)
    numbers = {room: room for room in range(len(plan.rooms))}
    for label, space in enumerate(sorted(kept), 1):
        numbers[space] = len(plan.rooms)
        plan.rooms.append(Room(f"corridor {label}", corridors[space], corridor=True))
    cells_of = defaultdict(list)
    for cell, space in spaces.items():
        cells_of[space].append(cell)
    for space, number in numbers.items():
        easts, souths = zip(*cells_of[space] or [plan.rooms[number].at], strict=True)
        plan.rooms[number].centre = round(fmean(easts)), round(fmean(souths))
        plan.rooms[number].entrance = space in network.onward[_OUTSIDE]
        for beyond, door in network.onward[space].items():
            back = network.onward[beyond].get(space, door)
            plan.ways[number, numbers[beyond]] = max(door, back, key=_order)
    if kept:
        plan.guesses.append(
            f"Corridors are merged into doors, all but {len(kept)}. Kept as safe, empty rooms are "
            f"junctions with a secret door or of over {MOST_MERGED} ways, and ways in that fork or "
            "lead to a shut door."
        )


def _order(door: Door) -> tuple[object, ...]:
    return door.difficulty, -(door.secret or 0), door.labels


def _spaces(floor: Floor, rooms: int) -> tuple[dict[Cell, int], dict[int, Cell]]:
    """The number of each cell's space, and a cell of each space that is not a room.

    A stretch of corridor is one space, and so is a door.
    """
    spaces = {cell: room for cell, room in floor.cells.items() if room is not None}
    corridors: dict[int, Cell] = {}
    numbers = count(rooms)
    for start in sorted(floor.cells.keys() - spaces.keys()):
        if start in spaces:
            continue
        spaces[start] = space = next(numbers)
        corridors[space], stretch = start, [start]
        for cell in () if start in floor.doors else stretch:
            for _, other in floor.around(cell):
                if other not in spaces and other not in floor.doors:
                    spaces[other] = space
                    stretch.append(other)
    return spaces, corridors


class _Network:
    def __init__(self) -> None:
        self.onward: defaultdict[int, dict[int, Door]] = defaultdict(dict)
        self.beside: defaultdict[int, set[int]] = defaultdict(set)

    def link(self, space: int, other: int, door: Door) -> None:
        """Of two ways between the same spaces, the easier one counts."""
        if space != other and other != _OUTSIDE:
            known = self.onward[space].get(other, door)
            self.onward[space][other] = min(known, door, key=_order)
            self.beside[space].add(other)
            self.beside[other].add(space)

    def merge_away(self, corridors: set[int], copy_secrets: bool) -> set[int]:
        """Merge dead ends and doors first, then junctions. Returns the corridors that must stay."""
        queue = sorted((len(self.beside[space]), space) for space in corridors)
        while queue:
            size, space = heapq.heappop(queue)
            is_current = space in corridors and size == len(self.beside[space])
            if is_current and self._can_merge(space, copy_secrets):
                corridors.remove(space)
                for other in self._merge(space) & corridors:
                    heapq.heappush(queue, (len(self.beside[other]), other))
        return corridors

    def _can_merge(self, space: int, copy_secrets: bool) -> bool:
        ways, doors = len(self.beside[space] - {_OUTSIDE}), self.onward[space].values()
        if ways > MOST_MERGED:
            return False
        if _OUTSIDE in self.beside[space]:  # one way in stays one, and cannot be shut
            return ways <= 1 and all(door == OPENING for door in doors)
        # Each copy of a secret door would be one more chance to find it.
        return ways <= 2 or copy_secrets or all(door.secret is None for door in doors)

    def _merge(self, space: int) -> set[int]:
        neighbours, out = self.beside.pop(space), self.onward.pop(space, {})
        into = {other: self.onward[other].pop(space, None) for other in neighbours}
        for other in neighbours:
            self.beside[other].remove(space)
        for start, end in permutations(sorted(neighbours), 2):
            if (first := into[start]) and end in out:
                self.link(start, end, first.then(out[end]))
        return neighbours
