"""Many games under a range of rules. Each new game draws its variant with its own dice."""

from typing import Any, Self

import numpy as np

from udom_env.engine.batch import Batch
from udom_env.engine.records import Array, take
from udom_env.engine.seat import PLAYING
from udom_env.engine.view import View
from udom_env.rule_range import RuleRange
from udom_env.ruleset import Ruleset


class RangeBatch(Batch):
    """`variants` has the number of each game's rules. `rules` gives only what all of them share."""

    def __init__(self, rule_range: RuleRange, size: int) -> None:
        super().__init__(rule_range.variants[0], size)
        self.rule_range = rule_range
        self.feature_count = len(rule_range.feature_names)
        self.variants = np.zeros(size, np.int64)

    @property
    def loops(self) -> Any:
        return self.rule_range.loops

    def rules_at(self, row: int) -> Ruleset:
        rules: Ruleset = self.rule_range.variants[self.variants[row]]
        return rules

    def alone(self, row: int) -> Batch:
        """A copy of one game, as a batch under that game's own rules."""
        game = Batch(self.rules_at(row), 1)
        for part in ("states", "tallies", "seats", "status", "masks"):
            getattr(game, part)[0] = getattr(self, part)[row]
        return game

    def view(self, games: Array | None = None) -> View:
        raise TypeError("a view has one set of rules: use `observe`, or `alone` for one game")

    def observe(self, rows: Array | None = None) -> Array:
        states, variants = self.states, self.variants
        if rows is not None:
            states, variants = take(states, rows), variants[rows]
        tables = self.rule_range.tables
        observations = np.zeros((len(states), self.feature_count), np.float32)
        self.loops.observe_states(
            tables.levels, tables.rescaling, tables.shown, variants, states, observations
        )
        return observations

    def reset(self, rows: Array | None = None) -> None:
        rows = np.arange(len(self)) if rows is None else rows
        tables, games = self.rule_range.tables, (self.states, self.tallies, self.seats)
        self.loops.begin_games(
            tables.levels, tables.deals, tables.deal_spans, self.variants, *games, rows
        )
        self.status[rows] = PLAYING
        self.refresh_masks()

    def refresh_masks(self) -> None:
        self.masks = np.zeros(self.masks.shape, np.int8)
        levels = self.rule_range.tables.levels
        self.loops.offer_actions(levels, self.variants, self.states, self.masks)

    def in_play(self) -> tuple[Array, ...]:
        games = self.states, self.tallies, self.seats, self.status, self.masks
        return *self.rule_range.tables, self.variants, *games

    def select(self, rows: Array) -> Self:
        chosen = super().select(rows)
        chosen.variants = self.variants[rows]
        return chosen


def batch_of(rules: Ruleset | RuleRange, size: int) -> Batch:
    return RangeBatch(rules, size) if isinstance(rules, RuleRange) else Batch(rules, size)
