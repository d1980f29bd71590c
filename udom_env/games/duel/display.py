"""A duel as it lies on the table."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from udom_env.engine.display import Board, Gauge, Roll
from udom_env.engine.narration import Move
from udom_env.games.duel.fight.display import fight_facts, fight_rolls, foe_gauges
from udom_env.games.duel.fight.records import WON
from udom_env.games.duel.schema import DuelSpec


def board(spec: DuelSpec, state: Any) -> Board:
    fight, pairing = state.fight, spec.pairing
    gauges = [Gauge("HP", int(fight.hp), spec.full_hp)]
    if spec.full_armor:
        gauges.append(Gauge("Armor", int(fight.armor), spec.full_armor))
    if fight.stage >= WON:
        return Board(gauges, {}, None, {0: "explored"}, [0] * bool(fight.stage == WON))
    return Board(gauges + foe_gauges(pairing, fight), fight_facts(pairing, fight), 0, {0: "open"})


def rolls(spec: DuelSpec, move: Move, generator: np.random.Generator) -> Iterator[Roll]:
    return fight_rolls(spec.pairing, move.before.fight, move.action, move.rolled, generator)
