"""The parts of a Frontier file, and the largest numbers that it may hold."""

from typing import Annotated, Literal

from pydantic import Field

from udom_env.api import (
    AnyCase,
    ByName,
    Count,
    Name,
    OneOrMore,
    Payment,
    Rewards,
    Section,
    Whole,
    pays,
)
from udom_env.games.meltingmoor.delve.limits import MAX_MORALE, MAX_ROOMS, MAX_TOUGHNESS
from udom_env.games.meltingmoor.delve.parts import Approaches, DiceCount, Encounters, Modifier, Room

MAX_SEASONS = 200
MAX_DUNGEONS = 8
MAX_ENEMIES = 16
MAX_FACTIONS = 4
MAX_HOLDINGS = 20  # of each kind
MAX_CLOCK = 1_000
MAX_STANDING = 10  # either way
MAX_POUCHES = 1_000_000  # in the purse; more are left lying


Tactic = Literal["delve", "enterprise", "castle", "war", "deal", "recruit"]

Holdings = Annotated[Whole, Field(ge=0, le=MAX_HOLDINGS)]
Morale = Annotated[Whole, Field(ge=0, le=MAX_MORALE)]
Toughness = Annotated[Whole, Field(ge=1, le=MAX_TOUGHNESS)]
Ticks = Annotated[Whole, Field(ge=-MAX_CLOCK, le=MAX_CLOCK)]
Regard = Annotated[Whole, Field(ge=-MAX_STANDING, le=MAX_STANDING)]
Offered = Annotated[list[Name], OneOrMore]


class Creation(Section):
    """What a new PC can have. Left out, a list holds all that the rules know."""

    negative: Annotated[Offered, Field(min_length=1)] | None = None
    positive: Annotated[Offered, Field(min_length=1)] | None = None
    mutations: Offered | None = None
    given: Annotated[Literal["dealt", "chosen"], AnyCase] = "dealt"
    pouches: Count = 0


class Recruit(Section):
    cost: Count = 2
    morale: Morale = 1


class Dungeon(Section):
    encounters: Encounters = Field(default_factory=Encounters)
    rooms: Annotated[dict[str, Room], Field(min_length=1, max_length=MAX_ROOMS), ByName]


class Enterprise(Section):
    cost: Count = 10
    income: Count = 2
    limit: Holdings = 3


class Castle(Section):
    cost: Count = 20
    army: Morale = 14
    muster: Morale = 6
    limit: Holdings = 2


class War(Section):
    force: Modifier = 1
    focus: Modifier = 1
    flow: Modifier = 1
    feat: Morale = 2
    rout_kills: bool = True
    rout_razes: bool = False


class Host(Approaches):
    """The other side in a battle."""

    power: DiceCount
    toughness: Toughness
    pouches: Count = 0


class Enemy(Host):
    glory: Count = 0


class Raid(Host):
    anger: Annotated[Whole, Field(ge=0, le=MAX_TOUGHNESS)] = 1
    steals: Count = 5
    burns: Holdings = 1


class Deeds(Section):
    """How far each deed moves a clock or a standing."""

    season: Ticks = 0
    delve: Ticks = 0
    mutation: Ticks = 0
    enterprise: Ticks = 0
    castle: Ticks = 0
    victory: Ticks = 0
    deal: Ticks = 0


DEEDS = tuple(Deeds.model_fields)


class Clock(Deeds):
    size: Annotated[Whole, Field(ge=1, le=MAX_CLOCK)] = 6


class Standing(Deeds):
    start: Regard = 0
    limit: Annotated[Whole, Field(ge=0, le=MAX_STANDING)] = 3


class Faction(Section):
    price: Count = 0
    clock: Clock = Field(default_factory=Clock)
    standing: Standing = Field(default_factory=Standing)
    gift: Count = 0
    troops: Morale = 0
    raid: Raid | None = None

    @property
    def toughest_raid(self) -> int:
        return self.raid.toughness + self.raid.anger * self.standing.limit if self.raid else 0


class Reward(Rewards):
    pouch: Payment = pays(1.0, "pouches", "for each pouch held")
    enterprise: Payment = pays(5.0, "enterprises", "for each enterprise held")
    castle: Payment = pays(15.0, "castles", "for each castle held")
    glory: Payment = pays(1.0, "glory", "for each point of glory")
    death: Payment = pays(0.0, "deaths", "for each PC's death")
