"""A dungeon in the making: a map, and whatever is known so far of what is in it."""

from dataclasses import dataclass, field
from itertools import chain, count
from typing import NamedTuple

from udom_env.api import fold
from udom_env.games.meltingmoor.maps.map import Lock, Map, Step

Cell = tuple[int, int]  # east, south


class Hazard(NamedTuple):
    """An obstacle or a trap."""

    harm: int
    force: int = 0
    focus: int = 0
    flow: int = 0

    @property
    def severity(self) -> tuple[int, int]:
        return self.harm, -(self.force + self.focus + self.flow)


class Monster(NamedTuple):
    name: str
    power: int
    toughness: int
    force: int = 0
    focus: int = 0
    flow: int = 0
    avoidable: bool = False


class Door(NamedTuple):
    """What lies between two rooms. With nothing set, an opening."""

    keys: tuple[str, ...] = ()
    secret: int | None = None  # added to the search
    obstacle: Hazard | None = None
    labels: tuple[str, ...] = ()  # what the source calls it

    @property
    def difficulty(self) -> tuple[int, bool, tuple[int, int]]:
        severity = self.obstacle.severity if self.obstacle else (0, 0)
        return len(self.keys), self.secret is not None, severity

    def then(self, other: "Door") -> "Door":
        """Two doors in a row as one: every key, the harder search and the worse obstacle."""
        secrets = [it.secret for it in (self, other) if it.secret is not None]
        obstacles = [it.obstacle for it in (self, other) if it.obstacle]
        return Door(
            tuple(dict.fromkeys(self.keys + other.keys)),
            min(secrets, default=None),
            max(obstacles, key=lambda it: it.severity, default=None),
            tuple(dict.fromkeys(self.labels + other.labels)),
        )


OPENING = Door()


@dataclass
class Room:
    name: str
    at: Cell = (0, 0)  # its top left corner
    entrance: bool = False
    monster: str | None = None
    trap: Hazard | None = None
    obstacle: Hazard | None = None
    treasure: int = 0
    gives: list[str] = field(default_factory=list)
    feat: bool = False
    goal: bool = False
    corridor: bool = False  # nothing is in it, and nothing wanders there
    stocked: bool = False  # its dangers are decided, even if there are none
    centre: Cell | None = None  # on the map that it was imported from
    notes: list[str] = field(default_factory=list)
    guessed: set[str] = field(default_factory=set)  # the keys that the source did not give

    def guess(self, **values: object) -> None:
        for key, value in values.items():
            setattr(self, key, value)
        self.guessed.update(values)


@dataclass
class Plan:
    title: str
    story: str = ""
    rooms: list[Room] = field(default_factory=list)
    ways: dict[Step, Door] = field(default_factory=dict)  # both steps, unless the door is one-way
    trips: int = 3
    monsters: dict[str, Monster] = field(default_factory=dict)  # by folded name
    wanderers: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)  # sentences for the designer

    def add(self, monster: Monster) -> str:
        """The name to use for it. The first monster of a name stands for the rest."""
        return self.monsters.setdefault(fold(monster.name), monster).name

    def add_as_it_is(self, monster: Monster) -> str:
        """The name to use for it, which has a number if another of that name differs from it."""
        names = chain([monster.name], (f"{monster.name} {number}" for number in count(2)))
        kept = (self.monsters.setdefault(fold(it), monster._replace(name=it)) for it in names)
        return next(it.name for it in kept if it._replace(name=monster.name) == monster)

    def join(self, room: int, other: int, door: Door = OPENING) -> None:
        self.ways[room, other] = self.ways[other, room] = door

    def map(self) -> Map:
        onward: list[list[int]] = [[] for _ in self.rooms]
        for room, other in sorted(self.ways):
            onward[room].append(other)
        return Map(
            tuple(room.name for room in self.rooms),
            tuple(number for number, room in enumerate(self.rooms) if room.entrance),
            tuple(map(tuple, onward)),
            {step: Lock(frozenset(door.keys)) for step, door in self.ways.items() if door.keys},
            dict(enumerate(room.gives for room in self.rooms)),
        )
