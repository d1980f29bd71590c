"""A floor plan: rooms on a grid, with a corridor for each door. Every kind of map draws one.

Corridors run on a lattice. A room covers three nodes side by side, and three tracks run between
any two rows or columns. Corridors may cross but never join, so a line is always one door.
"""

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from udom_env.compile.records import Array
from udom_env.core.display import Door, Place
from udom_env.render.placing import CELLS_A_PLACED_ROOM, Cell, as_given, grown, placings

Node = tuple[int, int]

ACROSS, DOWN = range(2)
_SPAN = (3, 1)  # a room's nodes along each axis
_TRACKS = 3
_PITCH = (_SPAN[ACROSS] + _TRACKS, _SPAN[DOWN] + _TRACKS)
_HEADINGS = {(1, 0): 1, (-1, 0): 1, (0, 1): 2, (0, -1): 2}  # each with the bit of its axis
_FULL = 3
_BEND, _CROSSING, _OFF_CENTRE, _UNDRAWN, _ROW = 3, 12, 2, 100, 5  # costs, in steps
_SEARCH_LIMIT = 4_000  # nodes, for one corridor
_FAILURE_LIMIT = 40


class Corridor(NamedTuple):
    source: int
    door: Door
    corners: list[Node]  # from a node of the source to a node of the other room
    badge: Node | None  # where to show the door's kind
    arrow: tuple[Node, Node] | None  # where to show that it is one-way, and the heading there


class Axis(NamedTuple):
    """One direction of a plan, measured out in letters or pixels."""

    starts: list[int]  # of each column, or row
    nodes: dict[int, int]
    length: int


