"""A journey as plain data, and back again with every field checked."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from udom_env.engine.positions import place_of, within
from udom_env.files.fields import AnyCase, FaultAt, Name, Section, Whole
from udom_env.games.crossing.records import DRIED
from udom_env.games.crossing.surface import DRYNESS, SurfaceSpec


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
