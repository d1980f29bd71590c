"""Crossing in words."""

from collections.abc import Iterator
from typing import Any

from udom_env.engine.narration import Move
from udom_env.files.names import counted
from udom_env.games.crossing.overview import END, START
from udom_env.games.crossing.records import ARRIVED, DECIDING, PERISHED
from udom_env.games.crossing.schema import CrossingSpec
from udom_env.games.crossing.words import Trail, journey_situation, tell_journey


def trail_of(spec: CrossingSpec) -> Trail:
    return Trail(spec, spec.sheet, START, spec.route, END)


def within_journey(move: Move) -> Move:
    return move._replace(before=move.before.journey, after=move.after.journey)


def situation(spec: CrossingSpec, state: Any) -> str:
    journey = state.journey
    if journey.stage == PERISHED:
        return "The journey is over: the hero is dead."
    gel = f"{counted(journey.gel, 'tin')} of gel"
    if journey.stage != DECIDING:
        where = END if journey.stage == ARRIVED else START
        return f"The journey is over: the hero is in {where} with {gel}."
    hero = f"HP {journey.hp}/{spec.hp_of(spec.sheet)}, armor {journey.armor}, {gel}."
    return f"{hero} {journey_situation(trail_of(spec), journey)}"


def tell(spec: CrossingSpec, move: Move) -> Iterator[str]:
    return tell_journey(trail_of(spec), within_journey(move))
