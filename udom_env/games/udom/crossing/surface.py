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
    option,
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
    blow: DamageDie = option(Entry(3), "a direct hit rolls one of these for each size")
    diet: Annotated[list[Annotated[Food, AnyCase]], OneOrMore, Field(max_length=3)] = option(
        list(FOODS), "it eats its size of the first that it can reach: rations, leather, flesh"
    )
    growth: Annotated[Whole, Field(ge=0, le=MAX_GOO_SIZE)] = option(1, "size gained with each meal")
    hiding: PoolField = option(
        parse_pool("d4 d4 d6"), "rolled against the hero's Stealth when it lurks"
    )
    speed: PoolField = option(
        parse_pool("d1 d2 d2"), "rolled against the hero's Chase when it is on the ground"
    )
    grip: PoolField = option(
        parse_pool("d2 d2 d4"), "rolled against the hero's Hardship when it is scraped"
    )
    heat: Amount = option(1, "HP that burning it gives back, for each size")
    gel: Amount = option(1, "tins that it fills, for each size")


class GooRules(Section):
    max_size: Annotated[Whole, Field(ge=1, le=MAX_GOO_SIZE)] = option(3, "it grows no larger")
    creep: Watches = option(2, "watches that splatter takes to get inside plate")
    immune: Annotated[list[Material], OneOrMore, AsSet] = option(
        ["stone", "wood"], "what it cannot eat"
    )
    kinds: Annotated[dict[str, GooKind], Field(max_length=MAX_KINDS), ByName] = option(
        dict, "by name"
    )


class Source(Section):
    """Where goo comes from: the weights of its kinds, and of its sizes from 1 up."""

    kinds: Weights = option(dict, "which goo: names and their weights")
    sizes: Annotated[list[Weight], OneOrMore, Field(max_length=MAX_GOO_SIZE)] = option(
        [Fraction(1)], "the weights of sizes, from 1 up"
    )


class Weather(Source):
    gobs: Chance = option(Fraction(0), "the chance that a gob falls in a watch")
    hits: Chance = option(Fraction(1, 3), "the chance that a gob hits the hero")
    drying: Annotated[Whole, Field(ge=0, le=2)] = option(
        0, "steps from wet to tacky to dried, in a watch"
    )
    next: Weights = option(dict, "the next watch's weather: names and weights")


class Terrain(Source):
    lurkers: Chance = option(
        Fraction(0),
        "the chance of lurking goo; above 0 the ground is damp, and goo on it never dries",
    )
    detour: Watches = option(1, "watches that the drier way adds, unless a stretch says")


class Burning(Section):
    wet: Watches = option(2, "watches for wet goo")
    tacky: Watches = option(1, "watches for tacky goo")
    dried: Watches = option(0, "watches for dried goo")


class Harvesting(Section):
    wet: Watches = option(2, "watches for wet goo")
    tacky: Watches = option(1, "watches for tacky goo")
    dried: Watches = option(1, "watches for dried goo")


class JourneyRules(Section):
    rations: Annotated[Whole, Field(ge=0, le=MAX_RATIONS)] = option(8, "one is eaten each watch")
    hunger: Annotated[Amount, Field(ge=1)] = option(1, "HP lost in a watch with no ration")
    pack: Material = option("hide", "what holds the rations; goo cannot get into wood or stone")
    tins: Annotated[Whole, Field(ge=0, le=MAX_TINS)] = option(
        4, "the most gel that the hero can carry"
    )
    weather: Name | None = option(None, "at the start")
    burn: Burning = option(Burning, "watches that goo takes to burn")
    harvest: Harvesting = option(
        Harvesting, "watches that goo takes to dry on the slate and be tinned"
    )


class Stretch(Section):
    terrain: Name = option(
        ..., "heath, rock, forest, swamp, wetland, tidal flat, river bank, or your own"
    )
    shelter: Material | None = option(
        None, "stone, wood or hide; goo eats through what is not in goo.immune"
    )
    detour: Watches | None = option(None, "watches that the drier way adds; 0 if there is none")


Stretches = Annotated[dict[str, Stretch], Field(max_length=MAX_STRETCHES), ByName]


@cache
def _catalogue() -> Any:
    return merged(shipped(), read_document(Path(__file__).with_name("surface.yaml")).data)


class SurfaceSpec(UdomSpec):
    goo: GooRules = option(GooRules, "what goo does, and its kinds")
    weather: Annotated[dict[str, Weather], Field(max_length=MAX_WEATHERS), ByName] = option(
        dict, "kinds of weather, by name"
    )
    terrains: Annotated[dict[str, Terrain], Field(max_length=MAX_ENTRIES), ByName] = option(
        dict, "kinds of ground, by name"
    )
    journey: JourneyRules = option(
        JourneyRules, "what the hero carries, and how many watches work takes"
    )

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
            weather.next = weathers.resolve_keys(weather.next, ("weather", name, "next"))
            if weather.next and not any(weather.next.values()):
                raise FaultAt(("weather", name, "next"), "needs a weight above 0")
        for name, terrain in self.terrains.items():
            self._check_source(terrain, terrain.lurkers, ("terrains", name))
        return self

    def _check_source(self, source: Source, chance: Fraction, path: KeyPath) -> None:
        kinds = Names("kind of goo", self.goo.kinds)
        source.kinds = kinds.resolve_keys(source.kinds, (*path, "kinds"))
        for part, weights in (("kinds", source.kinds.values()), ("sizes", source.sizes)):
            if chance and not any(weights):
                raise FaultAt((*path, part), "needs a weight above 0, since goo can come from here")
