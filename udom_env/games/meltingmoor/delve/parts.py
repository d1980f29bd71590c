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
    option,
)
from udom_env.games.meltingmoor.delve.kit import MonsterEffects, RoomEffects
from udom_env.games.meltingmoor.limits import MAX_KEYS, MAX_POWER, MAX_TOUGHNESS

APPROACHES = ("force", "focus", "flow")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

Modifier = Annotated[Whole, Field(ge=-MAX_COUNT, le=MAX_COUNT)]
DiceCount = Annotated[Whole, Field(ge=0, le=MAX_POWER)]
Keys = Annotated[list[Name], Field(max_length=MAX_KEYS), OneOrMore]
Table = Annotated[dict[str, Weight], ByName]


class Approaches(Section):
    force: Modifier = option(0, "added to checks against it by Force")
    focus: Modifier = option(0, "added to checks against it by Focus")
    flow: Modifier = option(0, "added to checks against it by Flow")


class Monster(Approaches):
    power: DiceCount = option(..., "Milton Dice of Morale that each of its blows costs")
    toughness: Annotated[Whole, Field(ge=1, le=MAX_TOUGHNESS)] = option(
        ..., "attacks needed to kill it"
    )
    pouches: Count = option(0, "won each time that it is killed")
    avoidable: bool = option(False, "the party may try to sneak past it")
    effects: MonsterEffects | None = option(
        None, "what comes with its blows, as in {regenerate: 1/3, drain: 1}"
    )


class Obstacle(Approaches):
    harm: DiceCount = option(..., "Milton Dice of Morale lost on each miss")


class Encounters(Section):
    chance: Chance = option(Fraction(0), "of meeting one; 2 in 6, 25% and 0.25 are read too")
    table: Table = option(dict, "which monster it is: names and their weights")

    @property
    def wanderers(self) -> dict[str, Fraction]:
        """The chance of meeting each monster."""
        chance, total = self.chance, sum(self.table.values())
        return {name: chance * it / total for name, it in self.table.items() if chance * it}


class OwnEncounters(Section):
    """What is left out is as in the rest of the dungeon."""

    chance: Chance | None = option(None, "of meeting one here")
    table: Table | None = option(None, "the monsters met here, and their weights")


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
    to: Name = option(..., "the room beyond this door")
    key: Keys = option(list, "the key that opens it, or a list of keys that are all needed")
    secret: Secret = option(None, "takes a check to find; write true, or give modifiers")
    obstacle: Obstacle | None = option(None, "takes a check to get through, as in a room")
    one_way: bool = option(False, "it opens only from this room's side")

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
    entrance: bool = option(False, "the party can come in here from outside")
    doors: Annotated[list[DoorOrName], OneOrMore] = option(
        list, "the rooms next to this one; a door needs listing on one side only"
    )
    monster: Name | None = option(None, "the name of the monster that lives here")
    treasure: Count = option(0, "pouches, taken on getting through the room")
    feat: bool = option(False, "clearing the room raises the party's Morale")
    obstacle: Obstacle | None = option(None, "takes a check to pass, after any fight")
    gives: Keys = option(list, "a key, or a list of keys, taken with the treasure")
    trap: Obstacle | None = option(None, "springs once, on entry: one check, and harm on a miss")
    goal: bool = option(False, "clearing the room ends the game and pays reward.goal")
    encounters: OwnEncounters | None = option(
        None, "wandering monsters for this room, in place of the dungeon's"
    )
    items: Keys = option(list, "magic items, taken with the treasure, as in [ember wand]")
    effects: RoomEffects | None = option(
        None, "what exploring the room does, as in {restore: 3, drain: 1, refresh: true}"
    )

    @property
    def keyed(self) -> bool:
        prizes = self.treasure or self.gives or self.items or self.goal
        return bool(self.monster or self.obstacle or prizes)
