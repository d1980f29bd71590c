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
    option,
    pays,
)
from udom_env.games.meltingmoor.delve.kit import Morale
from udom_env.games.meltingmoor.delve.parts import (
    WANDERING_WORDS,
    Approaches,
    DiceCount,
    Encounters,
    Modifier,
    Room,
)
from udom_env.games.meltingmoor.limits import MAX_ROOMS, MAX_TOUGHNESS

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
Toughness = Annotated[Whole, Field(ge=1, le=MAX_TOUGHNESS)]
Ticks = Annotated[Whole, Field(ge=-MAX_CLOCK, le=MAX_CLOCK)]
Regard = Annotated[Whole, Field(ge=-MAX_STANDING, le=MAX_STANDING)]
Offered = Annotated[list[Name], OneOrMore]


class Creation(Section):
    """What a new PC can have. Left out, a list holds all that the rules know."""

    negative: Annotated[Offered, Field(min_length=1)] | None = option(
        None, "each PC chooses one of these traits"
    )
    positive: Annotated[Offered, Field(min_length=1)] | None = option(
        None, "and is given one of these"
    )
    mutations: Offered | None = option(None, "no two living PCs share one")
    given: Annotated[Literal["dealt", "chosen"], AnyCase] = option(
        "dealt", "by the dice, or `chosen` by the player"
    )
    pouches: Count = option(0, "in the purse at the start")


class Recruit(Section):
    cost: Count = option(2, "in pouches")
    morale: Morale = option(1, "full Morale that a recruit brings")


class Dungeon(Section):
    hints = dict.fromkeys(WANDERING_WORDS, "encounters")

    encounters: Encounters = option(Encounters, "its wandering monsters")
    rooms: Annotated[dict[str, Room], Field(min_length=1, max_length=MAX_ROOMS), ByName] = option(
        ..., "no two rooms in the file may share a name"
    )


class Enterprise(Section):
    cost: Count = option(10, "in pouches")
    income: Count = option(2, "paid at the end of each season, the first included")
    limit: Holdings = option(3, "how many the party can have")


class Castle(Section):
    cost: Count = option(20, "in pouches")
    army: Morale = option(14, "Morale that it adds to the army")
    muster: Morale = option(6, "Morale that it gives back to the army each season")
    limit: Holdings = option(2, "how many the party can have")


class War(Section):
    force: Modifier = option(1, "added to maneuvers by Force in a battle")
    focus: Modifier = option(1, "added to maneuvers by Focus in a battle")
    flow: Modifier = option(1, "added to maneuvers by Flow in a battle")
    feat: Morale = option(2, "full Morale that the army gains by a victory")
    rout_kills: bool = option(True, "a rout in battle kills a PC")
    rout_razes: bool = option(False, "a rout in battle costs a castle")


class Host(Approaches):
    """The other side in a battle."""

    power: DiceCount = option(..., "Milton Dice of Morale that each of its blows costs")
    toughness: Toughness = option(..., "attacks needed to beat it")
    pouches: Count = option(0, "taken in a victory")


class Enemy(Host):
    glory: Count = option(0, "what the victory is worth at the end")


class Raid(Host):
    anger: Annotated[Whole, Field(ge=0, le=MAX_TOUGHNESS)] = option(
        1, "Toughness for each point of standing below 0"
    )
    steals: Count = option(5, "pouches lost if the party flees or is routed")
    burns: Holdings = option(1, "enterprises lost then")


class Deeds(Section):
    """How far each deed moves a clock or a standing."""

    season: Ticks = option(0, "ticks for each season")
    delve: Ticks = option(0, "for each delve")
    mutation: Ticks = option(0, "for each use of a mutation")
    enterprise: Ticks = option(0, "for each enterprise")
    castle: Ticks = option(0, "for each castle")
    victory: Ticks = option(0, "for each victory in war")
    deal: Ticks = option(0, "for a deal with this faction")


DEEDS = tuple(Deeds.model_fields)


class Clock(Deeds):
    size: Annotated[Whole, Field(ge=1, le=MAX_CLOCK)] = option(6, "the ticks that fill it")


class Standing(Deeds):
    start: Regard = option(0, "in the first season")
    limit: Annotated[Whole, Field(ge=0, le=MAX_STANDING)] = option(
        3, "how far it can go, either way"
    )


class Faction(Section):
    price: Count = option(0, "pouches for a deal, which takes a season")
    clock: Clock = option(
        Clock, "when it is full at the end of a season, it empties and the faction acts"
    )
    standing: Standing = option(Standing, "the same deeds can move it")
    gift: Count = option(0, "pouches for each point of standing above 0, when the clock fills")
    troops: Morale = option(0, "full Morale that each such point adds to the army")
    raid: Raid | None = option(None, "comes when the clock fills, unless the standing is above 0")

    @property
    def toughest_raid(self) -> int:
        return self.raid.toughness + self.raid.anger * self.standing.limit if self.raid else 0


class Reward(Rewards):
    pouch: Payment = pays(1.0, "pouches", "for each pouch held")
    enterprise: Payment = pays(5.0, "enterprises", "for each enterprise held")
    castle: Payment = pays(15.0, "castles", "for each castle held")
    glory: Payment = pays(1.0, "glory", "for each point of glory")
    death: Payment = pays(0.0, "deaths", "for each PC's death")