class Plan(NamedTuple):
    cells: list[Cell]
    corridors: list[Corridor]
    undrawn: list[tuple[int, Door]]  # the doors for which there was no way through
    cost: float

    def count(self, axis: int) -> int:
        return 1 + max(cell[axis] for cell in self.cells)

    def undrawn_at(self) -> list[int]:
        """How many of each room's doors are not drawn."""
        counts = Counter(end for room, door in self.undrawn for end in (room, door.to))
        return [counts[room] for room in range(len(self.cells))]

    def measure(self, axis: int, sizes: Sequence[int], track: int, gap: int) -> Axis:
        """Between rooms there is `gap` for one track, and `track` more for each other in use."""
        used = {
            node[axis]
            for it in self.corridors
            for node in (*it.corners, it.badge, it.arrow and it.arrow[0])
            if node
        }
        starts, nodes, end = [], dict[int, int](), 0
        for index in range(len(sizes) + 1):
            first = index * _PITCH[axis]
            tracks = sorted(used.intersection(range(first - _TRACKS, first)))
            nodes |= {node: end + gap // 2 + n * track for n, node in enumerate(tracks)}
            if tracks or 0 < index < len(sizes):
                end += gap + track * max(len(tracks) - 1, 0)
            if index < len(sizes):
                starts.append(end)
                for n in range(_SPAN[axis]):
                    nodes[first + n] = end + (sizes[index] - 1) * (n + 1) // (_SPAN[axis] + 1)
                end += sizes[index]
        return Axis(starts, nodes, end)


def usual_columns(places: Sequence[Place]) -> int:
    if (points := _positions(places)) is not None:
        shape = np.clip((np.ptp(points.real) or 1) / (np.ptp(points.imag) or 1), 0.25, 4)
        return math.ceil(math.sqrt(CELLS_A_PLACED_ROOM * len(places) * shape))
    return max(4, math.ceil(math.sqrt(1.4 * len(places))))


def _positions(places: Sequence[Place]) -> Array | None:
    return None if any(it.at is None for it in places) else np.array([it.at for it in places])


def plan_of(places: Sequence[Place], columns: int | None = None) -> Plan:
    columns = columns or usual_columns(places)
    if (points := _positions(places)) is not None:
        return _Digger(as_given(points, columns)).plan(places)
    arrangements = placings(places, columns, min(max(160 // len(places), 1), 12))
    return min((_Digger(cells).plan(places) for cells in arrangements), key=lambda it: it.cost)


def growing_plan(places: Sequence[Place], columns: int | None = None) -> Plan:
    """For a map that is uncovered room by room."""
    return _Digger(grown(places, columns or usual_columns(places))).plan(places)


class _Digger:
    def __init__(self, cells: list[Cell]) -> None:
        self.cells = cells
        self.taken = {node: _FULL for room in range(len(cells)) for node in self.nodes_of(room)}
        self.ends = [(max(cell[a] for cell in cells) + 1) * _PITCH[a] for a in (ACROSS, DOWN)]

    def nodes_of(self, room: int) -> list[Node]:
        column, row = self.cells[room]
        return [(column * _PITCH[ACROSS] + n, row * _PITCH[DOWN]) for n in range(_SPAN[ACROSS])]

    def plan(self, places: Sequence[Place]) -> Plan:
        doors = [
            (n, door) for n, place in enumerate(places) for door in place.doors if door.to != n
        ]
        doors.sort(key=lambda it: math.dist(self.cells[it[0]], self.cells[it[1].to]))
        corridors, undrawn, failures = [], [], 0
        total: float = _ROW * (1 + max(row for _, row in self.cells))  # screens are wide
        for room, door in doors:
            corridor = None
            if failures < _FAILURE_LIMIT and any(self.exits(room)) and any(self.exits(door.to)):
                cost, path = self.search(room, door.to)
                corridor = self.dig(room, door, path)
                failures += corridor is None
            if corridor:
                corridors.append(corridor)
            else:
                undrawn.append((room, door))
            total += cost if corridor else _UNDRAWN
        return Plan(self.cells, corridors, undrawn, total)

    def exits(self, room: int) -> Iterator[tuple[Node, Node]]:
        for (x, y), (heading, bit) in itertools.product(self.nodes_of(room), _HEADINGS.items()):
            if not self.taken.get((x + heading[0], y + heading[1]), 0) & bit:
                yield (x, y), heading

    def search(self, source: int, target: int) -> tuple[float, list[Node]]:
        """The cheapest way by A*, or an empty one."""
        goals, taken = self.nodes_of(target), self.taken
        (goal_x, goal_y), (width, height) = goals[1], self.ends

        def port_cost(node: Node, heading: Node) -> int:
            return _OFF_CENTRE * (heading[DOWN] != 0 and node[ACROSS] % _PITCH[ACROSS] != 1)

        # An entry is about to leave its trail's last node on its heading.
        queue: list[tuple[float, float, Node, tuple[Node, ...]]] = [
            (0, port_cost(node, heading), heading, (node,)) for node, heading in self.exits(source)
        ]
        heapq.heapify(queue)
        seen: set[tuple[Node, Node]] = set()
        while queue and len(seen) < _SEARCH_LIMIT:
            _, cost, heading, trail = heapq.heappop(queue)
            if trail[-1] in goals:
                return cost, list(trail)
            if (trail[-1], heading) in seen:
                continue
            seen.add((trail[-1], heading))
            node = x, y = trail[-1][0] + heading[0], trail[-1][1] + heading[1]
            if node in goals:
                cost += port_cost(node, heading)
                heapq.heappush(queue, (cost, cost, heading, (*trail, node)))
                continue
            there = taken.get(node, 0)
            if there & _HEADINGS[heading] or not (-_TRACKS <= x < width and -_TRACKS <= y < height):
                continue
            rest, trail = max(abs(x - goal_x) - 1, 0) + abs(y - goal_y), (*trail, node)
            for onward in (
                [heading] if there else [heading, heading[::-1], (-heading[1], -heading[0])]
            ):
                more = cost + 1 + _CROSSING * bool(there) + _BEND * (onward != heading)
                more += 0.1 * _off_middle(node, onward)
                heapq.heappush(queue, (more + 1.3 * rest, more, onward, trail))
        return math.inf, []

    def dig(self, source: int, door: Door, path: list[Node]) -> Corridor | None:
        headings = [(b[0] - a[0], b[1] - a[1]) for a, b in itertools.pairwise(path)]
        inner = range(1, len(path) - 1)
        bends = [n for n in inner if headings[n - 1] != headings[n]]
        free = [n for n in inner if path[n] not in self.taken and n not in bends]
        free.sort(key=lambda n: abs(2 * n - len(headings)))
        signs = free[: (door.kind != "open") + door.one_way]
        if not path or len(signs) < (door.kind != "open") + door.one_way:
            return None
        for n in inner:
            bits = _FULL if n in signs else _HEADINGS[headings[n - 1]] | _HEADINGS[headings[n]]
            self.taken[path[n]] = self.taken.get(path[n], 0) | bits
        return Corridor(
            source,
            door,
            [path[n] for n in (0, *bends, -1)],
            None if door.kind == "open" else path[signs[0]],
            (path[signs[-1]], headings[signs[-1]]) if door.one_way else None,
        )


def _off_middle(node: Node, heading: Node) -> bool:
    """Whether a corridor runs along an outer track. The fewer in use, the smaller the map."""
    axis = DOWN if heading[ACROSS] else ACROSS
    return node[axis] % _PITCH[axis] in (_SPAN[axis], _PITCH[axis] - 1)
