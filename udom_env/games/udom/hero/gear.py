"""Weapons, fighting styles, armor, tools and foes, as a rules file gives them."""

from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field, PlainSerializer, PlainValidator

from udom_env.api import (
    MAX_COUNT,
    AnyCase,
    ByName,
    Count,
    Described,
    DiceSum,
    Name,
    OneOrMore,
    Section,
    Whole,
    option,
)
from udom_env.dice.middie import Entry, parse_pool
from udom_env.games.udom.hero.limits import (
    MAX_ABILITIES,
    MAX_BONUS,
    MAX_DAMAGE_DICE,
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
Damage = Annotated[
    DiceSum,
    PlainValidator(
        lambda it: DiceSum.parse(it, MAX_DAMAGE_DICE, MAX_DAMAGE_DIE, MAX_BONUS),
        json_schema_input_type=str,
    ),
    PlainSerializer(str),
]
Rank = Annotated[Whole, Field(ge=0, le=MAX_RANK)]
Bonus = Annotated[Whole, Field(ge=-MAX_BONUS, le=MAX_BONUS)]
Edge = Annotated[Whole, Field(ge=0, le=MAX_BONUS)]


class Arms(Section):
    """The four numbers of anything that strikes."""

    hints = {"to hit": "hit", "crit": "critical", "dmg": "damage", "parry": "guard"}

    hit: Bonus = option(0, "added to its attacks")
    critical: Annotated[Whole, Field(ge=1, le=MAX_COUNT)] = option(
        5, "each whole one of these in the margin adds a damage die"
    )
    damage: Damage = option(DiceSum(1, 2), "what a hit rolls, such as d8, 2d4 or d6+1")
    guard: Bonus = option(0, "taken from attacks on whoever holds it")


class Weapon(Arms, Described):
    damage: Damage = option(..., "what a hit rolls, such as d8, 2d4 or d6+1")
    style: Name | None = option(None, "the style whose die and abilities go with it")
    price: Count = option(0, "in games with a market")


class Ability(Section):
    effect: Annotated[Effect, AnyCase] = option(..., "what it does, such as block, trip or disarm")
    cost: Count = option(2, "in the style's skill points")
    rank: Annotated[Rank, Field(ge=1)] = option(
        1, "the least rank in the style at which it can be learned"
    )
    once: bool = option(False, "whether it can be used only once in a fight")


class Style(Section):
    abilities: Annotated[dict[str, Ability], Field(max_length=MAX_ABILITIES), ByName] = option(
        dict, "what the style can do, by name"
    )


class Armor(Section):
    hp: Annotated[Whole, Field(ge=0, le=MAX_HP)] = option(
        ..., "lost before the wearer's own; armor also stops criticals"
    )
    burden: Edge = option(0, "taken from Stealth and Chase checks")
    organic: bool = option(False, "whether goo eats it")
    plate: bool = option(False, "whether it stops a direct hit of goo")
    price: Count = option(0, "in games with a market")


class Tool(Section):
    """Gear or magic. For Combat, it is offered to Defense."""

    challenge: Annotated[Challenge, AnyCase] = option(
        ..., "social, combat (for Defense), stealth, chase or hardship"
    )
    offers: EntryField = option(..., "a die or a fixed number, in place of the pool's smallest die")
    organic: bool = option(False, "whether goo eats it")
    price: Count = option(0, "in games with a market")


class Foe(Described):
    hints = {"hit points": "hp", "health": "hp", "damage": "write natural: {damage: d6}"}

    hp: Annotated[Whole, Field(ge=1, le=MAX_HP)] = option(..., "with none left it is beaten")
    attack: PoolField = option(AVERAGE_POOL, "its pool for attacks")
    defense: PoolField = option(AVERAGE_POOL, "against attacks")
    first_impression: PoolField = option(AVERAGE_POOL, "against a parley")
    awareness: PoolField = option(AVERAGE_POOL, "against sneaking")
    athletics: PoolField = option(AVERAGE_POOL, "against running, and to close in")
    toughness: PoolField = option(AVERAGE_POOL, "against a menace, and to break free")
    weapon: Name | None = option(None, "what it holds, if anything")
    natural: Arms | None = option(None, "what it strikes with when it holds none")
    armor: Name | None = option(None, "what it wears, if anything")
    tactic: Annotated[
        list[Annotated[FoeMove, AnyCase]], Field(min_length=1, max_length=MAX_TACTIC), OneOrMore
    ] = option(["attack"], "its moves, over and over: attack, smash, defend or wait")
    talks: bool = option(True, "whether it will hear a parley")
    resolve: Edge = option(0, "taken from a parley until it is down to half its HP, or disarmed")


class ArmorRules(Section):
    stops_criticals: Annotated[Literal["always", "while_intact"], AnyCase] = option(
        "always", "or while_intact, when some of its HP are left"
    )


class FightRules(Section):
    defend: Edge = option(2, "added to the guard of whoever defends")
    opening: Edge = option(2, "added to an attack after a blow is fended off, or on a prone foe")
    exposed: Edge = option(2, "taken from the hero's guard after a cleave, or a brace that misses")
    heavy_dice: Annotated[Whole, Field(ge=0, le=MAX_EXTRA_DICE)] = option(
        1, "damage dice added by a smash, a cleave, a brace or a riposte"
    )
    unarmed: Arms = option(Arms, "a bash, and a foe with no weapon")
