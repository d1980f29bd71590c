"""Crossing's records: one journey, its tables and its counters."""

from typing import Annotated

from udom_env.engine.records import F32, F64, I32, I64, Record, Vec
from udom_env.games.crossing.records import Journey, Land, Log, Route, Traveller


class Tally(Log):
    arrivals: I64
    sold: I64  # tins brought indoors, at either end
    deaths: I64
    returns: I64
    legal_actions: I64
    illegal_actions: I64


class Rules(Record):
    max_steps: I32
    armor: I32
    hp_scale: F32
    armor_scale: F32
    gel_scale: F32
    pay: Annotated[Vec[F64], Tally.dtype.itemsize // 8]
    hero: Traveller
    route: Route
    land: Land


class State(Record):
    journey: Journey
