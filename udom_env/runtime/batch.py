"""Many games stepped in one call. Every environment is built on it."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from udom_env.compile.jit import Kernel
from udom_env.compile.records import Array, as_words, joined_rows, row_of, take
from udom_env.core.design import Transitions
from udom_env.core.rule_range import RuleRange
from udom_env.core.ruleset import Ruleset
from udom_env.runtime import loops
from udom_env.runtime.dealing import Choice, odds_for
from udom_env.runtime.env_runtime import PLAYING, EnvRuntime, replace_masked, seed_runtimes
from udom_env.runtime.threads import unshared
from udom_env.runtime.view import View

_NO_OBSERVATIONS = np.zeros((0, 0), np.float32)
NO_COUNTS, NO_MASKS, NO_FLAGS = (np.zeros((0, 0), it) for it in (np.int64, np.int8, np.bool_))
_INT64 = np.dtype(np.int64)
_DRAWN = Choice()


class Batch:
    """`masks` is replaced at each step, never written to. Call `seed` and `reset` before `step`.

    In a range each new game draws its variant with its own dice, and `rules` gives only what all
    the variants share.
    """

    def __init__(self, played: Ruleset | RuleRange, size: int) -> None:
        if size < 1:
            raise ValueError(f"a batch needs at least one game, not {size}")
        self.played = played
        self.rule_range = played if isinstance(played, RuleRange) else None
        self.rules = rules = played.variants[0] if isinstance(played, RuleRange) else played
        self.feature_count = len(played.feature_names)
        self.odds = odds_for(played)
        self.states = np.zeros(size, rules.mechanics.State)
        self.counter_records = np.zeros(size, rules.mechanics.Counters)
        self.runtimes = np.zeros(size, EnvRuntime.dtype)
        self.status = np.zeros(size, np.int8)  # PLAYING, TERMINATED or TRUNCATED
        self.masks: Array = np.zeros((size, len(rules.action_names)), np.int8)

    def __len__(self) -> int:
        return len(self.states)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        # Numba is several times slower to recognise an unpickled dtype.
        vars(self).update(fields)
        self.states = self.states.view(self.rules.mechanics.State)
        self.counter_records = self.counter_records.view(self.rules.mechanics.Counters)
        self.runtimes = self.runtimes.view(EnvRuntime.dtype)

    def compiled(self, kernel: Kernel) -> Any:
        return self.rules.compiled(kernel, *([loops.IN_A_RANGE] if self.rule_range else []))

    @property
    def variants(self) -> Array:
        """A live view of the number of each game's rules."""
        return self.runtimes["variant"]

    def dealt(self) -> dict[str, Array]:
        """Each game's variant and level, of those that these rules have, in new arrays."""
        dealt = {"variant": self.variants.astype(np.int64)} if self.rule_range else {}
        if self.rules.family:
            dealt["level"] = self.runtimes["level"].copy()
        return dealt

    def rules_at(self, row: int) -> Ruleset:
        return self.rule_range.variants[int(self.variants[row])] if self.rule_range else self.rules

    def state(self, row: int = 0) -> Any:
        return row_of(self.states, row)

    def alone(self, row: int) -> "Batch":
        """A copy of one game, as a batch under that game's own rules."""
        game = self.select(np.array([row]))
        game.played = game.rules = self.rules_at(row)
        game.rule_range, game.feature_count = None, len(game.rules.feature_names)
        game.variants[:] = 0
        return game

    @property
    def counters(self) -> Array:
        """A live view with one row a game and one column for each of `rules.counter_names`."""
        return as_words(self.counter_records)

    def copy_counters(self) -> Array:
        return self.counters.copy()

    def view(self, games: Array | None = None) -> View:
        """The games as they stand, until the next step."""
        if self.rule_range:
            raise TypeError("a view has one set of rules: use `observe`, or `alone` for one game")
        return View(self.rules, self.states, self.masks.copy(), games, self.runtimes["steps"] == 0)

    def observe(self, rows: Array | None = None) -> Array:
        """The observations of these games, or of all."""
        states, runtimes, tables = self.states, self.runtimes, self.played.tables
        if rows is not None:
            states, runtimes = take(states, rows), take(runtimes, rows)
        observations = np.empty((len(states), self.feature_count), np.float32)
        observe = self.compiled(loops.observe_states)
        observe(tables.rules, tables.columns, states, runtimes, observations)
        return observations

    def seed(self, seeds: Sequence[int] | Array, rows: Array | None = None) -> None:
        if not isinstance(seeds, np.ndarray) or seeds.dtype.kind not in "iu":
            seeds = np.array([int(seed) % 2**64 for seed in seeds], np.uint64)
        words = seeds.astype(np.int64)
        seed_runtimes(self.runtimes, np.arange(len(self)) if rows is None else rows, words)

    def reset(self, rows: Array | None = None, choice: Choice = _DRAWN) -> None:
        """Start these games (or all) anew. Their dice go on from where they were."""
        rows = np.arange(len(self)) if rows is None else rows
        tables, games = self.played.tables, (self.states, self.counter_records, self.runtimes)
        if choice.variant is not None:
            self.variants[rows] = choice.variant
        elif self.rule_range:
            loops.deal_variants(len(tables.rules), self.odds, self.runtimes, rows)
        levels = tables.levels
        if choice.level is not None and len(rows):
            pairs = zip(rows.tolist(), choice.level.tolist(), strict=True)
            levels = joined_rows([self.rules_at(row).level_record(it) for row, it in pairs])
        are_chosen = choice.level is not None
        self.compiled(loops.begin_games)(tables.rules, levels, self.odds, are_chosen, *games, rows)
        self.status[rows] = PLAYING
        self.refresh_masks()

    def refresh_masks(self) -> None:
        """Call it after changing states other than by a step."""
        self.masks = np.zeros(self.masks.shape, np.int8)
        mask = self.compiled(loops.mask_states)
        mask(self.played.tables.rules, self.states, self.runtimes, self.masks)

    def step(self, actions: Any, observe: bool = True) -> tuple[Array, Array]:
        """Observations and rewards. A game that had ended ignores its action and starts anew."""
        numbers, size = self.checked(actions), len(self)
        shape = (size, self.feature_count)
        observations = np.empty(shape, np.float32) if observe else _NO_OBSERVATIONS
        rewards = np.empty(size)
        self.masks = self.masks.copy()
        outputs = observations, rewards, NO_COUNTS, NO_MASKS, NO_FLAGS
        if self.compiled(loops.step_games)(*self.in_play(), numbers, *outputs, *unshared()) < 0:
            raise self.outside_the_space(actions)
        return observations, rewards

    def as_played(self, actions: Any) -> tuple[Array, Array]:
        """The legal actions that a step would play for these, and each game's dice after the draw.

        The actions must be in the space. The batch is left as it is.
        """
        played, generators = self.checked(actions), self.runtimes["generator"].copy()
        replace_masked(self.masks, played, generators)
        return played, generators

    def in_play(self) -> tuple[Array, ...]:
        """The first arguments of `step_games`."""
        games = self.states, self.counter_records, self.runtimes, self.status, self.masks
        return *self.played.tables, self.odds, *games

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
        chosen.states, chosen.counter_records = (
            take(self.states, rows),
            take(self.counter_records, rows),
        )
        chosen.runtimes, chosen.masks = take(self.runtimes, rows), self.masks[rows]
        chosen.status = self.status[rows]
        return chosen


def game_seeds(seed: int, count: int) -> Array:
    """A seed for each game, as `env.reset` takes it. More games keep the earlier ones."""
    return np.random.SeedSequence(seed).generate_state(count, np.uint64)


def start_state(rules: Ruleset) -> Array:
    """The first state of a game, as an array of one."""
    batch = Batch(rules, 1)
    batch.reset()
    return batch.states


def transitions_between(before: Batch, actions: Array, after: Batch) -> Transitions:
    events = (after.counters - before.counters).view(after.counter_records.dtype).reshape(-1)
    old, counted, new = (part.view(np.recarray) for part in (before.states, events, after.states))
    return Transitions(old, before.as_played(actions)[0], counted, new, chosen=actions)
