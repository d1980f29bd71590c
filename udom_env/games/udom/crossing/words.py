"""A crossing as people are told it and shown it."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from udom_env.api import Board, Gauge, Move, Roll, counted, listed, percent
from udom_env.games.udom.crossing.overview import END, START
from udom_env.games.udom.crossing.records import ARRIVED, DECIDING, PERISHED
from udom_env.games.udom.crossing.rolls import journey_rolls
from udom_env.games.udom.crossing.rules import State
from udom_env.games.udom.crossing.schema import CrossingSpec
from udom_env.games.udom.crossing.surface_briefing import (
    journey_details,
    stretch_words,
    surface_rules,
)
from udom_env.games.udom.crossing.surface_words import (
    Trail,
    journey_gauges,
    journey_situation,
    tell_journey,
)
from udom_env.games.udom.hero.briefing import armor_words


def trail_of(spec: CrossingSpec) -> Trail:
    return Trail(spec, spec.sheet, START, spec.route, END)


def situation(spec: CrossingSpec, state: State) -> str:
    journey = state.journey
    if journey.stage == PERISHED:
        return "The journey is over: the hero is dead."
    gel = f"{counted(journey.gel, 'tin')} of gel"
    if journey.stage != DECIDING:
        where = END if journey.stage == ARRIVED else START
        return f"The journey is over: the hero is in {where} with {gel}."
    hero = f"HP {journey.hp}/{spec.hp_of(spec.sheet)}, armor {journey.armor}, {gel}."
    return f"{hero} {journey_situation(trail_of(spec), journey)}"


def tell(spec: CrossingSpec, move: Move[State]) -> Iterator[str]:
    return tell_journey(trail_of(spec), move.within("journey"))


def board(spec: CrossingSpec, state: State) -> Board:
    journey, armor = state.journey, spec.armor_of(spec.sheet).hp
    gauges = [Gauge("HP", int(journey.hp), spec.hp_of(spec.sheet))]
    if armor:
        gauges.append(Gauge("Armor", int(journey.armor), armor))
    facts = {"Gel": f"{journey.gel} of {spec.journey.tins}"}
    if journey.stage == PERISHED:
        return Board(gauges, {}, None, {})
    here = len(spec.route) + 1 if journey.stage == ARRIVED else int(journey.at)
    marks: dict[int, Literal["open", "explored"]] = dict.fromkeys(range(here + 1), "explored")
    if journey.stage == DECIDING:
        gauges += journey_gauges(spec, journey)
        facts["Weather"], marks[here + 1] = list(spec.weather)[journey.weather], "open"
    return Board(gauges, facts, here, marks)


def rolls(spec: CrossingSpec, move: Move[State], generator: np.random.Generator) -> Iterator[Roll]:
    return journey_rolls(trail_of(spec), move.within("journey"), generator)


def rules(spec: CrossingSpec) -> Iterator[str]:
    hero = spec.sheet
    yield spec.reward.in_words()
    yield (
        "The game is one journey, under a sky that drops hungry goo. It ends in either cave, or "
        f"at 0 HP. The hero has {spec.hp_of(hero)} HP, and wears {armor_words(spec, hero.armor)}."
    )
    yield from surface_rules(
        spec, spec.route.values(), spec.slate, lambda *check: percent(spec.chance(hero, *check))
    )
    yield from listed("Forbidden", spec.forbid)
    yield from listed("The route", (stretch_words(spec, *it) for it in spec.route.items()))


def details(spec: CrossingSpec, state: State) -> Iterator[str]:
    return journey_details(trail_of(spec), state.journey)
