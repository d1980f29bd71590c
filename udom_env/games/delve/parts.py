"""The parts of a Delve file that describe the dungeon: monsters, rooms and doors."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import (
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    WrapSerializer,
    model_serializer,
)

from udom_env.files.common import MAX_COUNT, Count
from udom_env.files.fields import ByName, Chance, Name, OneOrMore, Section, Weight, Whole
from udom_env.files.names import fold
from udom_env.games.delve.limits import MAX_KEYS, MAX_POWER, MAX_TOUGHNESS
from udom_env.games.delve.mutants.effects import MonsterEffects, RoomEffects

APPROACHES = ("force", "focus", "flow")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

Modifier = Annotated[Whole, Field(ge=-MAX_COUNT, le=MAX_COUNT)]
DiceCount = Annotated[Whole, Field(ge=0, le=MAX_POWER)]
Keys = Annotated[list[Name], Field(max_length=MAX_KEYS), OneOrMore]
Table = Annotated[dict[str, Weight], ByName]


class Extensible(Section):
    """Its optional keys are written only when set, so that they change no other file's digest."""

    OPTIONAL: ClassVar[tuple[str, ...]] = ()

    @property
    def options_set(self) -> list[str]:
        return [key for key, unset in self._defaults().items() if getattr(self, key) != unset]

    @classmethod
    @cache  # pydantic inspects a default's factory each time that it is asked
    def _defaults(cls) -> dict[str, Any]:
        fields = cls.model_fields
        return {key: fields[key].get_default(call_default_factory=True) for key in cls.OPTIONAL}

    @model_serializer(mode="wrap")
    def _without_unset_options(self, write: SerializerFunctionWrapHandler) -> Any:
        unset = set(self.OPTIONAL).difference(self.options_set)
        return {key: value for key, value in write(self).items() if key not in unset}


class Approaches(Section):
    force: Modifier = 0
    focus: Modifier = 0
    flow: Modifier = 0


class Monster(Approaches, Extensible):
    OPTIONAL = ("avoidable", "effects")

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


class OwnEncounters(Extensible):
    """What is left out is as in the rest of the dungeon."""

    OPTIONAL = ("chance", "table")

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


class Door(Extensible):
    OPTIONAL = ("key", "secret", "obstacle", "one_way")

    to: Name
    key: Keys = Field(default_factory=list)
    secret: Secret = None
    obstacle: Obstacle | None = None
    one_way: bool = False


def _door(value: Any) -> Any:
    """A room's name stands for an ordinary door to it."""
    return value if isinstance(value, Mapping | Door) else {"to": value}


DoorOrName = Annotated[
    Door,
    BeforeValidator(_door, json_schema_input_type=Door | Name),
    WrapSerializer(lambda door, write: write(door) if door.options_set else door.to),
]


class Room(Extensible):
    OPTIONAL = ("gives", "trap", "goal", "encounters", "items", "effects")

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
