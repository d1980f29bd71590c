"""A journey as plain data, and back again with every field checked."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from udom_env.api import AnyCase, FaultAt, Name, Section, Whole, place_of, reading, within
from udom_env.games.udom.crossing.records import ARRIVED, DECIDING, DRIED, PERISHED, RETURNED
from udom_env.games.udom.crossing.rules import State
from udom_env.games.udom.crossing.schema import CrossingSpec
from udom_env.games.udom.crossing.surface import DRYNESS, SurfaceSpec


class GooPosition(Section):
    kind: Name
    size: Whole = 1
    dryness: Annotated[Literal["wet", "tacky", "dried"], AnyCase] = "wet"
    clings: bool = False
    creep: Whole = 0


class Whereabouts(Section):
    """What is left out is as at the start of the journey."""

    at: Name | None = None  # a stretch; left out, the mouth of the cave
    rations: Whole | None = None
    weather: Name | None = None
    goo: GooPosition | None = None


def describe_journey(spec: SurfaceSpec, stretches: Sequence[str], journey: Any) -> dict[str, Any]:
    goo = journey.goo
    return {
        "at": stretches[journey.at - 1] if journey.at else None,
        "rations": int(journey.rations),
        "weather": list(spec.weather)[journey.weather],
        "goo": {
            "kind": list(spec.goo.kinds)[goo.kind],
            "size": int(goo.mass),
            "dryness": DRYNESS[goo.dryness],
            "clings": bool(goo.clings),
            "creep": int(goo.creep),
        }
        if goo.mass
        else None,
    }


def parse_journey(
    spec: SurfaceSpec, stretches: Sequence[str], plate: bool, given: Whereabouts, journey: Any
) -> None:
    """Fill all but the hero's HP, armor and gel. Raises FaultAt."""
    weathers = list(spec.weather)
    weather = given.weather or spec.journey.weather or weathers[0]
    journey.weather = place_of(weather, weathers, "weather", ("weather",))
    journey.at = 1 + place_of(given.at, stretches, "stretch", ("at",)) if given.at else 0
    journey.rations = within(given.rations, 0, spec.journey.rations, "rations")
    if given.goo is None:
        return
    goo, clings = journey.goo, given.goo.clings
    goo.kind = place_of(given.goo.kind, list(spec.goo.kinds), "kind of goo", ("goo", "kind"))
    goo.mass = within(given.goo.size, 1, spec.goo.max_size, "goo", "size")
    goo.dryness, goo.clings = DRYNESS.index(given.goo.dryness), clings
    goo.creep = within(given.goo.creep, 0, spec.goo.creep * (plate and clings), "goo", "creep")
    if clings and goo.dryness == DRIED:
        raise FaultAt(("goo", "clings"), "dried goo is dead, and cannot cling")


_STAGES = {"travelling": DECIDING, "arrived": ARRIVED, "returned": RETURNED, "dead": PERISHED}
_PHASES = {stage: phase for phase, stage in _STAGES.items()}


class Position(Whereabouts):
    phase: Annotated[Literal["travelling", "arrived", "returned", "dead"], AnyCase] = "travelling"
    hp: Whole | None = None
    armor: Whole | None = None
    gel: Whole = 0


def describe(spec: CrossingSpec, state: State) -> dict[str, Any]:
    journey = state.journey
    counts = {key: int(journey[key]) for key in ("hp", "armor", "gel")}
    under_way = journey.stage == DECIDING
    where = describe_journey(spec, list(spec.route), journey) if under_way else {}
    return {"phase": _PHASES[journey.stage], **counts, **where}


def parse(spec: CrossingSpec, data: Mapping[str, Any], state: State) -> None:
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
