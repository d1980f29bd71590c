"""Telling a step in words, by playing it again one move at a time with the same dice."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from udom_env.dice.roll import Cup
from udom_env.engine.batch import Batch
from udom_env.engine.display import Roll
from udom_env.engine.mechanics import DICE, NO_ACTION
from udom_env.engine.records import Array
from udom_env.ruleset import Ruleset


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
    spec, tell = batch.rules.spec, batch.rules.game.module("narrate").tell
    story, moves = _step(batch, action, row)
    return story + [line for move in moves for line in tell(spec, move)]


def show_step(batch: Batch, action: int, row: int = 0) -> list[Roll | str]:
    """As `tell_step`, with each roll of the dice ahead of the lines that it leads to."""
    spec, game = batch.rules.spec, batch.rules.game
    # Faces follow from the game's dice without drawing on them, so a replay shows the same ones.
    generator = np.random.default_rng(int(batch.seats["generator"][row]) % 2**64)
    opening, moves = _step(batch, action, row)
    story: list[Roll | str] = [*opening]
    for move in moves:
        story += game.module("display").rolls(spec, move, generator)
        story += game.module("narrate").tell(spec, move)
    return story


def _step(batch: Batch, action: int, row: int) -> tuple[list[str], Iterator[Move]]:
    """A line to open with if the action is masked, and the moves that are played."""
    game, rules = batch.select(np.array([row])), batch.rules
    (played,), (generator,) = game.as_played([action])
    opening = []
    if played != action:
        opening.append(
            f"The {rules.game.player} cannot {rules.action_names[action]} now. "
            f"A random move is played: {rules.action_names[played]}."
        )
    return opening, _moves(rules, game.states, int(played), generator)


def _moves(rules: Ruleset, states: Array, action: int, generator: int) -> Iterator[Move]:
    """Plays on the one state given. A move's `after` holds only until the next one."""
    tables, cups = rules.tables, np.zeros(1, Cup.dtype)
    cups["generator"] = generator
    turn = DICE
    while turn & DICE:
        before, events = states.copy(), np.zeros(1, rules.mechanics.Tally.dtype)
        turn = rules.loops.make_move(tables.rules, tables.faces, states, events, cups, action)
        old, counted, new = (part.view(np.recarray)[0] for part in (before, events, states))
        yield Move(old, action, int(cups["last"][0]), counted, new)
        action = NO_ACTION
