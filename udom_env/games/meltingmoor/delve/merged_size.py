"""How many maps the solver tells apart, where it forgets spent rooms."""

from collections.abc import Collection
from typing import NamedTuple

from udom_env.games.meltingmoor.delve.forgetting import is_prize
from udom_env.games.meltingmoor.delve.parts import Door
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.maps.map import Step

# Fitted to imported one-page dungeons and generated levels.
_IN_A_LOOP = 0.3  # what being explored adds, for a room that can be gone round
_LAST_TRIP = 0.6  # its maps, against those of a trip in the middle
_A_KEY = 0.5  # the share of maps in which the party has it
_DISTINCT = 0.38  # of those that the tree counts

COUNTLESS = 1e200  # a cap on counts, which keeps the arithmetic finite


class Maps(NamedTuple):
    first: float  # on the first trip
    middle: float
    last: float


def merged_maps(spec: DelveSpec, blocked: set[int], shut: set[Step]) -> Maps:
    """Counted on the tree of dominators, in which every way to a room passes through its parent."""
    rooms, before = list(spec.rooms.values()), spec.map.ways_in(blocked, shut)
    parents = _dominators(spec, before.keys(), blocked, shut)
    doors = {frozenset(it.steps[0]): it.door for it in spec.doorways}
    wanted = {n for n in before if is_prize(spec, rooms[n]) or rooms[n].effects}
    # By room, of all below it: on the first trip, from trip to trip, and within a later trip.
    first, lasting, within = (dict.fromkeys([None, *before], 1.0) for _ in range(3))
    for room, nearest in reversed(before.items()):
        parent = parents[room]
        is_in_a_loop = any(
            it in before and it != parent and parents[it] != room for it in spec.map.doors[room]
        )
        if room not in wanted and not is_in_a_loop:
            continue
        wanted.add(parent if parent is not None else room)
        door = doors.get(frozenset((-1 if nearest is None else nearest, room)), Door(to="any"))
        marks = bool(door.secret) + bool(door.obstacle) + bool(rooms[room].trap)
        through = 0 if room in blocked else 1 + spec.has_guard(rooms[room]) / 2
        kept = marks + (rooms[room].keyed or not through) + through * lasting[room]
        now = kept + bool(door.secret) + through * (within[room] - 1) + _IN_A_LOOP * is_in_a_loop
        fresh = 1 + marks + bool(door.secret) + through * first[room]
        for counts, own in ((first, fresh), (lasting, kept), (within, now)):
            counts[parent] = min(
                counts[parent] * (1 + (own - 1) * _A_KEY ** len(door.key)), COUNTLESS
            )
    later = _DISTINCT * (within[None] if spec.exit.reset_rooms else first[None])
    return Maps(min(first[None], later), later, _LAST_TRIP * later)


def _dominators(
    spec: DelveSpec, reached: Collection[int], blocked: set[int], shut: set[Step]
) -> dict[int, int | None]:
    """`reached` is nearest first, so the last room that cuts another off is its parent."""
    parents: dict[int, int | None] = dict.fromkeys(reached)
    for room in reached:
        without = spec.map.ways_in(blocked | {room}, shut, set(spec.keys))
        parents |= {other: room for other in reached if other not in without}
    return parents
