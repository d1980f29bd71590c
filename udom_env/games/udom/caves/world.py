"""The parts of a Caves file, their limits, and the map that they make."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from udom_env.api import (
    AnyCase,
    AsSet,
    ByName,
    Count,
    Name,
    OneOrMore,
    Payment,
    Rewards,
    Section,
    Whole,
    option,
    pays,
)
from udom_env.games.meltingmoor.maps.map import Map
from udom_env.games.udom.crossing.surface import Stretch, Stretches
from udom_env.games.udom.hero.character import NameList
from udom_env.games.udom.hero.gear import Damage
from udom_env.games.udom.hero.limits import MAX_RANK
from udom_env.games.udom.hero.system import Challenge, PoolField

MAX_CAVES = 12
MAX_ROOMS = 60  # in all, so that a set of them fits in a word
MAX_ROUTES = 30
MAX_FOES = 16  # different ones
MAX_HEROES = 6
MAX_SOLD = 3  # weapons, and armors
TOOLS_A_CHALLENGE = 2  # between the heroes and the shop
MAX_DAYS = 400
MAX_TIME = 24  # watches in a day, and in one action
MAX_TREASURE = 1_000  # in one room, and for a tin of gel
MAX_POINTS = 100  # unspent, in one skill

# What follows from those.
MAX_GEAR = MAX_HEROES + MAX_SOLD + 1  # weapons, or armors with none among them
MAX_SKILLS = 16
MAX_TOOLS = 5 * TOOLS_A_CHALLENGE
MAX_WARES = 2 * MAX_SOLD + MAX_TOOLS
TOOL_SETS = 2**TOOLS_A_CHALLENGE
RANKS = MAX_RANK + 1
MAX_KITS = MAX_HEROES * (MAX_SOLD + 1) * TOOL_SETS * RANKS


Way = Literal["talk", "sneak", "run", "endure"]
WAYS: dict[Way, Challenge] = {
    "talk": "social",
    "sneak": "stealth",
    "run": "chase",
    "endure": "hardship",
}
Tactic = Literal[
    "talk",
    "sneak",
    "run past",
    "endure",
    "fight",
    "defend",
    "parley",
    "run",
    "detour",
    "wait",
    "burn",
    "harvest",
    "scrape",
    "turn back",
    "train",
    "learn",
    "buy",
    "practice",
]

Treasure = Annotated[Whole, Field(ge=0, le=MAX_TREASURE)]
Watches = Annotated[Whole, Field(ge=1, le=MAX_TIME)]


class Against(Section):
    talk: PoolField | None = option(None, "against the hero's Social")
    sneak: PoolField | None = option(None, "against the hero's Stealth")
    run: PoolField | None = option(None, "against the hero's Chase")
    endure: PoolField | None = option(None, "against the hero's Hardship")


class Room(Section):
    entrance: bool = option(False, "it can be entered from the cave's mouth")
    doors: NameList = option(list, "they work both ways; one into another cave is a tunnel")
    treasure: Treasure = option(0, "taken on getting through, once in the game")
    foe: Name | None = option(None, "who must be fought, unless another way through succeeds")
    ways: Annotated[list[Annotated[Way, AnyCase]], OneOrMore, AsSet] = option(
        list, "talk, sneak, run or endure, each against the foe's own dice"
    )
    against: Against = option(Against, "ways through that have dice of their own")
    harm: Damage | None = option(None, "HP that a failed check costs; armor does not help")

    @property
    def is_safe(self) -> bool:
        """Whether a failed check costs nothing but time."""
        return self.foe is None and self.harm is None


class Cave(Section):
    rooms: Annotated[dict[str, Room], Field(max_length=MAX_ROOMS), ByName] = option(
        dict, "by name; no two rooms in the world may share one"
    )


class Route(Section):
    between: NameList = option(..., "the two caves")
    stretches: Annotated[Stretches, Field(min_length=1)] = option(
        ..., "in order from the first cave, by name"
    )


class Home(Section):
    cave: Name | None = option(None, "left out, the first that is listed")
    sells: NameList = option(list, "weapons, armors and tools, each at its price")
    purse: Count = option(
        0, "what the hero has to spend at the start; treasure brought home adds to it"
    )
    gel_price: Treasure = option(2, "the treasure that a tin of gel sells for")


class Time(Section):
    day: Watches = option(4, "in a day")
    room: Watches = option(1, "to enter a room")
    retry: Annotated[Whole, Field(ge=0, le=MAX_TIME)] = option(
        1, "lost by a failed check in a room with no foe"
    )
    tunnel: Watches = option(1, "to walk to another cave through explored rooms")
    rest: Watches = option(4, "to get back all HP and mend armor, at home")


class Learning(Section):
    safe_checks: bool = option(True, "whether a check with no foe and no harm gives one too")
    max_rank: Annotated[Whole, Field(ge=0, le=MAX_RANK)] = option(
        MAX_RANK, "the most that can be stored"
    )
    max_points: Annotated[Whole, Field(ge=0, le=MAX_POINTS)] = option(
        MAX_POINTS, "the most unspent points that can be stored for a skill"
    )


class Exit(Section):
    reset_rooms: bool = option(True, "foes and hazards come back; treasure never does")


class Reward(Rewards):
    treasure: Payment = pays(1.0, "treasure", "for each treasure brought home or earned by gel")
    spent: Payment = pays(0.0, "spent", "for each treasure spent")
    death: Payment = pays(0.0, "deaths", "for dying")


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
