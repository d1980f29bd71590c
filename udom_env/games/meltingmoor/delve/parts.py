"""The parts of a Delve file that describe the dungeon: monsters, rooms and doors."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WrapSerializer

from udom_env.api import (
    MAX_COUNT,
    ByName,
    Chance,
    Count,
    Name,
    OneOrMore,
    Section,
    Weight,
    Whole,
    fold,
)
from udom_env.games.meltingmoor.delve.kit import MonsterEffects, RoomEffects
from udom_env.games.meltingmoor.delve.limits import MAX_KEYS, MAX_POWER, MAX_TOUGHNESS

APPROACHES = ("force", "focus", "flow")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

Modifier = Annotated[Whole, Field(ge=-MAX_COUNT, le=MAX_COUNT)]
DiceCount = Annotated[Whole, Field(ge=0, le=MAX_POWER)]
Keys = Annotated[list[Name], Field(max_length=MAX_KEYS), OneOrMore]
Table = Annotated[dict[str, Weight], ByName]


class Approaches(Section):
    force: Modifier = 0
    focus: Modifier = 0
    flow: Modifier = 0


class Monster(Approaches):
    power: DiceCount
    toughness: Annotated[Whole, Field(ge=1, le=MAX_TOUGHNESS)]
    pouches: Count = 0
    avoidable: bool = False
    effects: MonsterEffects | None = None


class Obstacle(Approaches):
    harm: DiceCount


class Encounters(Section):
    chance: Chance = Fraction(0)
    table: Table = Field(default_factory=dict)

    @property
    def wanderers(self) -> dict[str, Fraction]:
        """The chance of meeting each monster."""
        chance, total = self.chance, sum(self.table.values())
        return {name: chance * it / total for name, it in self.table.items() if chance * it}


class OwnEncounters(Section):
    """What is left out is as in the rest of the dungeon."""

    chance: Chance | None = None
    table: Table | None = None


def _secret(value: Any) -> Any:
    if value is None or isinstance(value, Mapping | Approaches):
        return value
    if fold(str(value)) not in _TRUTHS:
        raise ValueError("must be true, false, or modifiers such as {focus: -1}")
    return {} if _TRUTHS[fold(str(value))] else None


Secret = Annotated[
    Approaches | None, BeforeValidator(_secret, json_schema_input_type=bool | Approaches | None)
]


class Door(Section):
    to: Name
    key: Keys = Field(default_factory=list)
    secret: Secret = None
    obstacle: Obstacle | None = None
    one_way: bool = False

    @property
    def is_special(self) -> bool:
        return bool(self.key or self.secret or self.obstacle or self.one_way)


def _door(value: Any) -> Any:
    """A room's name stands for an ordinary door to it."""
    return value if isinstance(value, Mapping | Door) else {"to": value}


DoorOrName = Annotated[
    Door,
    BeforeValidator(_door, json_schema_input_type=Door | Name),
    WrapSerializer(lambda door, write: write(door) if door.is_special else door.to),
]


class Room(Section):
    entrance: bool = False
    doors: Annotated[list[DoorOrName], OneOrMore] = Field(default_factory=list)
    monster: Name | None = None
    treasure: Count = 0
    feat: bool = False
    obstacle: Obstacle | None = None
    gives: Keys = Field(default_factory=list)
    trap: Obstacle | None = None
    goal: bool = False
    encounters: OwnEncounters | None = None
    items: Keys = Field(default_factory=list)
    effects: RoomEffects | None = None

    @property
    def keyed(self) -> bool:
        prizes = self.treasure or self.gives or self.items or self.goal
        return bool(self.monster or self.obstacle or prizes)
