"""The Delve rules file."""

from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, model_validator

from udom_env.dice.exact import TWO_D6
from udom_env.dungeon.map import Map
from udom_env.files.fields import (
    AnyCase,
    ByName,
    Chance,
    FaultAt,
    Name,
    Names,
    Number,
    OneOrMore,
    Section,
    Weight,
    Whole,
    format_version,
)
from udom_env.files.names import fold
from udom_env.games.delve.limits import (
    MAX_COUNT,
    MAX_FACE_VALUE,
    MAX_FACES,
    MAX_MONSTERS,
    MAX_MORALE,
    MAX_POWER,
    MAX_REWARD,
    MAX_ROOMS,
    MAX_STEPS,
    MAX_TOUGHNESS,
    MAX_TRIPS,
)

APPROACHES = ("force", "focus", "flow")


def _trips(value: Any) -> Any:
    if value is None:
        raise ValueError("must be a whole number or 'unlimited', not empty")
    if isinstance(value, str) and fold(value)[:1].isalpha():
        if fold(value) != "unlimited":
            raise ValueError(f"must be a whole number or 'unlimited', not {value[:40]!r}")
        return None
    return value


Count = Annotated[Whole, Field(ge=0, le=MAX_COUNT)]
Modifier = Annotated[Whole, Field(ge=-MAX_COUNT, le=MAX_COUNT)]
DiceCount = Annotated[Whole, Field(ge=0, le=MAX_POWER)]
FaceValue = Annotated[Whole, Field(ge=0, le=MAX_FACE_VALUE)]
Payment = Annotated[Number, Field(ge=-MAX_REWARD, le=MAX_REWARD)]
Tactic = Annotated[Literal["maneuver", "flee", "leave"], AnyCase]
Trips = Annotated[
    Annotated[Whole, Field(ge=1, le=MAX_TRIPS)] | None,
    BeforeValidator(_trips),
    PlainSerializer(lambda trips: trips or "unlimited"),
]


class Approaches(Section):
    force: Modifier = 0
    focus: Modifier = 0
    flow: Modifier = 0


class Party(Section):
    size: Annotated[Whole, Field(ge=1, le=MAX_COUNT)] = 4
    morale: Annotated[Whole, Field(ge=1, le=MAX_MORALE)] = 12
    force: Modifier = 2
    focus: Modifier = 1
    flow: Modifier = 0


class Check(Section):
    target: Modifier = 8


class Exit(Section):
    reset_rooms: bool = True
    restock: bool = False


class Retreat(Section):
    to: Annotated[Literal["outside", "corridor"], AnyCase] = "outside"
    before_strike: bool = False


class Maneuver(Section):
    weaken: Count = 1
    backfire: Count = 1
    min_power: DiceCount = 0
    max_rise: DiceCount = 3


class Advancement(Section):
    feat: Count = 1
    death: Count = 2
    max_gain: Count = 8


class Rout(Section):
    drop_gold: bool = False


class Reward(Section):
    pouch: Payment = 1.0
    death: Payment = -5.0
    trip: Payment = 0.0
    kill: Payment = 0.0
    room: Payment = 0.0
    step: Payment = 0.0
    illegal: Annotated[Number, Field(ge=-MAX_REWARD, le=0)] = 0.0


class Encounters(Section):
    chance: Chance = Fraction(0)
    table: Annotated[dict[str, Weight], ByName] = Field(default_factory=dict)


class Monster(Approaches):
    power: DiceCount
    toughness: Annotated[Whole, Field(ge=1, le=MAX_TOUGHNESS)]
    pouches: Count = 0


class Obstacle(Approaches):
    harm: DiceCount


class Room(Section):
    entrance: bool = False
    doors: Annotated[list[Name], OneOrMore] = Field(default_factory=list)
    monster: Name | None = None
    treasure: Count = 0
    feat: bool = False
    obstacle: Obstacle | None = None

    @property
    def keyed(self) -> bool:
        return self.monster is not None or self.obstacle is not None or self.treasure > 0


