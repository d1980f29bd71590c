"""A journey in words and gauges, for any game that holds one."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from udom_env.api import Gauge, Move, counted
from udom_env.games.udom.crossing.records import (
    ARRIVED,
    BURN,
    DECIDING,
    DETOUR,
    DRIED,
    FEEDING,
    HARVEST,
    LURKING,
    PERISHED,
    RETURNED,
    SCRAPE,
    TURN_BACK,
    WAIT,
    WAITING,
    WATCH,
    Journey,
)
from udom_env.games.udom.crossing.surface import DRYNESS, Stretch, SurfaceSpec
from udom_env.games.udom.hero.character import Build


class Trail(NamedTuple):
    """Who is travelling, and where."""

    spec: SurfaceSpec
    hero: Build
    start: str
    stretches: Mapping[str, Stretch]
    end: str

    @property
    def places(self) -> list[str]:
        return [self.start, *self.stretches, self.end]

    @property
    def plate(self) -> bool:
        return self.spec.armor_of(self.hero).plate


def journey_situation(trail: Trail, journey: Any) -> str:
    stretches, goo = [None, *trail.stretches.values(), None], journey.goo
    here, ahead = stretches[journey.at : journey.at + 2]
    roof = f" ({here.shelter} shelter)" if here and here.shelter else ""
    terrain = f" ({ahead.terrain})" if ahead else ""
    words = (
        f"At {trail.places[journey.at]}{roof}, with {counted(journey.rations, 'ration')}. "
        f"Weather: {_weather(trail, journey)}. Next: {trail.places[journey.at + 1]}{terrain}."
    )
    return f"{words} Some {_goo(trail, goo)} {_hold(trail, goo)}." if goo.mass else words


def journey_gauges(spec: SurfaceSpec, journey: Any) -> list[Gauge]:
    gauges = [Gauge("Rations", int(journey.rations), max(spec.journey.rations, 1))]
    if (goo := journey.goo).mass:
        label = f"{list(spec.goo.kinds)[goo.kind]} goo, {'clinging' if goo.clings else 'nearby'}"
        gauges.append(Gauge(label, int(goo.mass), spec.goo.max_size, hostile=True))
    return gauges


def tell_journey(trail: Trail, move: Move[Journey]) -> Iterator[str]:
    """The move's states are journeys, and its action is numbered as in Crossing."""
    was, now = move.before, move.after
    if was.stage == DECIDING:
        yield from _deed(trail, move)
    elif was.stage == FEEDING:
        yield from _meal(move)
    elif was.stage == WATCH:
        yield from _watch(trail, move)
    elif was.stage == LURKING:
        if now.goo.clings and (not move.rolled and now.goo != was.goo):
            yield f"Goo was lurking here, unseen: {_goo(trail, now.goo)} clings to the hero."
        elif now.goo != was.goo:
            yield f"The hero spots {_goo(trail, now.goo)} lurking in the way."
    elif now.weather != was.weather:
        yield f"The weather turns to {_weather(trail, now)}."
    if now.stage == PERISHED:
        yield "The hero dies on the surface."


def _deed(trail: Trail, move: Move[Journey]) -> Iterator[str]:
    was, now, action = move.before, move.after, move.action
    caught = now.goo.clings and not was.goo.clings
    lasting = f"in {counted(now.busy, 'watch')}" if now.busy else "at once"
    if now.stage == ARRIVED:
        yield f"The hero reaches {trail.end}."
    elif now.stage == RETURNED:
        yield f"The hero gives up the journey and goes back into {trail.start}."
    elif action == WAIT:
        yield "The hero waits in shelter."
    elif action == BURN:
        warmth = f", and its heat gives back {now.hp - was.hp} HP" if now.hp > was.hp else ""
        yield f"The goo burns {lasting}{warmth}."
    elif action == HARVEST and not caught:
        yield f"The goo goes on the slate and fills {counted(move.events.tins, 'tin')} {lasting}."
    elif action == SCRAPE:
        yield "The goo will not come off." if now.goo.clings else "The hero scrapes the goo off."
    elif action != HARVEST:
        verb = {DETOUR: "takes the dry way round", TURN_BACK: "turns back to"}
        yield f"The hero {verb.get(action, 'presses on to')} {trail.places[now.at]}."
    if caught:
        yield "Slow as it is, the goo catches the hero and clings."


def _meal(move: Move[Journey]) -> Iterator[str]:
    was, now, eaten = move.before, move.after, move.events.eaten
    if not eaten:
        return
    if now.hp < was.hp:
        meal = f"{eaten} HP of flesh"
    else:
        meal = counted(eaten, "ration") if now.rations < was.rations else f"{eaten} HP of leather"
    growth = f" and grows to size {now.goo.mass}" if now.goo.mass > was.goo.mass else ""
    yield f"The goo eats {meal}{growth}."


def _watch(trail: Trail, move: Move[Journey]) -> Iterator[str]:
    was, now, hit = move.before, move.after, move.events.hits
    if not was.rations:
        yield f"Hunger costs {trail.spec.journey.hunger} HP."
    if hit and now.stage == PERISHED:
        yield f"A gob of goo falls on the hero: {move.rolled} harm."
    elif hit:
        cover = "the plate" if trail.plate else "the roof" if was.task == WAITING else None
        blow = f"{cover} takes the blow" if cover else f"{move.rolled} harm"
        yield f"A gob falls on the hero: {blow}, and {_goo(trail, now.goo)} clings."
    elif now.goo.mass and not was.goo.mass:
        yield f"A gob falls nearby: {_goo(trail, now.goo)}."
    elif now.goo.dryness == DRIED != was.goo.dryness:
        yield "The goo dries and dies" + (", and drops off." if was.goo.clings else ".")
    if was.goo.creep == 1 and now.goo.clings and not now.goo.creep:
        yield "The goo has crept inside the plate."


def _weather(trail: Trail, journey: Any) -> str:
    return str(list(trail.spec.weather)[journey.weather])


def _goo(trail: Trail, goo: Any) -> str:
    return f"{DRYNESS[goo.dryness]} {list(trail.spec.goo.kinds)[goo.kind]} goo of size {goo.mass}"


def _hold(trail: Trail, goo: Any) -> str:
    if not goo.clings:
        return "lies in the way"
    if not trail.plate:
        return "clings to the hero"
    return "is creeping over the plate" if goo.creep else "is inside the plate"
