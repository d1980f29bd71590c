"""One game between two steps, as people are shown it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from udom_env.core.display import Board, Place, Roll
from udom_env.runtime.batch import Batch
from udom_env.runtime.env_runtime import PLAYING, TERMINATED
from udom_env.runtime.narration import show_step, situation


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
    def known(self) -> tuple[Place, ...] | None:
        """The places to draw, if not all of the rules' are known."""
        return None if self.board.known is None else tuple(self.board.known.values())

    @property
    def ending(self) -> str | None:
        if self.status == PLAYING:
            return None
        return "Game over" if self.status == TERMINATED else "Out of steps"


def moment_of(batch: Batch, last: Step | None = None, row: int = 0) -> Moment:
    board = batch.rules.board(batch.state(row))
    earlier = batch.rules.board(last.before.state(row)) if last else board
    explored = (place for place, mark in board.marks.items() if mark == "explored")
    passed = [place for place in explored if earlier.marks.get(place) != "explored"]
    if board.here is None and passed:
        board = board._replace(here=earlier.here if earlier.here in passed else passed[0])
    sights = [board.here, earlier.here if earlier.here in board.marks else None, *board.marks, 0]
    focus = next(place for place in sights if place is not None)
    if board.known is not None:
        board, focus = _in_known_order(board, list(board.known), focus)
    return Moment(
        int(batch.runtimes["steps"][row]),
        return_so_far(batch, row),
        int(batch.status[row]),
        show_step(*last, row) if last else (),
        situation(batch, row),
        board,
        focus,
    )


def _in_known_order(board: Board, order: list[int], focus: int) -> tuple[Board, int]:
    """With each place numbered as it is drawn."""
    assert board.known is not None
    numbers = {place: number for number, place in enumerate(order)}
    return board._replace(
        here=None if board.here is None else numbers[board.here],
        marks={numbers[place]: mark for place, mark in board.marks.items()},
        done=[numbers[place] for place in board.done],
        known=dict(enumerate(board.known.values())),
    ), numbers.get(focus, 0)


def take_step(batch: Batch, action: int) -> Moment:
    """Step a batch of one."""
    step = Step(batch.select(np.arange(1)), action)
    batch.step([action], observe=False)
    return moment_of(batch, step)


def return_so_far(batch: Batch, row: int = 0) -> float:
    return float(batch.counters[row] @ batch.rules.reward_weights) + 0.0
