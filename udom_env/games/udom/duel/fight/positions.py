"""A fight in which the hero decides, as plain data, and back again with every field checked."""

from typing import Annotated, Any, Literal

from pydantic import Field

from udom_env.api import (
    AnyCase,
    FaultAt,
    Name,
    Names,
    OneOrMore,
    Section,
    Whole,
    members_of,
    within,
)
from udom_env.games.udom.duel.fight.records import HOLDS, Fight
from udom_env.games.udom.duel.fight.tables import Pairing


class FoePosition(Section):
    """All but the hero's HP and armor. What is left out is as at the start of the fight."""

    foe_hp: Whole | None = None
    foe_armor: Whole | None = None
    beat: Whole = 1
    hold: Annotated[Literal["free", "prone", "at bay", "entangled"], AnyCase] = "free"
    opening: bool = False
    disarmed: bool = False
    sundered: bool = False
    spent: Annotated[list[Name], OneOrMore] = Field(default_factory=list)


def describe_fight(pairing: Pairing, fight: Fight) -> dict[str, Any]:
    return {
        "foe_hp": int(fight.foe_hp),
        "foe_armor": int(fight.foe_armor),
        "beat": int(fight.beat) + 1,
        "hold": HOLDS[fight.hold],
        **{name: bool(fight[name]) for name in ("opening", "disarmed", "sundered")},
        "spent": members_of(fight.spent, pairing.abilities),
    }


def parse_fight(pairing: Pairing, position: FoePosition, fight: Fight) -> None:
    """Fill a zeroed fight. Raises FaultAt."""
    foe, armor = pairing.foe, pairing.spec.armor_of(pairing.foe).hp
    if position.disarmed and not foe.weapon:
        raise FaultAt(("disarmed",), f"{pairing.foe_name!r} holds no weapon")
    if position.sundered and not armor:
        raise FaultAt(("sundered",), f"{pairing.foe_name!r} wears no armor")
    fight.foe_hp = within(position.foe_hp, 1, foe.hp, "foe_hp")
    fight.foe_armor = within(position.foe_armor, 0, 0 if position.sundered else armor, "foe_armor")
    fight.beat = within(position.beat, 1, len(foe.tactic), "beat") - 1
    fight.hold, fight.opening = HOLDS.index(position.hold), position.opening
    fight.disarmed, fight.sundered = position.disarmed, position.sundered
    once = Names("once-a-fight ability", (n for n, it in pairing.abilities.items() if it.once))
    for name in position.spent:
        fight.spent |= 1 << list(pairing.abilities).index(once.resolve(name, ("spent",)))
