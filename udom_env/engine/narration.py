"""Telling a step in words, by playing it again one move at a time with the same dice."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from udom_env.dice.roll import Cup
from udom_env.engine.batch import Batch
from udom_env.engine.display import Roll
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
    rules = batch.rules
    if not batch.masks[row, action]:
        return [
            f"The {rules.game.player} cannot {rules.action_names[action]} now, so nothing happens."
        ]
    tell = rules.game.module("narrate").tell
    return [line for move in _moves(batch, action, row) for line in tell(rules.spec, move)]


def show_step(batch: Batch, action: int, row: int = 0) -> list[Roll | str]:
    """As `tell_step`, with each roll of the dice ahead of the lines that it leads to."""
    if not batch.masks[row, action]:
        return list(tell_step(batch, action, row))
    spec, game = batch.rules.spec, batch.rules.game
    # Faces follow from the game's dice without drawing on them, so a replay shows the same ones.
    generator = np.random.default_rng(int(batch.seats["generator"][row]) % 2**64)
    story: list[Roll | str] = []
    for move in _moves(batch, action, row):
        story += game.module("display").rolls(spec, move, generator)
        story += game.module("narrate").tell(spec, move)
    return story


def _moves(batch: Batch, action: int, row: int) -> Iterator[Move]:
    """A move's `after` holds only until the next one."""
    rules, tables = batch.rules, batch.rules.tables
    states, cups = batch.states[row : row + 1].copy(), np.zeros(1, Cup.dtype)
    cups["generator"] = batch.seats["generator"][row]
    turn = DICE
    while turn & DICE:
        before, events = states.copy(), np.zeros(1, batch.tallies.dtype)
        turn = rules.loops.make_move(tables.rules, tables.faces, states, events, cups, action)
        old, counted, new = (part.view(np.recarray)[0] for part in (before, events, states))
        yield Move(old, action, int(cups["last"][0]), counted, new)
        action = NO_ACTION
