"""Weapons, fighting styles, armor, tools and foes, as a rules file gives them."""

from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from udom_env.api import MAX_COUNT, AnyCase, ByName, Count, Name, OneOrMore, Section, Whole
from udom_env.dice.middie import Entry, parse_pool
from udom_env.games.udom.hero.limits import (
    MAX_ABILITIES,
    MAX_BONUS,
    MAX_DAMAGE_DIE,
    MAX_EXTRA_DICE,
    MAX_HP,
    MAX_RANK,
    MAX_TACTIC,
)
from udom_env.games.udom.hero.system import Challenge, EntryField, PoolField

Effect = Literal[
    "block",
    "bash",
    "riposte",
    "reach",
    "trip",
    "brace",
    "cleave",
    "sunder",
    "menace",
    "entangle",
    "disarm",
    "choke",
]
FoeMove = Literal["attack", "smash", "defend", "wait"]
EFFECTS: tuple[Effect, ...] = get_args(Effect)
FOE_MOVES: tuple[FoeMove, ...] = get_args(FoeMove)
AVERAGE_POOL = parse_pool("d4 d4 d6")


def _damage_die(die: Entry) -> Entry:
    if die.fixed or die.size > MAX_DAMAGE_DIE:
        raise ValueError(f"must be a die from d1 to d{MAX_DAMAGE_DIE}, not {die}")
    return die


DamageDie = Annotated[EntryField, AfterValidator(_damage_die)]
Rank = Annotated[Whole, Field(ge=0, le=MAX_RANK)]
Bonus = Annotated[Whole, Field(ge=-MAX_BONUS, le=MAX_BONUS)]
Edge = Annotated[Whole, Field(ge=0, le=MAX_BONUS)]


class Arms(Section):
    """The four numbers of anything that strikes."""

    hit: Bonus = 0
    critical: Annotated[Whole, Field(ge=1, le=MAX_COUNT)] = 5
    damage: DamageDie = Entry(2)
    guard: Bonus = 0


class Weapon(Arms):
    damage: DamageDie
    style: Name | None = None
    price: Count = 0


class Ability(Section):
    effect: Annotated[Effect, AnyCase]
    cost: Count = 2  # in its style's skill points
    rank: Annotated[Rank, Field(ge=1)] = 1  # the least in its style
    once: bool = False  # in each fight


class Style(Section):
    abilities: Annotated[dict[str, Ability], Field(max_length=MAX_ABILITIES), ByName] = Field(
        default_factory=dict
    )


class Armor(Section):
    hp: Annotated[Whole, Field(ge=0, le=MAX_HP)]  # with 0 it is clothing, and stops no critical
    burden: Edge = 0  # taken from Stealth and Chase margins
    organic: bool = False  # goo eats it
    plate: bool = False  # it stops a direct hit of goo
    price: Count = 0


class Tool(Section):
    """Gear or magic. For Combat, it is offered to Defense."""

    challenge: Annotated[Challenge, AnyCase]
    offers: EntryField
    organic: bool = False
    price: Count = 0


class Foe(Section):
    hp: Annotated[Whole, Field(ge=1, le=MAX_HP)]
    attack: PoolField = AVERAGE_POOL
    defense: PoolField = AVERAGE_POOL
    first_impression: PoolField = AVERAGE_POOL
    awareness: PoolField = AVERAGE_POOL
    athletics: PoolField = AVERAGE_POOL
    toughness: PoolField = AVERAGE_POOL
    weapon: Name | None = None
    natural: Arms | None = None  # what it strikes with when it holds no weapon
    armor: Name | None = None
    tactic: Annotated[
        list[Annotated[FoeMove, AnyCase]], Field(min_length=1, max_length=MAX_TACTIC), OneOrMore
    ] = Field(default=["attack"])
    talks: bool = True
    resolve: Edge = 0  # taken from a parley's margin until it is shaken


class ArmorRules(Section):
    stops_criticals: Annotated[Literal["always", "while_intact"], AnyCase] = "always"


class FightRules(Section):
    defend: Edge = 2  # added to the guard of whoever defends
    opening: Edge = 2  # added to an attack that follows one
    exposed: Edge = 2  # taken from the hero's guard
    heavy_dice: Annotated[Whole, Field(ge=0, le=MAX_EXTRA_DICE)] = 1  # added by a heavy blow
    unarmed: Arms = Field(default_factory=Arms)
