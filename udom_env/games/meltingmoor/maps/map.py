"""A dungeon's rooms and doors, by number."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

Step = tuple[int, int]  # from one room to the next


class Lock(NamedTuple):
    """What holds a door shut, seen from one side."""

    keys: frozenset[str] = frozenset()  # all are needed
    opens: bool = True  # false at the back of a one-way door


@dataclass(frozen=True)
class Map:
    names: tuple[str, ...]
    entrances: tuple[int, ...]
    doors: tuple[tuple[int, ...], ...]  # each room's neighbours, whatever lies between
    locks: Mapping[Step, Lock] = field(default_factory=dict)
    gives: Mapping[int, Collection[str]] = field(default_factory=dict)  # each room's keys

    @classmethod
    def from_names(cls, doors: Mapping[str, Iterable[str]], entrances: Iterable[str]) -> "Map":
        """Doors work both ways and need naming once."""
        numbers = {name: number for number, name in enumerate(doors)}
        neighbours: list[set[int]] = [set() for _ in numbers]
        for name, others in doors.items():
            for other in others:
                if other != name:
                    neighbours[numbers[name]].add(numbers[other])
                    neighbours[numbers[other]].add(numbers[name])
        return cls(
            tuple(numbers),
            tuple(numbers[name] for name in entrances),
            tuple(tuple(sorted(rooms)) for rooms in neighbours),
        )

    def keys_in(self, rooms: Iterable[int]) -> set[str]:
        return {key for room in rooms for key in self.gives.get(room, ())}

    def ways_in(
        self,
        blocked: Collection[int] = (),
        shut: Collection[Step] = (),
        keys: Collection[str] | None = None,
    ) -> dict[int, int | None]:
        """Each room that can be entered, in an order that works, with the room before it.

        Without locks, that is nearest first and by a shortest way. A blocked room can be entered
        but not walked through, and a shut step cannot be taken. Keys are picked up in the rooms
        that are walked through, unless `keys` says which are held.
        """
        before: dict[int, int | None] = dict.fromkeys(self.entrances)
        queue, held = list(before), set(keys or ())
        waiting: dict[str, list[Step]] = defaultdict(list)
        for room in queue:
            if room in blocked:
                continue
            steps = [(room, other) for other in self.doors[room]]
            for key in self.gives.get(room, ()) if keys is None else ():
                held.add(key)
                steps += waiting.pop(key, ())
            for step in steps:
                lock = self.locks.get(step, Lock())
                if step[1] in before or step in shut or not lock.opens:
                    continue
                if missing := lock.keys - held:
                    waiting[min(missing)].append(step)
                else:
                    before[step[1]] = step[0]
                    queue.append(step[1])
        return before
