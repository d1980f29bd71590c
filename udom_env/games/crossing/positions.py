"""A state as plain data, and back again with every field checked."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from udom_env.engine.positions import reading, within
from udom_env.files.fields import AnyCase, FaultAt, Whole
from udom_env.games.crossing.records import ARRIVED, DECIDING, PERISHED, RETURNED
from udom_env.games.crossing.schema import CrossingSpec
from udom_env.games.crossing.whereabouts import Whereabouts, describe_journey, parse_journey

_STAGES = {"travelling": DECIDING, "arrived": ARRIVED, "returned": RETURNED, "dead": PERISHED}
_PHASES = {stage: phase for phase, stage in _STAGES.items()}


class Position(Whereabouts):
    phase: Annotated[Literal["travelling", "arrived", "returned", "dead"], AnyCase] = "travelling"
    hp: Whole | None = None
    armor: Whole | None = None
    gel: Whole = 0


def describe(spec: CrossingSpec, state: Any) -> dict[str, Any]:
    journey = state.journey
    counts = {key: int(journey[key]) for key in ("hp", "armor", "gel")}
    under_way = journey.stage == DECIDING
    where = describe_journey(spec, list(spec.route), journey) if under_way else {}
    return {"phase": _PHASES[journey.stage], **counts, **where}


def parse(spec: CrossingSpec, data: Mapping[str, Any], state: Any) -> None:
    """Fill a zeroed state."""
    with reading(Position, data) as position:
        _parse(spec, position, state.journey)


def _parse(spec: CrossingSpec, position: Position, journey: Any) -> None:
    armor, alive = spec.armor_of(spec.sheet), position.phase != "dead"
    journey.stage = _STAGES[position.phase]
    journey.hp = within(position.hp, int(alive), spec.hp_of(spec.sheet) * alive, "hp")
    journey.armor = within(position.armor, 0, armor.hp * alive, "armor")
    journey.gel = within(position.gel, 0, spec.journey.tins * alive, "gel")
    if journey.stage == DECIDING:
        parse_journey(spec, list(spec.route), armor.plate, position, journey)
        return
    for key in Whereabouts.model_fields:
        if getattr(position, key) is not None:
            raise FaultAt((key,), f"must be empty when the phase is {position.phase!r}")
