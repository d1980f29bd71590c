"""A journey for a player who only reads, in any game that holds one."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from typing import Any

from udom_env.api import counted, joined, percent, shares
from udom_env.dice.middie import Pool
from udom_env.games.udom.crossing.records import DRIED
from udom_env.games.udom.crossing.surface import GooKind, Source, Stretch, SurfaceSpec
from udom_env.games.udom.crossing.surface_words import Trail
from udom_env.games.udom.hero.system import Challenge

CheckWords = Callable[[Challenge, Pool], str]  # how hard a check against this pool is


def surface_rules(
    spec: SurfaceSpec, stretches: Collection[Stretch], slate: bool, check: CheckWords
) -> Iterator[str]:
    journey, goo = spec.journey, spec.goo
    yield joined(
        f"A journey starts with {counted(journey.rations, 'ration')}, in",
        f"{journey.weather or next(iter(spec.weather))} weather. In each watch, in order: clinging",
        "goo eats its size of the first food in its diet that it can reach (flesh is HP), and",
        f"grows, to size {goo.max_size} at most; goo dries, from wet to tacky to dried, when it",
        f"is dead and drops off; the hero eats a ration, or loses {journey.hunger} HP; a gob may",
        "fall; the weather may change. Goo lying on damp ground does not dry.",
        journey.pack in goo.immune and "Goo cannot get at the rations.",
    )
    yield joined(
        "A gob that hits clings, and does its blow for each size, armor first. Plate, or waiting",
        "under a roof, stops the blow.",
        goo.immune and f"A roof of {' or '.join(goo.immune)} keeps the goo off too.",
        f"Goo on plate creeps inside after {counted(goo.creep, 'watch')}. Only then can it eat",
        "flesh; there it does not dry, and is scraped off only under a roof.",
    )
    yield from _moves(spec, slate)
    yield "Weather:"
    for name, weather in spec.weather.items():
        yield f"- {name}: " + joined(
            f"gobs {percent(weather.gobs)}" if weather.gobs else "no gobs",
            weather.gobs and f"{percent(weather.hits)} of them hit; {_source(spec, weather)}",
            f"dries goo {counted(weather.drying, 'stage')} a watch",
            weather.next and f"next: {shares(weather.next)}",
            by="; ",
        )
    crossed = {stretch.terrain for stretch in stretches}
    damp = {name: it for name, it in spec.terrains.items() if name in crossed and it.lurkers}
    if damp:
        yield "Damp ground:"
    for name, terrain in damp.items():
        yield f"- {name}: lurking goo {percent(terrain.lurkers)}; {_source(spec, terrain)}"
    sources = [*(it for it in spec.weather.values() if it.gobs), *damp.values()]
    met = {name for source in sources for name, weight in source.kinds.items() if weight}
    if met:
        yield "Goo:"
    yield from (f"- {name}: {_kind(it, check)}" for name, it in goo.kinds.items() if name in met)


def _moves(spec: SurfaceSpec, slate: bool) -> Iterator[str]:
    journey = spec.journey
    burn, harvest = (
        ", ".join(f"{watches} if {dryness}" for dryness, watches in times)
        for times in (journey.burn, journey.harvest)
    )
    yield (
        '- "press on" goes one stretch in one watch; from the last, the hero arrives at once. On '
        "damp ground goo may lurk, and clings unless a stealth check spots it. Leaving live goo "
        "that lies in the way takes a chase check, or it clings."
    )
    yield '- "detour" is the same with no lurkers, but takes more watches.'
    yield '- "wait" is one watch under a roof. A cave\'s mouth has one that keeps goo off.'
    yield (
        '- "burn" destroys goo in the way. With a ration left, it gives back its heat in HP for '
        f"each size. Watches: {burn}."
    )
    if slate and journey.tins:
        yield (
            '- "harvest" turns goo in the way into its gel in tins for each size, up to '
            f"{journey.tins} tins. Live goo needs drying weather and a chase check, or it clings. "
            f"Watches: {harvest}."
        )
    yield '- "scrape" is one watch and a hardship check, to get clinging goo onto the ground.'
    yield '- "turn back" goes one stretch back; from the first, it gives up the journey.'


def _source(spec: SurfaceSpec, source: Source) -> str:
    sizes: dict[str, Fraction] = defaultdict(Fraction)
    for size, weight in enumerate(source.sizes, 1):
        sizes[f"size {min(size, spec.goo.max_size)}"] += weight
    return f"{shares(source.kinds)}; {shares(sizes)}"


def _kind(kind: GooKind, check: CheckWords) -> str:
    return (
        f"eats {', '.join(kind.diet) or 'nothing'}; grows {kind.growth}; blow {kind.blow}; heat "
        f"{kind.heat}; gel {kind.gel}; stealth {check('stealth', kind.hiding)}, chase "
        f"{check('chase', kind.speed)}, hardship {check('hardship', kind.grip)}"
    )


def stretch_words(spec: SurfaceSpec, name: str, stretch: Stretch) -> str:
    traits = joined(
        stretch.terrain,
        stretch.shelter and f"{stretch.shelter} roof",
        (extra := spec.detour_of(stretch)) and f"detour +{counted(extra, 'watch')}",
        by=", ",
    )
    return f"{name} ({traits})"


def journey_details(trail: Trail, journey: Any) -> Iterator[str]:
    spec, goo = trail.spec, journey.goo
    yield f"Stretches still ahead: {len(trail.stretches) - journey.at}."
    if goo.mass and goo.dryness != DRIED:
        kind = list(spec.goo.kinds.values())[goo.kind]
        if goo.clings:
            yield f"A scrape works {percent(spec.chance(trail.hero, 'hardship', kind.grip))}."
        else:
            yield f"The chase check passes {percent(spec.chance(trail.hero, 'chase', kind.speed))}."
    if goo.creep:
        yield f"The goo gets inside in {counted(goo.creep, 'watch')}."
