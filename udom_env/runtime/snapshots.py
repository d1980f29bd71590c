"""One game in mid-play as plain data, which JSON can hold and a person can edit."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from udom_env.compile.records import Array
from udom_env.core.game import OVER
from udom_env.core.rule_range import RuleRange
from udom_env.core.ruleset import Ruleset
from udom_env.core.shown_rules import values_of
from udom_env.errors import RulesError
from udom_env.files.document import Document
from udom_env.files.fields import Section, validate
from udom_env.files.names import suggest
from udom_env.runtime.batch import Batch
from udom_env.runtime.env_runtime import PLAYING, TERMINATED, TRUNCATED

Int64 = Annotated[int, Field(ge=-(2**63), le=2**63 - 1)]


def _unrounded(number: Any) -> Any:
    if isinstance(number, float) and abs(number) > 2**53:
        raise ValueError("was saved as a float, which lost digits; keep it whole, or quote it")
    return number


class Snapshot(Section):
    format: Literal[1] = 1
    position: dict[str, Any]
    counters: dict[str, Int64] = Field(default_factory=dict)
    steps: Annotated[int, Field(ge=0, le=2**31 - 2)] = 0
    dice: Annotated[Int64, BeforeValidator(_unrounded)] | None = None  # left out, they stay
    variant: dict[str, Any] | None = None  # the values that a range drew; left out, they stay


def capture(batch: Batch, row: int) -> dict[str, Any]:
    rules, runtime = batch.rules_at(row), batch.runtimes[row]
    drawn = batch.rule_range.overrides[runtime["variant"]] if batch.rule_range else None
    return Snapshot(
        position=rules.position(batch.state(row)),
        counters=dict(zip(rules.counter_names, batch.counter_records[row].item(), strict=True)),
        steps=int(runtime["steps"]),
        dice=int(runtime["generator"]),
        variant=drawn,
    ).model_dump(exclude=None if drawn else {"variant"})


def states_of(rules: Ruleset, snapshots: Sequence[Mapping[str, Any]]) -> Array:
    """The snapshots' states, checked against the rules: compiled code trusts what it is given."""
    return _states(rules, [_checked(rules, snapshot) for snapshot in snapshots])


def restore(batch: Batch, snapshots: Sequence[Mapping[str, Any]]) -> None:
    """Set every game of the batch. If any snapshot is wrong, nothing changes."""
    rules = batch.rules
    checked = [_checked(rules, snapshot) for snapshot in snapshots]
    if batch.rule_range:
        _restore_variants(batch, batch.rule_range, checked)
    else:
        batch.states = _states(rules, checked)
    if rules.family:
        batch.runtimes["level"] = batch.states["level"]["number"]
    for row, snapshot in enumerate(checked):
        batch.counters[row] = [snapshot.counters.get(name, 0) for name in rules.counter_names]
        batch.runtimes["steps"][row] = snapshot.steps
        late = snapshot.steps >= batch.rules_at(row).max_steps
        batch.status[row] = TRUNCATED if late else PLAYING
        if batch.rules_at(row).turns(batch.states[row : row + 1]) == OVER:
            batch.status[row] = TERMINATED
        if snapshot.dice is not None:
            batch.runtimes["generator"][row] = snapshot.dice
    batch.refresh_masks()


def _restore_variants(batch: Batch, rule_range: RuleRange, snapshots: list[Snapshot]) -> None:
    states, variants = np.zeros_like(batch.states), batch.variants.copy()
    for row, snapshot in enumerate(snapshots):
        if snapshot.variant in rule_range.overrides:
            variants[row] = rule_range.overrides.index(snapshot.variant)
        elif snapshot.variant is not None:
            example = rule_range.overrides[0]
            raise RulesError(f"state: variant: must be one of the range's, such as {example}")
        own = snapshot.model_copy(update={"variant": None})
        states[row] = _states(rule_range.variants[variants[row]], [own])[0]
    batch.states, batch.variants[:] = states, variants


def _check_variant(rules: Ruleset, variant: Mapping[str, Any]) -> None:
    """A game from a range can go on under plain rules, if they are the ones that it drew."""
    for (key, drawn), value in zip(variant.items(), values_of(rules, list(variant)), strict=True):
        if drawn != value:
            raise RulesError(f"state: variant: {key} is {drawn!r}, but these rules have {value!r}")


def _checked(rules: Ruleset, data: Mapping[str, Any]) -> Snapshot:
    snapshot = validate(Snapshot, Document(data, "state"))
    for name in snapshot.counters:
        if name not in rules.counter_names:
            hint = suggest(name, rules.counter_names)
            raise RulesError(f"state: unknown counter {name!r}; {hint}")
    return snapshot


def _states(rules: Ruleset, snapshots: list[Snapshot]) -> Array:
    for snapshot in snapshots:
        if snapshot.variant:
            _check_variant(rules, snapshot.variant)
    return rules.states_at([snapshot.position for snapshot in snapshots])
