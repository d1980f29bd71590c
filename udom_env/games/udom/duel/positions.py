"""A state as plain data, and back again with every field checked."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from udom_env.api import AnyCase, FaultAt, Whole, reading, within
from udom_env.games.udom.duel.fight.positions import FoePosition, describe_fight, parse_fight
from udom_env.games.udom.duel.fight.records import DECIDING, ENDINGS, WON
from udom_env.games.udom.duel.rules import State
from udom_env.games.udom.duel.schema import DuelSpec


class Position(FoePosition):
    phase: Annotated[Literal["fighting", "won", "talked down", "fled", "down"], AnyCase] = (
        "fighting"
    )
    hp: Whole | None = None
    armor: Whole | None = None


def describe(spec: DuelSpec, state: State) -> dict[str, Any]:
    fight = state.fight
    hero = {"hp": int(fight.hp), "armor": int(fight.armor)}
    if fight.stage == DECIDING:
        return {"phase": "fighting", **hero, **describe_fight(spec.pairing, fight)}
    return {"phase": ENDINGS[fight.stage - WON], **hero}


def parse(spec: DuelSpec, data: Mapping[str, Any], state: State) -> None:
    """Fill a zeroed state."""
    with reading(Position, data) as position:
        fight, alive = state.fight, position.phase != "down"
        fight.hp = within(position.hp, int(alive), (spec.full_hp - spec.wounds) * alive, "hp")
        fight.armor = within(position.armor, 0, spec.full_armor * alive, "armor")
        if position.phase == "fighting":
            parse_fight(spec.pairing, position, fight)
        elif stray := sorted(position.model_fields_set & FoePosition.model_fields.keys()):
            raise FaultAt((stray[0],), f"must be left out when the phase is {position.phase!r}")
        else:
            fight.stage = WON + ENDINGS.index(position.phase)
