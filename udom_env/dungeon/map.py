"""A dungeon's rooms and doors, by number."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Map:
    names: tuple[str, ...]
    entrances: tuple[int, ...]
    doors: tuple[tuple[int, ...], ...]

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

    def ways_in(self, blocked: Collection[int] = ()) -> dict[int, int | None]:
        """Each room that can be entered, nearest first, with the room before it on a shortest way.

        A blocked room can be entered but not walked through.
        """
        before: dict[int, int | None] = dict.fromkeys(self.entrances)
        queue = list(before)
        for room in queue:
            for other in () if room in blocked else self.doors[room]:
                if other not in before:
                    before[other] = room
                    queue.append(other)
        return before
