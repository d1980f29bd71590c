"""From the surface in a checked file to the tables of the journey sub-game."""

from collections import defaultdict
from collections.abc import Collection
from fractions import Fraction
from typing import Any

from udom_env.api import DiceTables, Distribution, coin, pools
from udom_env.dice.middie import Pool
from udom_env.games.udom.crossing.records import (
    EDIBLE,
    IMMUNE,
    KIND_SPAN,
    NOTHING,
    OPEN_SKY,
    RATIONS,
)
from udom_env.games.udom.crossing.surface import ACTIONS, FOODS, Source, Stretch, SurfaceSpec
from udom_env.games.udom.hero.character import Build
from udom_env.games.udom.hero.system import PLAIN_SKILLS, Challenge


class Checks:
    """Numbers the pools that heroes roll. Once all are in, it lays out checks against them."""

    def __init__(self, spec: SurfaceSpec, dice: DiceTables) -> None:
        self._spec, self._dice = spec, dice
        self._pools: dict[Challenge, dict[tuple[Pool, int], int]] = {it: {} for it in PLAIN_SKILLS}
        self._laid: dict[tuple[Challenge, Pool], tuple[list[int], list[float]]] = {}

    def number(self, hero: Build, challenge: Challenge) -> int:
        known, spec = self._pools[challenge], self._spec
        return known.setdefault(
            (spec.pool(hero, challenge), spec.bonus(hero, challenge)), len(known)
        )

    def against(self, challenge: Challenge, pool: Pool) -> tuple[list[int], list[float]]:
        """The dice table and the chance of a check, by the number of the hero's pool."""
        if (challenge, pool) not in self._laid:
            middie = self._spec.middie
            chances = [middie.chance(own, pool, bonus) for own, bonus in self._pools[challenge]]
            tables = [self._dice.add(coin(chance)) for chance in chances]
            self._laid[challenge, pool] = tables, list(map(float, chances))
        return self._laid[challenge, pool]

    def margins(self, challenge: Challenge, pool: Pool) -> list[int]:
        """The dice table of a check's margin, bonus included, by the number of the hero's pool."""
        middie, pools = self._spec.middie, self._pools[challenge]
        return [self._dice.add(middie.margins(own, pool).mapped(it.__add__)) for own, it in pools]

    def fill(self, row: Any, challenge: Challenge, pool: Pool) -> None:
        tables, _ = self.against(challenge, pool)
        row[: len(tables)] = tables


def fill_land(
    land: Any, spec: SurfaceSpec, forbid: Collection[str], checks: Checks, dice: DiceTables
) -> None:
    journey, weathers = spec.journey, list(spec.weather)
    land.first_weather = weathers.index(journey.weather or weathers[0])
    land.max_size, land.creep = spec.goo.max_size, spec.goo.creep
    land.rations, land.hunger, land.tins = journey.rations, journey.hunger, journey.tins
    land.boxed = journey.pack in spec.goo.immune
    land.forbidden = sum(1 << number for number, name in enumerate(ACTIONS) if name in forbid)
    land.burning = [watches for _, watches in journey.burn]
    land.harvesting = [watches for _, watches in journey.harvest]
    for (name, weather), record in zip(spec.weather.items(), land.weathers, strict=False):
        record["gobs"] = dice.add(_goo_table(spec, weather, weather.gobs, weather.hits))
        following = weather.next or {name: Fraction(1)}
        numbered = {weathers.index(it): weight for it, weight in following.items()}
        record["next"], record["drying"] = dice.add(Distribution.weighted(numbered)), weather.drying
    for kind, record in zip(spec.goo.kinds.values(), land.kinds, strict=False):
        diet = [RATIONS + FOODS.index(food) for food in kind.diet]
        record["diet"] = diet + [NOTHING] * (len(FOODS) - len(diet))
        record["growth"], record["heat"], record["gel"] = kind.growth, kind.heat, kind.gel
        for size, blow in enumerate(pools(kind.blow.faces, spec.goo.max_size)):
            record["blows"][size] = dice.add(blow)
        checks.fill(record["hiding"], "stealth", kind.hiding)
        checks.fill(record["speed"], "chase", kind.speed)
        checks.fill(record["grip"], "hardship", kind.grip)


def _goo_table(spec: SurfaceSpec, source: Source, chance: Fraction, hits: Fraction) -> Distribution:
    """Whether goo comes, its kind, its size and whether it hits, in one roll."""
    kinds, weights = list(spec.goo.kinds), defaultdict[int, Fraction](Fraction)
    weights[0] = 1 - chance
    whole = sum(source.kinds.values()) * sum(source.sizes)
    for name, of_kind in source.kinds.items() if chance else ():
        for size, of_size in enumerate(source.sizes, 1):
            code = 2 * (min(size, spec.goo.max_size) * KIND_SPAN + kinds.index(name))
            share = chance * of_kind * of_size / whole
            weights[code] += share * (1 - hits)
            weights[code + 1] += share * hits
    return Distribution.weighted(weights)


def fill_route(
    route: Any, spec: SurfaceSpec, stretches: Collection[Stretch], dice: DiceTables
) -> None:
    route["length"] = len(stretches)
    route["stretches"][0]["shelter"] = IMMUNE  # the mouth of the cave
    for stretch, record in zip(stretches, route["stretches"][1:], strict=False):
        terrain = spec.terrains[stretch.terrain]
        record["lurkers"] = dice.add(_goo_table(spec, terrain, terrain.lurkers, Fraction(0)))
        record["danger"], record["damp"] = terrain.lurkers, terrain.lurkers > 0
        record["detour"] = spec.detour_of(stretch)
        roof = IMMUNE if stretch.shelter in spec.goo.immune else EDIBLE
        record["shelter"] = roof if stretch.shelter else OPEN_SKY
