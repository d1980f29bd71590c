"""The sections of a Delve file that set the rules of play, whatever the dungeon."""

from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer

from udom_env.api import (
    MAX_COUNT,
    AnyCase,
    AsSet,
    ByName,
    Count,
    Distribution,
    OneOrMore,
    Payment,
    Rewards,
    Section,
    Spec,
    StepLimit,
    Whole,
    fold,
    pays,
)
from udom_env.dice import middie
from udom_env.dice.exact import TWO_D6
from udom_env.dice.middie import MAX_ENTRIES, MAX_SIZE, Entry, Pool
from udom_env.games.meltingmoor.delve.kit import Member
from udom_env.games.meltingmoor.delve.limits import (
    MAX_FACE_VALUE,
    MAX_FACES,
    MAX_MEMBERS,
    MAX_MORALE,
    MAX_TRIPS,
    MILTON_DIE,
)
from udom_env.games.meltingmoor.delve.parts import DiceCount, Keys, Modifier
from udom_env.games.udom.hero.system import PoolField

USUAL_TARGET = 8
_USUAL_DIE = 6

PartyPool = Annotated[
    PoolField | None, Field(description="the party's Middie pool for this approach, such as 3d8")
]


class Check(Section):
    target: Modifier = USUAL_TARGET
    system: Annotated[Literal["2d6", "middie"], AnyCase] = Field(
        default="2d6", description="2d6 against the target, or opposed Middie rolls"
    )
    force: PartyPool = None
    focus: PartyPool = None
    flow: PartyPool = None
    against: PoolField = Field(
        default=(Entry(_USUAL_DIE),) * MAX_ENTRIES, description="the dungeon's Middie pool"
    )
    ties: Annotated[middie.Ties, AnyCase] = Field(
        default="defender", description="who wins a Middie roll at a margin of 0"
    )
    two_entries: Annotated[middie.TwoEntries, AnyCase] = Field(
        default="lower", description="which result of a Middie pool of two counts"
    )

    def pool(self, approach: str, score: int) -> Pool:
        """Unless the file gives one, each point of the party's score is worth two faces a die."""
        die = Entry(min(max(_USUAL_DIE + 2 * score, 1), MAX_SIZE))
        return getattr(self, approach) or (die,) * MAX_ENTRIES

    def margin_bonus(self, modifier: int) -> int:
        """What is added to the party's Middie roll."""
        return modifier + USUAL_TARGET - self.target

    def chance(self, approach: str, score: int, modifier: int) -> Fraction:
        """Of passing, given the party's score in the approach and the opponent's modifier."""
        if self.system == "2d6":
            return _at_least(TWO_D6, self.target - score - modifier)
        margins = middie.margins(self.pool(approach, score), self.against, self.two_entries)
        return _at_least(margins, middie.least_margin(self.ties) - self.margin_bonus(modifier))


_at_least = lru_cache(maxsize=1024)(Distribution.at_least)


def _trips(value: Any) -> Any:
    if value is None:
        raise ValueError("must be a whole number or 'unlimited', not empty")
    if isinstance(value, str) and fold(value)[:1].isalpha():
        if fold(value) != "unlimited":
            raise ValueError(f"must be a whole number or 'unlimited', not {value[:40]!r}")
        return None
    return value


FaceValue = Annotated[Whole, Field(ge=0, le=MAX_FACE_VALUE)]
Tactic = Annotated[Literal["maneuver", "flee", "leave"], AnyCase]
Faces = Annotated[list[FaceValue], Field(min_length=1, max_length=MAX_FACES)]
Forbidden = Annotated[list[Tactic], OneOrMore, AsSet]
TripCount = Annotated[Whole, Field(ge=1, le=MAX_TRIPS)]
Trips = Annotated[
    TripCount | None,
    BeforeValidator(_trips, json_schema_input_type=TripCount | Literal["unlimited"]),
    PlainSerializer(lambda trips: trips or "unlimited"),
]


class Party(Section):
    size: Annotated[Whole, Field(ge=1, le=MAX_COUNT)] = 4
    morale: Annotated[Whole, Field(ge=1, le=MAX_MORALE)] = 12
    force: Modifier = 2
    focus: Modifier = 1
    flow: Modifier = 0
    members: Annotated[dict[str, Member], Field(max_length=MAX_MEMBERS), ByName] = Field(
        default_factory=dict
    )
    mutations: Keys = Field(default_factory=list)
    items: Keys = Field(default_factory=list)

    @property
    def mutant_keys(self) -> list[str]:
        return [name for name in ("members", "mutations", "items") if getattr(self, name)]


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
    victim: Annotated[Literal["last", "random"], AnyCase] = "last"


class Reward(Rewards):
    pouch: Payment = pays(1.0, "pouches", "for each pouch")
    death: Payment = pays(-5.0, "deaths", "for each rout")
    trip: Payment = pays(0.0, "new_trips", "for each trip after the first")
    kill: Payment = pays(0.0, "kills", "for each kill")
    room: Payment = pays(0.0, "rooms", "for each room explored, again on each trip")
    step: Payment = pays(0.0, "legal_actions", "for each move")
    goal: Payment = pays(0.0, "goals", "for clearing a goal")


class RulesOfPlay(Spec):
    """The keys that a Delve file shares with one for generated levels."""

    party: Party = Field(default_factory=Party)
    milton_die: Faces = Field(default=list(MILTON_DIE))
    check: Check = Field(default_factory=Check)
    trips: Trips = 3  # None is unlimited
    exit: Exit = Field(default_factory=Exit)
    retreat: Retreat = Field(default_factory=Retreat)
    maneuver: Maneuver = Field(default_factory=Maneuver)
    advancement: Advancement = Field(default_factory=Advancement)
    rout: Rout = Field(default_factory=Rout)
    reward: Reward = Field(default_factory=Reward)
    forbid: Forbidden = Field(default_factory=list)
    max_steps: StepLimit = 500