class DelveSpec(Section):
    game: Annotated[Literal["delve"], AnyCase]
    format: Annotated[Whole, format_version(1)] = 1
    party: Party = Field(default_factory=Party)
    milton_die: Annotated[list[FaceValue], Field(min_length=1, max_length=MAX_FACES)] = Field(
        default=[1, 2, 3, 0, 0, 0]
    )
    check: Check = Field(default_factory=Check)
    trips: Trips = 3  # None is unlimited
    exit: Exit = Field(default_factory=Exit)
    retreat: Retreat = Field(default_factory=Retreat)
    maneuver: Maneuver = Field(default_factory=Maneuver)
    advancement: Advancement = Field(default_factory=Advancement)
    rout: Rout = Field(default_factory=Rout)
    reward: Reward = Field(default_factory=Reward)
    forbid: Annotated[list[Tactic], OneOrMore, AfterValidator(lambda v: sorted(set(v)))] = Field(
        default_factory=list
    )
    max_steps: Annotated[Whole, Field(ge=1, le=MAX_STEPS)] = 500
    encounters: Encounters = Field(default_factory=Encounters)
    monsters: Annotated[dict[str, Monster], Field(max_length=MAX_MONSTERS), ByName] = Field(
        default_factory=dict
    )
    rooms: Annotated[dict[str, Room], Field(max_length=MAX_ROOMS), ByName]

    @cached_property
    def map(self) -> Map:
        doors = {name: room.doors for name, room in self.rooms.items()}
        return Map.from_names(doors, [name for name, room in self.rooms.items() if room.entrance])

    @property
    def morale_cap(self) -> int:
        return self.party.morale + self.advancement.max_gain

    @property
    def most_dice(self) -> int:
        """The most Milton Dice that anything can roll."""
        powers = [monster.power + self.maneuver.max_rise for monster in self.monsters.values()]
        harms = [room.obstacle.harm for room in self.rooms.values() if room.obstacle]
        return max(powers + harms, default=0)

    @property
    def wanderers(self) -> dict[str, Fraction]:
        """The chance of meeting each monster on entering a room that has none of its own."""
        chance, table = self.encounters.chance, self.encounters.table
        total = sum(table.values())
        return {name: chance * weight / total for name, weight in table.items() if chance * weight}

    @property
    def impassable(self) -> set[int]:
        """The rooms whose obstacle no roll can pass."""
        obstacles = [room.obstacle for room in self.rooms.values()]
        return {n for n, it in enumerate(obstacles) if it and not any(self.pass_chances(it))}

    def pass_chances(self, against: Approaches) -> list[Fraction]:
        """The chance that a check passes, for each approach."""
        bonuses = [getattr(self.party, name) + getattr(against, name) for name in APPROACHES]
        return [TWO_D6.at_least(self.check.target - bonus) for bonus in bonuses]

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._resolve_names()
        self._check_numbers()
        self._check_rooms()
        return self

    def _resolve_names(self) -> None:
        """Spell each reference as its definition does."""
        rooms, monsters = Names("room", self.rooms), Names("monster", self.monsters)
        for name, room in self.rooms.items():
            doors = enumerate(room.doors)
            room.doors = [rooms.resolve(door, ("rooms", name, "doors", n)) for n, door in doors]
            if room.monster is not None:
                room.monster = monsters.resolve(room.monster, ("rooms", name, "monster"))
        self.encounters.table = {
            monsters.resolve(name, ("encounters", "table", name)): weight
            for name, weight in self.encounters.table.items()
        }

    def _check_numbers(self) -> None:
        if self.morale_cap > MAX_MORALE:
            cause = f"with advancement.max_gain it could reach {self.morale_cap:,}"
            raise FaultAt(("party", "morale"), f"{cause}; the limit is {MAX_MORALE:,}")
        for name, monster in self.monsters.items():
            path = ("monsters", name, "power")
            if monster.power < self.maneuver.min_power:
                raise FaultAt(path, f"is below maneuver.min_power ({self.maneuver.min_power})")
            if (highest := monster.power + self.maneuver.max_rise) > MAX_POWER:
                cause = f"with maneuver.max_rise it could reach {highest}"
                raise FaultAt(path, f"{cause}; the limit is {MAX_POWER}")
        if self.encounters.chance and not any(self.encounters.table.values()):
            cause = "is empty, or all its weights are 0, but encounters.chance is above 0"
            raise FaultAt(("encounters", "table"), cause)
        if self.exit.restock and not self.exit.reset_rooms:
            raise FaultAt(("exit", "restock"), "needs exit.reset_rooms to be true")

    def _check_rooms(self) -> None:
        if not self.map.entrances:
            raise FaultAt(("rooms",), "there is no entrance; give a room 'entrance: true'")
        if not any(room.keyed for room in self.rooms.values()):
            raise FaultAt(("rooms",), "no room is keyed; add a monster, an obstacle or treasure")
        reached, impassable = self.map.ways_in(), self.impassable
        for number, (name, room) in enumerate(self.rooms.items()):
            if number not in reached:
                raise FaultAt(("rooms", name), "no entrance leads to this room; give it a door")
            if room.feat and not room.keyed:
                cause = "needs a keyed room: one with a monster, an obstacle or treasure"
                raise FaultAt(("rooms", name, "feat"), cause)
            harmless = room.obstacle and not (room.obstacle.harm and any(self.milton_die))
            if harmless and number in impassable and "flee" in self.forbid:
                cause = "no roll passes it, it does no harm and fleeing is forbidden"
                raise FaultAt(("rooms", name, "obstacle"), f"{cause}: the party would be stuck")
