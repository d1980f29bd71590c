"""One game between two steps, as people are shown it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from udom_env.engine.batch import Batch
from udom_env.engine.display import Board, Roll
from udom_env.engine.narration import show_step, situation
from udom_env.engine.seat import PLAYING, TERMINATED


class Step(NamedTuple):
    """A step that was taken. It is told only if somebody looks."""

    before: Batch
    action: int


class Moment(NamedTuple):
    steps: int
    total: float  # the return so far
    status: int  # PLAYING, TERMINATED or TRUNCATED
    story: Sequence[Roll | str]  # what the last step brought
    situation: str
    board: Board  # a player who has just come through a place is still `here`
    focus: int  # the place to keep in view

    @property
    def ending(self) -> str | None:
        if self.status == PLAYING:
            return None
        return "Game over" if self.status == TERMINATED else "Out of steps"


def moment_of(batch: Batch, last: Step | None = None, row: int = 0) -> Moment:
    board = _board(batch, row)
    earlier = _board(last.before, row) if last else board
    explored = (place for place, mark in board.marks.items() if mark == "explored")
    passed = [place for place in explored if earlier.marks.get(place) != "explored"]
    if board.here is None and passed:
        board = board._replace(here=earlier.here if earlier.here in passed else passed[0])
    sights = [board.here, earlier.here if earlier.here in board.marks else None, *board.marks, 0]
    return Moment(
        int(batch.seats["steps"][row]),
        return_so_far(batch, row),
        int(batch.status[row]),
        show_step(*last, row) if last else (),
        situation(batch, row),
        board,
        next(place for place in sights if place is not None),
    )


def take_step(batch: Batch, action: int) -> Moment:
    """Step a batch of one."""
    step = Step(batch.select(np.arange(1)), action)
    batch.step([action], observe=False)
    return moment_of(batch, step)


def return_so_far(batch: Batch, row: int = 0) -> float:
    return float(batch.counters[row] @ batch.rules.tables.rules["pay"][0]) + 0.0


def _board(batch: Batch, row: int) -> Board:
    rules = batch.rules
    board: Board = rules.game.module("display").board(
        rules.spec, batch.states.view(np.recarray)[row]
    )
    return board
