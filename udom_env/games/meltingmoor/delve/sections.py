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
    option,
    pays,
)
from udom_env.dice import middie
from udom_env.dice.exact import TWO_D6
from udom_env.dice.middie import MAX_ENTRIES, MAX_SIZE, Entry, Pool
from udom_env.games.meltingmoor.delve.house.schema import HouseRules
from udom_env.games.meltingmoor.delve.kit import Member
from udom_env.games.meltingmoor.delve.parts import HOUSE_RULE_HINT, DiceCount, Keys, Modifier
from udom_env.games.meltingmoor.limits import (
    MAX_FACE_VALUE,
    MAX_FACES,
    MAX_MEMBERS,
    MAX_MORALE,
    MAX_TRIPS,
    MILTON_DIE,
)
from udom_env.games.udom.hero.system import PoolField

USUAL_TARGET = 8
_USUAL_DIE = 6

PartyPool = Annotated[
    PoolField | None, Field(description="the party's Middie pool for this approach, such as 3d8")
]


class Check(Section):
    target: Modifier = option(USUAL_TARGET, "the total that passes")
    system: Annotated[Literal["2d6", "middie"], AnyCase] = option(
        "2d6", "2d6 against the target, or opposed Middie rolls"
    )
    force: PartyPool = None
    focus: PartyPool = None
    flow: PartyPool = None
    against: PoolField = option((Entry(_USUAL_DIE),) * MAX_ENTRIES, "the dungeon's Middie pool")
    ties: Annotated[middie.Ties, AnyCase] = option(
        "defender", "who wins a Middie roll at a margin of 0"
    )
    two_entries: Annotated[middie.TwoEntries, AnyCase] = option(
        "lower", "which result of a Middie pool of two counts"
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
    size: Annotated[Whole, Field(ge=1, le=MAX_COUNT)] = option(4, "PCs; one dies in each rout")
    morale: Annotated[Whole, Field(ge=1, le=MAX_MORALE)] = option(12, "full Morale at the start")
    force: Modifier = option(2, "added to checks by Force")
    focus: Modifier = option(1, "added to checks by Focus")
    flow: Modifier = option(0, "added to checks by Flow")
    members: Annotated[dict[str, Member], Field(max_length=MAX_MEMBERS), ByName] = option(
        dict, "the PCs by name, as in {Brack: {force: 3, negative: rash}}"
    )
    mutations: Keys = option(list, "one for each PC in order, as in [bat wings, carapace]")
    items: Keys = option(list, "magic items that the party starts with, as in [ember wand]")

    @property
    def mutant_keys(self) -> list[str]:
        return [name for name in ("members", "mutations", "items") if getattr(self, name)]


class Exit(Section):
    reset_rooms: bool = option(True, "every room is unexplored again")
    restock: bool = option(False, "every monster, obstacle and treasure is back")


class Retreat(Section):
    to: Annotated[Literal["outside", "corridor"], AnyCase] = option(
        "outside", "outside ends the trip; corridor only leaves the room"
    )
    before_strike: bool = option(False, "the party may get away ahead of each blow")


class Maneuver(Section):
    weaken: Count = option(1, "Power lost on a pass")
    backfire: Count = option(1, "Power gained on a miss")
    min_power: DiceCount = option(0, "the lowest that Power can fall")
    max_rise: DiceCount = option(3, "how far Power can climb above its listed value")


class Advancement(Section):
    feat: Count = option(1, "Morale gained by a feat")
    death: Count = option(2, "full Morale lost in a rout")
    max_gain: Count = option(8, "how far full Morale can climb above party.morale")


class Rout(Section):
    drop_gold: bool = option(False, "this trip's pouches are lost too")
    victim: Annotated[Literal["last", "random"], AnyCase] = option(
        "last", "who dies: the last living PC in the party's order, or a random one"
    )


class Reward(Rewards):
    pouch: Payment = pays(1.0, "pouches", "for each pouch")
    death: Payment = pays(-5.0, "deaths", "for each rout")
    trip: Payment = pays(0.0, "new_trips", "for each trip after the first")
    kill: Payment = pays(0.0, "kills", "for each kill")
    room: Payment = pays(0.0, "rooms", "for each room explored, again on each trip")
    step: Payment = pays(0.0, "legal_actions", "for each move")
    goal: Payment = pays(0.0, "goals", "for clearing a goal")


_WISHES = (
    *("rest", "resting", "torch", "torches", "light", "darkness", "ration", "food", "hunger"),
    *("supplies", "initiative", "surprise", "reaction", "reaction roll", "flee", "fleeing"),
    *("morale check", "healing", "heal", "camp", "fatigue", "time", "clock", "critical", "noise"),
    *("alarm", "rule", "custom rules", "optional rules"),
)
WISH_HINTS = dict.fromkeys(_WISHES, HOUSE_RULE_HINT)
HouseRulesKey = Annotated[
    HouseRules, Field(description="counters, actions and triggers of your own")
]


class RulesOfPlay(Spec):
    """The keys that a Delve file shares with one for generated levels."""

    hints = WISH_HINTS | {"players": "party", "characters": "party", "delves": "trips"}

    party: Party = option(Party, "the player's characters, who share one Morale")
    milton_die: Faces = option(list(MILTON_DIE), "what each face of a Milton Die counts")
    check: Check = option(Check, "2d6, plus the party's approach, plus the opponent's modifier")
    trips: Trips = option(3, "how often the party may go in: a number, or unlimited")
    exit: Exit = option(Exit, "what happens to the dungeon between trips")
    retreat: Retreat = option(Retreat, "running from a fight or an obstacle")
    maneuver: Maneuver = option(
        Maneuver, "a check made in place of an attack, to change a monster's Power"
    )
    advancement: Advancement = option(Advancement, "how full Morale changes")
    rout: Rout = option(Rout, "when Morale runs out, a PC dies and the trip ends")
    reward: Reward = option(Reward, "the score, which agents try to raise")
    forbid: Forbidden = option(
        list, "tactics to rule out: maneuver, flee (a room), leave (between rooms)"
    )
    house_rules: HouseRulesKey = Field(default_factory=HouseRules)
    max_steps: StepLimit = 500
