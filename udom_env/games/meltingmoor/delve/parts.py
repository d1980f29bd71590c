"""The parts of a Delve file that describe the dungeon: monsters, rooms and doors."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    TypeAdapter,
    WrapSerializer,
)

from udom_env.api import (
    MAX_COUNT,
    ByName,
    Chance,
    Count,
    Described,
    DiceSum,
    Name,
    Number,
    OneOrMore,
    Section,
    Weight,
    Whole,
    fold,
    option,
)
from udom_env.games.meltingmoor.delve.kit import MonsterEffects, RoomEffects
from udom_env.games.meltingmoor.delve.rolled_tables import RolledTable
from udom_env.games.meltingmoor.limits import (
    MAX_DICE,
    MAX_FOES,
    MAX_KEYS,
    MAX_POWER,
    MAX_SIDES,
    MAX_TOUGHNESS,
)

APPROACHES = ("force", "focus", "flow")
WANDERING_WORDS = ("wandering monsters", "wandering", "random encounters", "encounter table")
HOUSE_RULE_HINT = "that can be a house rule; see 'house_rules' in docs/house-rules.md"
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

Modifier = Annotated[Whole, Field(ge=-MAX_COUNT, le=MAX_COUNT)]
DiceCount = Annotated[Whole, Field(ge=0, le=MAX_POWER)]
Keys = Annotated[list[Name], Field(max_length=MAX_KEYS), OneOrMore]
Table = Annotated[dict[str, Weight], ByName]
_COUNT: TypeAdapter[int] = TypeAdapter(Count, config={"defer_build": True})


class Approaches(Section):
    force: Modifier = option(0, "added to checks against it by Force")
    focus: Modifier = option(0, "added to checks against it by Focus")
    flow: Modifier = option(0, "added to checks against it by Flow")


class Monster(Approaches, Described):
    hints = {
        **dict.fromkeys(("hp", "hit points", "health", "hd", "hit dice"), "toughness"),
        **dict.fromkeys(("damage", "attack", "strength"), "power"),
        **dict.fromkeys(("treasure", "gold", "loot"), "pouches"),
        **dict.fromkeys(("number", "count"), "a group is one monster; or list it twice in a room"),
        **dict.fromkeys(("weakness", "weak to"), "give that approach a bonus, as in flow: 2"),
        **dict.fromkeys(("immune", "resist"), "give that approach a penalty, as in force: -9"),
        **dict.fromkeys(("special", "ability", "abilities", "flee", "morale"), HOUSE_RULE_HINT),
        **{it: f"write effects: {{{it}: 1}}" for it in ("regenerate", "drain")},
        "boss": "a boss is any strong monster; 'goal: true' in its room makes it end the game",
    }

    power: DiceCount = option(..., "Milton Dice of Morale that each of its blows costs")
    toughness: Annotated[Whole, Field(ge=1, le=MAX_TOUGHNESS)] = option(
        ..., "attacks needed to kill it"
    )
    pouches: Count = option(0, "won each time that it is killed")
    avoidable: bool = option(False, "the party may try to sneak past it")
    effects: MonsterEffects | None = option(
        None, "what comes with its blows, as in {regenerate: 1/3, drain: 1}"
    )


class Obstacle(Approaches, Described):
    hints = {
        **dict.fromkeys(("damage", "dice", "dmg"), "harm"),
        **dict.fromkeys(("save", "attribute", "check"), "favour that approach, as in flow: 2"),
        **dict.fromkeys(("difficulty", "dc"), "give each approach a modifier, as in force: -1"),
        "reward": "the room holds it, as 'treasure', 'gives' or 'items'",
    }

    harm: DiceCount = option(..., "Milton Dice of Morale lost on each miss")


class Encounters(RolledTable):
    chance: Chance = option(Fraction(0), "of meeting one; 2 in 6, 25% and 0.25 are read too")
    table: Table = option(
        dict, "names and their weights, or ranges of a die, as in {1-3: rats, 4: ogre}"
    )

    @property
    def wanderers(self) -> dict[str, Fraction]:
        """The chance of meeting each monster."""
        chance, total = self.chance, sum(self.table.values())
        return {name: chance * it / total for name, it in self.table.items() if chance * it}

    def certain(self) -> "Encounters":
        return self.model_copy(update={"chance": Fraction(1)})


class OwnEncounters(RolledTable):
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
    hints = {
        **dict.fromkeys(("locked", "lock", "needs", "requires"), "key"),
        **dict.fromkeys(("stuck", "barred", "trap", "trapped"), "write obstacle: {harm: 1}"),
        **{"hidden": "secret", "room": "to"},
    }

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


def _treasure(value: Any) -> int | DiceSum:
    if isinstance(value, str | DiceSum):
        value = re.sub(r" ?pouch(es)?$", "", fold(str(value)))
        if re.search(r"d ?[0-9]", value):
            return DiceSum.parse(value, MAX_DICE, MAX_SIDES, MAX_COUNT)
    return _COUNT.validate_python(value)


Treasure = Annotated[
    int | DiceSum,
    PlainValidator(_treasure, json_schema_input_type=Count | str),
    PlainSerializer(lambda it: it if isinstance(it, int) else str(it)),
]
Foes = Annotated[
    list[Name],
    Field(max_length=MAX_FOES),
    OneOrMore,
    PlainSerializer(lambda names: names if len(names) > 1 else next(iter(names), None)),
]
Coordinate = Annotated[Number, Field(ge=-MAX_COUNT, le=MAX_COUNT)]
Spot = Annotated[list[Coordinate], Field(min_length=2, max_length=2)]


class Room(Described):
    hints = {
        **dict.fromkeys(("gold", "loot", "pouches", "gp"), "treasure"),
        **dict.fromkeys(("exits", "connections", "leads to"), "doors"),
        **dict.fromkeys(("puzzle", "hazard", "challenge"), "obstacle"),
        **dict.fromkeys(("enemy", "enemies", "foe", "boss"), "monster"),
        **dict.fromkeys(("heal", "healing", "rest", "restore"), "write effects: {restore: 2}"),
        **dict.fromkeys(
            ("locked", "secret"), "that goes on a door, as in {to: vault, key: iron key}"
        ),
        **dict.fromkeys(WANDERING_WORDS, "encounters"),
        **{"key": "gives", "start": "entrance", "special": HOUSE_RULE_HINT},
        "exit": "write 'entrance: true' for a way in and out, or 'goal: true' to end the game",
    }

    entrance: bool = option(False, "the party can come in here from outside")
    doors: Annotated[list[DoorOrName], OneOrMore] = option(
        list, "the rooms next to this one; a door needs listing on one side only"
    )
    monster: Foes = option(list, "the monster that lives here, or a list that is fought in turn")
    treasure: Treasure = option(0, "pouches, taken on getting through the room; or dice, as in 1d4")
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
    at: Spot | None = option(None, "where maps draw it, as [east, south], if every room has this")

    @property
    def keyed(self) -> bool:
        prizes = self.treasure or self.gives or self.items or self.goal
        return bool(self.monster or self.obstacle or prizes)
