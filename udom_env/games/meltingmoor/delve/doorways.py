"""The doors that are more than an opening, and the map that they make."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from udom_env.api import FaultAt, KeyPath, fold, suggest
from udom_env.games.meltingmoor.delve.parts import Door, Room
from udom_env.games.meltingmoor.limits import MAX_BARRIERS, MAX_KEYS, MAX_SECRETS, MAX_SPECIAL_DOORS
from udom_env.games.meltingmoor.maps.map import Lock, Map, Step


class Doorway(NamedTuple):
    """A special door, from the room that describes it."""

    name: str  # such as "hall to crypt"
    near: int
    far: int
    door: Door
    path: KeyPath

    @property
    def steps(self) -> tuple[Step, Step]:
        return (self.near, self.far), (self.far, self.near)


def list_doorways(rooms: Mapping[str, Room]) -> tuple[Doorway, ...]:
    """In the file's order. Two rooms share one door at most, however often it is listed."""
    numbers = {name: number for number, name in enumerate(rooms)}
    found: dict[frozenset[int], Doorway] = {}
    for name, room in rooms.items():
        for index, door in enumerate(room.doors):
            if not door.is_special:
                continue
            path, ends = ("rooms", name, "doors", index), (numbers[name], numbers[door.to])
            if door.to == name:
                raise FaultAt(path, "leads back to its own room")
            doorway = Doorway(f"{name} to {door.to}", *ends, door, path)
            first = found.setdefault(frozenset(ends), doorway)
            if _nature(first) != _nature(doorway):
                cause = f"the door from {first.name} is described twice, in different ways"
                raise FaultAt(path, f"{cause}; describe it once")
    return tuple(found.values())


def _nature(doorway: Doorway) -> tuple[object, ...]:
    door = doorway.door
    return set(door.key), door.secret, door.obstacle, doorway.near if door.one_way else None


def build_map(rooms: Mapping[str, Room], doorways: Iterable[Doorway]) -> Map:
    doors = {name: [door.to for door in room.doors] for name, room in rooms.items()}
    locks = {}
    for doorway in doorways:
        (forth, back), keys = doorway.steps, frozenset(doorway.door.key)
        locks[forth], locks[back] = Lock(keys), Lock(keys, opens=not doorway.door.one_way)
    return replace(
        Map.from_names(doors, [name for name, room in rooms.items() if room.entrance]),
        locks=locks,
        gives={number: room.gives for number, room in enumerate(rooms.values()) if room.gives},
    )


def spell_keys_alike(rooms: Collection[Room]) -> None:
    """As the first room that gives each one spells it."""
    spellings: dict[str, str] = {}
    lists = [room.gives for room in rooms] + [door.key for room in rooms for door in room.doors]
    for keys in lists:
        keys[:] = dict.fromkeys(spellings.setdefault(fold(key), key) for key in keys)


def check_doorways(plan: Map, doorways: Sequence[Doorway]) -> None:
    doors = [doorway.door for doorway in doorways]
    keys = plan.keys_in(plan.gives).union(*(door.key for door in doors))
    for kind, count, limit in (
        ("special doors", len(doors), MAX_SPECIAL_DOORS),
        ("secret doors", sum(bool(door.secret) for door in doors), MAX_SECRETS),
        ("doors with an obstacle", sum(bool(door.obstacle) for door in doors), MAX_BARRIERS),
        ("keys", len(keys), MAX_KEYS),
    ):
        if count > limit:
            raise FaultAt(("rooms",), f"there are {count:,} {kind}; the limit is {limit:,}")
    named: dict[str, Doorway] = {}
    for doorway in doorways:
        if named.setdefault(fold(doorway.name), doorway) is not doorway:
            raise FaultAt(doorway.path, f"two doors are called {doorway.name!r}; rename a room")


def check_reach(plan: Map, doorways: Sequence[Doorway]) -> None:
    """One fault that names every room and key out of reach, even with the luckiest dice."""
    reached = plan.ways_in()
    lost = [name for number, name in enumerate(plan.names) if number not in reached]
    given, held = plan.keys_in(plan.gives), plan.keys_in(reached)
    ungiven = {key: it for it in doorways for key in it.door.key if key not in given}
    causes = []
    if lost:
        causes.append("no entrance leads to this room" + _nor(lost[1:]))
    for key in ungiven:
        hint = f" ({suggest(key, sorted(given))})" if given else ""
        causes.append(f"no room gives the key {key!r}{hint}")
    for key in sorted(given - held):
        homes = [repr(plan.names[room]) for room, keys in plan.gives.items() if key in keys]
        causes.append(f"the key {key!r} is out of reach in {' and '.join(homes)}")
    for doorway in doorways:
        if doorway.door.one_way and doorway.far in reached and doorway.near not in reached:
            causes.append(f"the door from {doorway.name} opens only from the inside")
    if lost and len(causes) == 1:
        causes.append("give it a door" if len(lost) == 1 else "give them a door")
    if causes:
        path = ("rooms", lost[0]) if lost else (*next(iter(ungiven.values())).path, "key")
        raise FaultAt(path, "; ".join(causes))


def _nor(names: Sequence[str]) -> str:
    return f", nor to {', '.join(map(repr, names))}" if names else ""
