"""Many games under one set of rules, stepped in one call. Every environment is built on it."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from udom_env.engine.masked import replace_masked
from udom_env.engine.records import Array, as_words, take
from udom_env.engine.seat import PLAYING, Seat, seed_seats
from udom_env.engine.view import View
from udom_env.ruleset import Ruleset

_NO_OBSERVATIONS = np.zeros((0, 0), np.float32)
_NO_MASKS, _NO_FLAGS = np.zeros((0, 0), np.int8), np.zeros((0, 0), np.bool_)
_INT64 = np.dtype(np.int64)


class Batch:
    """`masks` is replaced at each step, never written to. Call `seed` and `reset` before `step`."""

    def __init__(self, rules: Ruleset, size: int) -> None:
        if size < 1:
            raise ValueError(f"a batch needs at least one game, not {size}")
        self.rules = rules
        self.feature_count = len(rules.feature_names)
        self.states = np.zeros(size, rules.mechanics.State.dtype)
        self.tallies = np.zeros(size, rules.mechanics.Tally.dtype)
        self.seats = np.zeros(size, Seat.dtype)
        self.status = np.zeros(size, np.int8)  # PLAYING, TERMINATED or TRUNCATED
        self.masks: Array = np.zeros((size, len(rules.action_names)), np.int8)

    def __len__(self) -> int:
        return len(self.states)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        # Numba is several times slower to recognise an unpickled dtype.
        vars(self).update(fields)
        self.states = self.states.view(self.rules.mechanics.State.dtype)
        self.tallies = self.tallies.view(self.rules.mechanics.Tally.dtype)
        self.seats = self.seats.view(Seat.dtype)

    @property
    def loops(self) -> Any:
        return self.rules.loops

    def rules_at(self, row: int) -> Ruleset:
        return self.rules

    @property
    def counters(self) -> Array:
        """A live view with one row a game and one column for each of `rules.counter_names`."""
        return as_words(self.tallies)

    def copy_counters(self) -> Array:
        return self.counters.copy()

    def view(self, games: Array | None = None) -> View:
        """The games as they stand, until the next step."""
        return View(self.rules, self.states, self.masks.copy(), games, self.seats["steps"] == 0)

    def observe(self, rows: Array | None = None) -> Array:
        """The observations of these games, or of all."""
        states = self.states if rows is None else take(self.states, rows)
        observations = np.zeros((len(states), self.feature_count), np.float32)
        self.loops.observe_states(self.rules.tables.rules, states, observations)
        return observations

    def seed(self, seeds: Sequence[int] | Array, rows: Array | None = None) -> None:
        if not isinstance(seeds, np.ndarray) or seeds.dtype.kind not in "iu":
            seeds = np.array([int(seed) % 2**64 for seed in seeds], np.uint64)
        words = seeds.astype(np.int64)
        seed_seats(self.seats, np.arange(len(self)) if rows is None else rows, words)

    def reset(self, rows: Array | None = None) -> None:
        """Start these games (or all) anew. Their dice go on from where they were."""
        rows = np.arange(len(self)) if rows is None else rows
        tables = self.rules.tables
        self.rules.loops.begin_games(
            tables.rules, tables.deals, self.states, self.tallies, self.seats, rows
        )
        self.status[rows] = PLAYING
        self.refresh_masks()

    def refresh_masks(self) -> None:
        """Call it after changing states other than by a step."""
        self.masks = View(self.rules, self.states).masks

    def step(self, actions: Any, observe: bool = True) -> tuple[Array, Array]:
        """Observations and rewards. A game that had ended ignores its action and starts anew."""
        numbers, size = self.checked(actions), len(self)
        shape = (size, self.feature_count)
        observations = np.empty(shape, np.float32) if observe else _NO_OBSERVATIONS
        rewards, counts = np.empty(size), np.empty((size, len(self.rules.counter_names)), np.int64)
        self.masks = self.masks.copy()
        outputs = observations, rewards, counts, _NO_MASKS, _NO_FLAGS
        progress = np.zeros(2, np.int64)
        if self.loops.step_games(*self.in_play(), numbers, *outputs, progress, size) < 0:
            raise self.outside_the_space(actions)
        return observations, rewards

    def as_played(self, actions: Any) -> tuple[Array, Array]:
        """The legal actions that a step would play for these, and each game's dice after the draw.

        The actions must be in the space. The batch is left as it is.
        """
        played, generators = self.checked(actions), self.seats["generator"].copy()
        replace_masked(self.masks, played, generators)
        return played, generators

    def in_play(self) -> tuple[Array, ...]:
        """The first arguments of `step_games`."""
        tables = self.rules.tables
        games = self.states, self.tallies, self.seats, self.status, self.masks
        return tables.rules, tables.deals, tables.faces, *games

    def checked(self, actions: Any) -> Array:
        """A copy of the actions as `step_games` takes them, which checks their range itself."""
        numbers = np.asarray(actions)
        if numbers.shape != self.status.shape:
            raise ValueError(f"expected actions of shape ({len(self)},), not {numbers.shape}")
        if numbers.dtype.kind not in "iu":
            raise ValueError(f"actions must be integers, not {numbers.dtype}")
        return numbers.astype(_INT64)

    def outside_the_space(self, actions: Any) -> ValueError:
        numbers, choices = np.asarray(actions), self.masks.shape[1]
        wrong = numbers[(numbers < 0) | (numbers >= choices)][0]
        return ValueError(f"action {wrong} is outside the space, which has 0 to {choices - 1}")

    def select(self, rows: Array) -> Self:
        """An independent copy of some of the games."""
        chosen = copy.copy(self)
        chosen.states, chosen.tallies = take(self.states, rows), take(self.tallies, rows)
        chosen.seats, chosen.masks = take(self.seats, rows), self.masks[rows]
        chosen.status = self.status[rows]
        return chosen


def start_state(rules: Ruleset) -> Array:
    """The first state of a game, as an array of one."""
    batch = Batch(rules, 1)
    batch.reset()
    return batch.states
