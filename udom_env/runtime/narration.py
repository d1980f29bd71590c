"""Telling a step in words, by playing it again one move at a time with the same dice."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from udom_env.compile.records import Array, row_of
from udom_env.core.display import Move, Roll
from udom_env.core.game import DICE, NO_ACTION
from udom_env.core.ruleset import Ruleset
from udom_env.dice.roll import RngState
from udom_env.runtime.batch import Batch
from udom_env.runtime.loops import make_move


def situation(batch: Batch, row: int = 0) -> str:
    return batch.rules.situation(batch.state(row))


def tell_step(batch: Batch, action: int, row: int = 0) -> list[str]:
    """What will happen when this game takes this action. The batch is left as it is."""
    story, moves = _step(batch, action, row)
    return story + [line for move in moves for line in batch.rules.narrate(move)]


def show_step(batch: Batch, action: int, row: int = 0) -> list[Roll | str]:
    """As `tell_step`, with each roll of the dice ahead of the lines that it leads to."""
    rules, rolls = batch.rules, batch.rules.game.rolls
    # Faces follow from the game's dice without drawing on them, so a replay shows the same ones.
    generator = np.random.default_rng(int(batch.runtimes["generator"][row]) % 2**64)
    opening, moves = _step(batch, action, row)
    story: list[Roll | str] = [*opening]
    for move in moves:
        story += rolls(rules.spec, move, generator) if rolls else ()
        story += rules.narrate(move)
    return story


def _step(batch: Batch, action: int, row: int) -> tuple[list[str], Iterator[Move[Any]]]:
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


def _moves(rules: Ruleset, states: Array, action: int, generator: int) -> Iterator[Move[Any]]:
    """Plays on the one state given. A move's `after` holds only until the next one."""
    tables, rngs = rules.tables, np.zeros(1, RngState.dtype)
    rngs["generator"] = generator
    turn = DICE
    while turn & DICE:
        before, events = states.copy(), np.zeros(1, rules.mechanics.Counters)
        turn = rules.compiled(make_move)(tables.rules, tables.faces, states, events, rngs, action)
        has_rolled, generator = rngs["generator"][0] != generator, rngs["generator"][0]
        rolled = int(rngs["last"][0])
        yield Move(row_of(before), action, rolled, row_of(events), row_of(states), has_rolled)
        action = NO_ACTION
