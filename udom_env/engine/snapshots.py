"""One game in mid-play as plain data, which JSON can hold and a person can edit."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from udom_env.engine.batch import Batch
from udom_env.engine.mechanics import OVER
from udom_env.engine.records import Array
from udom_env.engine.seat import PLAYING, TERMINATED, TRUNCATED
from udom_env.errors import RulesError
from udom_env.files.document import Document
from udom_env.files.fields import Section, validate
from udom_env.files.names import suggest
from udom_env.ruleset import Ruleset

Int64 = Annotated[int, Field(ge=-(2**63), le=2**63 - 1)]


class Snapshot(Section):
    format: Literal[1] = 1
    position: dict[str, Any]
    counters: dict[str, Int64] = Field(default_factory=dict)
    steps: Annotated[int, Field(ge=0, le=2**31 - 2)] = 0
    dice: Int64 | None = None  # left out, the game keeps the dice that it has


def capture(batch: Batch, row: int) -> dict[str, Any]:
    rules, seat, state = batch.rules, batch.seats[row], batch.states.view(np.recarray)[row]
    return Snapshot(
        position=rules.game.module("positions").describe(rules.spec, state),
        counters=dict(zip(rules.counter_names, batch.tallies[row].item(), strict=True)),
        steps=int(seat["steps"]),
        dice=int(seat["generator"]),
    ).model_dump()


def states_of(rules: Ruleset, snapshots: Sequence[Mapping[str, Any]]) -> Array:
    """The snapshots' states, checked against the rules: compiled code trusts what it is given."""
    return _states(rules, [_checked(rules, snapshot) for snapshot in snapshots])


def restore(batch: Batch, snapshots: Sequence[Mapping[str, Any]]) -> None:
    """Set every game of the batch. If any snapshot is wrong, nothing changes."""
    rules = batch.rules
    checked = [_checked(rules, snapshot) for snapshot in snapshots]
    batch.states = _states(rules, checked)
    for row, snapshot in enumerate(checked):
        batch.counters[row] = [snapshot.counters.get(name, 0) for name in rules.counter_names]
        batch.seats["steps"][row] = snapshot.steps
        if snapshot.dice is not None:
            batch.seats["generator"][row] = snapshot.dice
    batch.status[:] = np.where(batch.seats["steps"] >= rules.max_steps, TRUNCATED, PLAYING)
    batch.status[rules.turns(batch.states) == OVER] = TERMINATED
    batch.refresh_masks()


def _checked(rules: Ruleset, data: Mapping[str, Any]) -> Snapshot:
    snapshot = validate(Snapshot, Document(data, "state"))
    for name in snapshot.counters:
        if name not in rules.counter_names:
            hint = suggest(name, rules.counter_names)
            raise RulesError(f"state: unknown counter {name!r}; {hint}")
    return snapshot


def _states(rules: Ruleset, snapshots: list[Snapshot]) -> Array:
    states = np.zeros(len(snapshots), rules.mechanics.State.dtype)
    for state, snapshot in zip(states.view(np.recarray), snapshots, strict=True):
        rules.game.module("positions").parse(rules.spec, snapshot.position, state)
    rules.loops.derive_fields(rules.tables.rules, states)
    return states
