"""A world's caves, rooms and routes, by number. Nothing here needs Numba."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from udom_env.dungeon.map import Map
from udom_env.games.caves.world import Cave, Route
from udom_env.games.crossing.surface import Stretch


class Atlas:
    """Rooms are numbered through all caves. A door between two caves is a tunnel."""

    def __init__(
        self, caves: Mapping[str, Cave], routes: Mapping[str, Route], home: str | None
    ) -> None:
        self.caves = list(caves)
        self.home = self.caves.index(home) if home else 0
        self.rooms = {name: room for it in caves.values() for name, room in it.rooms.items()}
        self.cave_of = [number for number, it in enumerate(caves.values()) for _ in it.rooms]
        self.map = Map.from_names({name: room.doors for name, room in self.rooms.items()}, ())
        mouths = [n for n, room in enumerate(self.rooms.values()) if room.entrance]
        self.entrances = [
            tuple(room for room in mouths if self.cave_of[room] == cave)
            for cave in range(len(caves))
        ]
        self.foes = list(dict.fromkeys(room.foe for room in self.rooms.values() if room.foe))
        self.treasure = sum(room.treasure for room in self.rooms.values())
        self.trails: dict[tuple[int, int], dict[str, Stretch]] = {}  # each route, both ways
        for route in routes.values():
            near, far = map(self.caves.index, route.between)
            self.trails[near, far] = route.stretches
            self.trails[far, near] = dict(reversed(route.stretches.items()))

    def mouth(self, cave: int) -> int:
        """The number of a cave's mouth among the places, which start with the rooms."""
        return len(self.rooms) + cave

    def paths_from(self, cave: int) -> dict[int, list[int]]:
        """A shortest way underground to each room that has one, ending with the room."""
        paths: dict[int, list[int]] = {}
        for room, before in replace(self.map, entrances=self.entrances[cave]).ways_in().items():
            paths[room] = [room] if before is None else [*paths[before], room]
        return paths

    @cached_property
    def world(self) -> Map:
        """The rooms and the caves' mouths as one map, which is entered at home."""
        doors = {str(room): list(map(str, its)) for room, its in enumerate(self.map.doors)}
        for cave, entrances in enumerate(self.entrances):
            overland = [self.mouth(far) for near, far in self.trails if near == cave]
            doors[str(self.mouth(cave))] = list(map(str, (*entrances, *overland)))
        return Map.from_names(doors, [str(self.mouth(self.home))])
