"""The sections of a Caves file."""

from typing import Annotated, Literal

from pydantic import Field

from udom_env.files.common import AsSet, Count, Payment, Penalty
from udom_env.files.fields import AnyCase, ByName, Name, OneOrMore, Section, Whole
from udom_env.games.caves.limits import MAX_POINTS, MAX_ROOMS, MAX_TIME, MAX_TREASURE
from udom_env.games.crossing.surface import Stretches
from udom_env.hero.character import NameList
from udom_env.hero.gear import DamageDie
from udom_env.hero.limits import MAX_RANK
from udom_env.hero.system import Challenge, PoolField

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
    talk: PoolField | None = None
    sneak: PoolField | None = None
    run: PoolField | None = None
    endure: PoolField | None = None


class Room(Section):
    entrance: bool = False
    doors: NameList = Field(default_factory=list)
    treasure: Treasure = 0
    foe: Name | None = None
    ways: Annotated[list[Annotated[Way, AnyCase]], OneOrMore, AsSet] = Field(default_factory=list)
    against: Against = Field(default_factory=Against)
    harm: DamageDie | None = None

    @property
    def is_safe(self) -> bool:
        """Whether a failed check costs nothing but time."""
        return self.foe is None and self.harm is None


class Cave(Section):
    rooms: Annotated[dict[str, Room], Field(max_length=MAX_ROOMS), ByName] = Field(
        default_factory=dict
    )


class Route(Section):
    between: NameList
    stretches: Annotated[Stretches, Field(min_length=1)]


class Home(Section):
    cave: Name | None = None  # left out, the first that is listed
    sells: NameList = Field(default_factory=list)
    purse: Count = 0
    gel_price: Treasure = 2


class Time(Section):
    day: Watches = 4
    room: Watches = 1
    retry: Annotated[Whole, Field(ge=0, le=MAX_TIME)] = 1
    tunnel: Watches = 1
    rest: Watches = 4


class Learning(Section):
    safe_checks: bool = True
    max_rank: Annotated[Whole, Field(ge=0, le=MAX_RANK)] = MAX_RANK
    max_points: Annotated[Whole, Field(ge=0, le=MAX_POINTS)] = MAX_POINTS


class Exit(Section):
    reset_rooms: bool = True


class Reward(Section):
    treasure: Payment = 1.0
    spent: Payment = 0.0
    death: Payment = 0.0
    illegal: Penalty = 0.0
