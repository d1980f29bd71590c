"""Some games step by step, in terms that every game has: actions, counters and features."""

from functools import cached_property

import numpy as np

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.sample import Sample
from udom_env import Ruleset, View
from udom_env.compile.records import Array, as_words, joined_rows, take
from udom_env.core.design import Transitions
from udom_env.core.game import OVER
from udom_env.errors import GameError
from udom_env.files.names import suggest
from udom_env.runtime.batch import Batch

_MOST_GAMES, _LEAST_GAMES, _MOST_STEPS = 2_000, 30, 60_000


class Steps:
    """One row a step."""

    def __init__(
        self, rules: Ruleset, before: Array, actions: Array, counts: Array, after: Array
    ) -> None:
        self.rules, self.actions, self.counts = rules, actions, counts
        self.before, self.after = View(rules, before), View(rules, after)
        self.rewards: Array = counts @ rules.reward_weights
        self.is_last: Array = rules.turns(after) == OVER

    def __len__(self) -> int:
        return len(self.actions)

    @cached_property
    def changes(self) -> Array:
        """Of each feature, in the game's own units."""
        return in_units(self.after) - in_units(self.before)

    @cached_property
    def setbacks(self) -> Array:
        """How much of each of the game's setbacks each step brings."""
        counters, features = self.rules.counter_names, self.rules.feature_names
        amounts = np.zeros((len(self), len(self.rules.game.setbacks)))
        for column, name in enumerate(self.rules.game.setbacks):
            if name in counters:
                amounts[:, column] = self.counts[:, counters.index(name)]
            elif name in features:
                amounts[:, column] = -self.changes[:, features.index(name)] * ~self.is_last
            else:
                hint = suggest(name, [*counters, *features])
                raise GameError(f"the setback {name!r} is no counter and no feature; {hint}")
        return np.maximum(amounts, 0)

    def again(self, rows: Array, times: int, actions: Array | None = None) -> "Steps":
        """Each of these steps so many times over with new dice, and perhaps another action."""
        before = take(self.before.states, np.repeat(rows, times))
        played = np.repeat(self.actions[rows], times) if actions is None else actions
        batch = Batch(self.rules, len(before))
        batch.seed(np.arange(len(before)))
        batch.reset()
        batch.states[:] = before
        batch.refresh_masks()
        batch.step(played, observe=False)
        return Steps(self.rules, before, played, batch.copy_counters(), batch.states)


class Trace(Steps):
    """The first games of a sample, one after another."""

    def __init__(self, sample: Sample) -> None:
        affordable = int(np.searchsorted(sample.games.steps.cumsum(), _MOST_STEPS))
        self.game_count = min(max(affordable, _LEAST_GAMES), _MOST_GAMES, len(sample.seeds))
        seen: list[tuple[Array, Transitions]] = []
        dtype = sample.rules.mechanics.State

        def watch(games: Array, transitions: Transitions) -> None:
            before, after = (
                it.view(dtype, np.ndarray) for it in (transitions.before, transitions.after)
            )
            seen.append((games, transitions._replace(before=before, after=joined_rows([after]))))

        sample.replay(watch, self.game_count)
        games = np.concatenate([games for games, _ in seen])
        order, steps = games.argsort(kind="stable"), [it for _, it in seen]
        super().__init__(
            sample.rules,
            take(joined_rows([it.before for it in steps]), order),
            np.concatenate([it.action for it in steps])[order],
            np.concatenate([as_words(np.asarray(it.events)) for it in steps])[order],
            take(joined_rows([it.after for it in steps]), order),
        )
        self.games: Array = games[order]
        self.numbers: Array = np.arange(len(self)) - np.searchsorted(self.games, self.games)

    @cached_property
    def is_choice(self) -> Array:
        is_choice: Array = self.before.masks.sum(axis=1) > 1
        return is_choice

    def by_game(self, amounts: Array) -> Array:
        """From one for each step to a total for each game."""
        return np.bincount(self.games, amounts, self.game_count)

    def mean(self, amounts: Array) -> Figure:
        """In a game."""
        return Figure.mean_of(self.by_game(amounts))


def in_units(view: View) -> Array:
    units: Array = np.rint(view.observations * view.rules.feature_scales).astype(np.float32)
    return units
