"""A Crossing as it lies on the table."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from udom_env.engine.display import Board, Gauge, Roll
from udom_env.engine.narration import Move
from udom_env.games.crossing.narrate import trail_of, within_journey
from udom_env.games.crossing.records import ARRIVED, DECIDING, PERISHED
from udom_env.games.crossing.rolls import journey_rolls
from udom_env.games.crossing.schema import CrossingSpec
from udom_env.games.crossing.words import journey_gauges


def board(spec: CrossingSpec, state: Any) -> Board:
    journey, armor = state.journey, spec.armor_of(spec.sheet).hp
    gauges = [Gauge("HP", int(journey.hp), spec.hp_of(spec.sheet))]
    gauges += [Gauge("Armor", int(journey.armor), armor)] * bool(armor)
    facts = {"Gel": f"{journey.gel} of {spec.journey.tins}"}
    if journey.stage == PERISHED:
        return Board(gauges, {}, None, {})
    here = len(spec.route) + 1 if journey.stage == ARRIVED else int(journey.at)
    marks: dict[int, Literal["open", "explored"]] = dict.fromkeys(range(here + 1), "explored")
    if journey.stage == DECIDING:
        gauges += journey_gauges(spec, journey)
        facts["Weather"], marks[here + 1] = list(spec.weather)[journey.weather], "open"
    return Board(gauges, facts, here, marks)


def rolls(spec: CrossingSpec, move: Move, generator: np.random.Generator) -> Iterator[Roll]:
    return journey_rolls(trail_of(spec), within_journey(move), generator)
