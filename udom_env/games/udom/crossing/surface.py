"""The part of a rules file that describes the surface, which Crossing and Caves share."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from udom_env.api import (
    AnyCase,
    AsSet,
    ByName,
    Chance,
    FaultAt,
    KeyPath,
    Name,
    Names,
    OneOrMore,
    Section,
    Weight,
    Whole,
    read_document,
)
from udom_env.dice.middie import Entry, parse_pool
from udom_env.games.udom.hero.catalogue import merged, shipped
from udom_env.games.udom.hero.gear import DamageDie
from udom_env.games.udom.hero.limits import MAX_ENTRIES
from udom_env.games.udom.hero.schema import UdomSpec
from udom_env.games.udom.hero.system import PoolField

MAX_STRETCHES = 30
MAX_KINDS = 12  # of goo
MAX_WEATHERS = 8
MAX_GOO_SIZE = 6
MAX_RATIONS = 200
MAX_TINS = 100
MAX_WATCHES = 20  # that one action takes
MAX_BITE = 100  # and every other amount of harm or heat
MAX_POOLS = 4_896  # that heroes can come to roll in one challenge


Action = Literal["press on", "detour", "wait", "burn", "harvest", "scrape", "turn back"]
Tactic = Literal["detour", "wait", "burn", "harvest", "scrape", "turn back"]
Food = Literal["rations", "leather", "flesh"]
Material = Annotated[Literal["stone", "wood", "hide"], AnyCase]

ACTIONS: tuple[Action, ...] = get_args(Action)
FOODS: tuple[Food, ...] = get_args(Food)
DRYNESS = ("wet", "tacky", "dried")

Amount = Annotated[Whole, Field(ge=0, le=MAX_BITE)]
Watches = Annotated[Whole, Field(ge=0, le=MAX_WATCHES)]
Weights = Annotated[dict[str, Weight], ByName]


class GooKind(Section):
    blow: DamageDie = Entry(3)  # a direct hit rolls one for each size
    diet: Annotated[list[Annotated[Food, AnyCase]], OneOrMore, Field(max_length=3)] = Field(
        default=list(FOODS)
    )
    growth: Annotated[Whole, Field(ge=0, le=MAX_GOO_SIZE)] = 1
    hiding: PoolField = parse_pool("d4 d4 d6")
    speed: PoolField = parse_pool("d1 d2 d2")
    grip: PoolField = parse_pool("d2 d2 d4")
    heat: Amount = 1  # for each size, as is the gel
    gel: Amount = 1


class GooRules(Section):
    max_size: Annotated[Whole, Field(ge=1, le=MAX_GOO_SIZE)] = 3
    creep: Watches = 2
    immune: Annotated[list[Material], OneOrMore, AsSet] = Field(default=["stone", "wood"])
    kinds: Annotated[dict[str, GooKind], Field(max_length=MAX_KINDS), ByName] = Field(
        default_factory=dict
    )


class Source(Section):
    """Where goo comes from: the weights of its kinds, and of its sizes from 1 up."""

    kinds: Weights = Field(default_factory=dict)
    sizes: Annotated[list[Weight], OneOrMore, Field(max_length=MAX_GOO_SIZE)] = Field(
        default=[Fraction(1)]
    )


class Weather(Source):
    gobs: Chance = Fraction(0)
    hits: Chance = Fraction(1, 3)
    drying: Annotated[Whole, Field(ge=0, le=2)] = 0
    next: Weights = Field(default_factory=dict)  # left empty, it never changes


class Terrain(Source):
    lurkers: Chance = Fraction(0)  # above 0, the ground is damp
    detour: Watches = 1


class Burning(Section):
    wet: Watches = 2
    tacky: Watches = 1
    dried: Watches = 0


class Harvesting(Section):
    wet: Watches = 2
    tacky: Watches = 1
    dried: Watches = 1


class JourneyRules(Section):
    rations: Annotated[Whole, Field(ge=0, le=MAX_RATIONS)] = 8
    hunger: Annotated[Amount, Field(ge=1)] = 1
    pack: Material = "hide"
    tins: Annotated[Whole, Field(ge=0, le=MAX_TINS)] = 4
    weather: Name | None = None  # at the start; left out, the first that is listed
    burn: Burning = Field(default_factory=Burning)
    harvest: Harvesting = Field(default_factory=Harvesting)


class Stretch(Section):
    terrain: Name
    shelter: Material | None = None
    detour: Watches | None = None  # the terrain's, unless given


Stretches = Annotated[dict[str, Stretch], Field(max_length=MAX_STRETCHES), ByName]


@cache
def _catalogue() -> Any:
    return merged(shipped(), read_document(Path(__file__).with_name("surface.yaml")).data)


class SurfaceSpec(UdomSpec):
    goo: GooRules = Field(default_factory=GooRules)
    weather: Annotated[dict[str, Weather], Field(max_length=MAX_WEATHERS), ByName] = Field(
        default_factory=dict
    )
    terrains: Annotated[dict[str, Terrain], Field(max_length=MAX_ENTRIES), ByName] = Field(
        default_factory=dict
    )
    journey: JourneyRules = Field(default_factory=JourneyRules)

    @classmethod
    def shipped_catalogue(cls) -> Mapping[str, Any]:
        catalogue: Mapping[str, Any] = _catalogue()
        return catalogue

    def detour_of(self, stretch: Stretch) -> int:
        """The watches that the drier way adds, or 0 where there is none."""
        terrain = self.terrains[stretch.terrain]
        watches = terrain.detour if stretch.detour is None else stretch.detour
        return watches if terrain.lurkers else 0

    def check_stretches(self, stretches: Mapping[str, Stretch], path: KeyPath) -> None:
        terrains = Names("terrain", self.terrains)
        for name, stretch in stretches.items():
            stretch.terrain = terrains.resolve(stretch.terrain, (*path, name, "terrain"))
            if stretch.detour and not self.terrains[stretch.terrain].lurkers:
                cause = f"no goo lurks in {stretch.terrain!r}, so there is nothing to go round"
                raise FaultAt((*path, name, "detour"), cause)

    @model_validator(mode="after")
    def _check_surface(self) -> Self:
        if not self.weather:
            raise FaultAt(("weather",), "must not be empty")
        weathers, given = Names("weather", self.weather), self.journey.weather
        if given is not None:
            self.journey.weather = weathers.resolve(given, ("journey", "weather"))
        for name, weather in self.weather.items():
            self._check_source(weather, weather.gobs, ("weather", name))
            weather.next = _resolved(weathers, weather.next, ("weather", name, "next"))
            if weather.next and not any(weather.next.values()):
                raise FaultAt(("weather", name, "next"), "needs a weight above 0")
        for name, terrain in self.terrains.items():
            self._check_source(terrain, terrain.lurkers, ("terrains", name))
        return self

    def _check_source(self, source: Source, chance: Fraction, path: KeyPath) -> None:
        kinds = Names("kind of goo", self.goo.kinds)
        source.kinds = _resolved(kinds, source.kinds, (*path, "kinds"))
        for key, weights in (("kinds", source.kinds.values()), ("sizes", source.sizes)):
            if chance and not any(weights):
                raise FaultAt((*path, key), "needs a weight above 0, since goo can come from here")


def _resolved(names: Names, weights: Mapping[str, Fraction], path: KeyPath) -> dict[str, Fraction]:
    return {names.resolve(name, (*path, name)): weight for name, weight in weights.items()}
