"""The sections of a Delve file that set the rules of play, whatever the dungeon."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer

from udom_env.files.common import MAX_COUNT, AsSet, Count, Payment, Penalty, StepLimit
from udom_env.files.fields import AnyCase, ByName, OneOrMore, Section, Whole
from udom_env.files.names import fold
from udom_env.games.delve.checks import Check
from udom_env.games.delve.limits import (
    MAX_FACE_VALUE,
    MAX_FACES,
    MAX_MEMBERS,
    MAX_MORALE,
    MAX_TRIPS,
    MILTON_DIE,
)
from udom_env.games.delve.mutants.personality import Member
from udom_env.games.delve.parts import DiceCount, Extensible, Keys, Modifier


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


class Party(Extensible):
    OPTIONAL = ("members", "mutations", "items")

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


class Rout(Extensible):
    OPTIONAL = ("victim",)

    drop_gold: bool = False
    victim: Annotated[Literal["last", "random"], AnyCase] = "last"


class Reward(Extensible):
    OPTIONAL = ("goal",)

    pouch: Payment = 1.0
    death: Payment = -5.0
    trip: Payment = 0.0
    kill: Payment = 0.0
    room: Payment = 0.0
    step: Payment = 0.0
    illegal: Penalty = 0.0
    goal: Payment = 0.0


class RulesOfPlay(Section):
    """A schema's last base gives its first keys. Their order is part of the rules' digest."""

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
