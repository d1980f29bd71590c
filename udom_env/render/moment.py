"""One game between two steps, as people are shown it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from udom_env.engine.batch import Batch
from udom_env.engine.display import Board, Roll
from udom_env.engine.narration import show_step, situation
from udom_env.engine.seat import PLAYING, TERMINATED


class Moment(NamedTuple):
    steps: int
    total: float  # the return so far
    status: int  # PLAYING, TERMINATED or TRUNCATED
    story: Sequence[Roll | str]  # what the last step brought
    situation: str
    board: Board

    @property
    def ending(self) -> str | None:
        if self.status == PLAYING:
            return None
        return "Game over" if self.status == TERMINATED else "Out of steps"


def moment_of(batch: Batch, story: Sequence[Roll | str] = (), row: int = 0) -> Moment:
    rules, state = batch.rules, batch.states.view(np.recarray)[row]
    return Moment(
        int(batch.seats["steps"][row]),
        return_so_far(batch, row),
        int(batch.status[row]),
        story,
        situation(batch, row),
        rules.game.module("display").board(rules.spec, state),
    )


def take_step(batch: Batch, action: int) -> Moment:
    """Step a batch of one."""
    story = show_step(batch, action)
    batch.step([action], observe=False)
    return moment_of(batch, story)


def return_so_far(batch: Batch, row: int = 0) -> float:
    return float(batch.counters[row] @ batch.rules.tables.rules["pay"][0]) + 0.0
