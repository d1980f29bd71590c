"""Duel's records: the rules as tables, the state of a game, and its counters."""

from typing import Annotated

from udom_env.engine.records import F64, I32, I64, Flag, Record, Vec
from udom_env.games.duel.fight.records import Bout, Combat, Fight


class Tally(Record):
    wins: I64
    parleys: I64  # that ended the fight, as did the escapes
    escapes: I64
    deaths: I64
    wounds: I64  # HP lost
    skill_points: I64
    legal_actions: I64
    illegal_actions: I64


class Rules(Record):
    max_steps: I32
    hp: I32
    armor: I32
    action_count: I32
    has_style: Flag
    pay: Annotated[Vec[F64], Tally.dtype.itemsize // 8]
    bout: Bout
    combat: Combat


class State(Record):
    fight: Fight
