"""Telling a step in words, by playing it again one move at a time with the same dice."""

from typing import Any, NamedTuple

import numpy as np

from udom_env.dice.roll import Cup
from udom_env.engine.batch import Batch
from udom_env.engine.mechanics import DICE, NO_ACTION


class Move(NamedTuple):
    """One `act` or `proceed`. The records allow access by attribute."""

    before: Any
    action: int
    rolled: int  # the result of the move's last roll
    events: Any
    after: Any


def situation(batch: Batch, row: int = 0) -> str:
    rules = batch.rules
    state = batch.states.view(np.recarray)[row]
    return str(rules.game.module("narrate").situation(rules.spec, state))


def tell_step(batch: Batch, action: int, row: int = 0) -> list[str]:
    """What will happen when this game takes this action. The batch is left as it is."""
    rules, tables = batch.rules, batch.rules.tables
    if not batch.masks[row, action]:
        return [
            f"The {rules.game.player} cannot {rules.action_names[action]} now, so nothing happens."
        ]
    states, cups = batch.states[row : row + 1].copy(), np.zeros(1, Cup.dtype)
    cups["generator"] = batch.seats["generator"][row]
    lines: list[str] = []
    turn = DICE
    while turn & DICE:
        before, events = states.copy(), np.zeros(1, batch.tallies.dtype)
        turn = rules.loops.make_move(tables.rules, tables.faces, states, events, cups, action)
        old, counted, new = (part.view(np.recarray)[0] for part in (before, events, states))
        move = Move(old, action, int(cups["last"][0]), counted, new)
        lines += rules.game.module("narrate").tell(rules.spec, move)
        action = NO_ACTION
    return lines
