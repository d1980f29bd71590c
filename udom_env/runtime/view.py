"""What an agent is shown."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from udom_env.compile.records import Array, take
from udom_env.core.ruleset import Ruleset
from udom_env.files.names import suggest
from udom_env.runtime.env_runtime import EnvRuntime
from udom_env.runtime.loops import mask_states, observe_states

_NO_RUNTIMES = np.zeros(0, EnvRuntime.dtype)


class View:
    """Some games in which it is the player's turn, one row each.

    `games` numbers the rows, so that an agent with a memory can follow a game from call to call.
    `states` is for the solver and the built-in agents; its fields may change between releases.
    """

    def __init__(
        self,
        rules: Ruleset,
        states: Array,
        masks: Array | None = None,
        games: Array | None = None,
        episode_starts: Array | None = None,
    ) -> None:
        self.rules = rules
        self.states = states
        self.games = np.arange(len(states)) if games is None else games
        self._episode_starts = episode_starts
        if masks is None:
            masks = np.zeros((len(states), len(rules.action_names)), np.int8)
            rules.compiled(mask_states)(rules.tables.rules, states, _NO_RUNTIMES, masks)
        self.masks: Array = masks

    def __len__(self) -> int:
        return len(self.states)

    @property
    def episode_starts(self) -> Array:
        """True in each row at its first step, where an agent must forget what its number held."""
        if self._episode_starts is None:
            raise ValueError(
                "these states come from no episode, so an agent with a memory cannot be valued "
                "exactly; estimate its return from played games"
            )
        return self._episode_starts

    @cached_property
    def observations(self) -> Array:
        observations = np.zeros((len(self), len(self.rules.feature_names)), np.float32)
        tables, observe = self.rules.tables, self.rules.compiled(observe_states)
        observe(tables.rules, tables.columns, self.states, _NO_RUNTIMES, observations)
        return observations

    def feature(self, name: str) -> Array:
        """One column of the observations in the game's own units, such as points of Morale."""
        if name not in (names := self.rules.feature_names):
            raise ValueError(f"there is no feature called {name!r}; {suggest(name, names)}")
        column = names.index(name)
        counts: Array = np.rint(self.observations[:, column] * self.rules.feature_scales[column])
        return counts.astype(np.int64)

    def select(self, rows: Array) -> "View":
        starts = None if self._episode_starts is None else self._episode_starts[rows]
        return View(self.rules, take(self.states, rows), self.masks[rows], self.games[rows], starts)

    def under(self, rules: Ruleset) -> "View":
        """The same games, as if played by rules that differ only in their rewards."""
        return View(rules, self.states, self.masks, self.games, self._episode_starts)


# A restriction on play. It gives true for each action that is ruled out, by row or for all rows.
Ban = Callable[[View], ArrayLike]


def allowed_actions(view: View, ban: Ban | None) -> Array:
    """The legal actions that the ban leaves, or all of them in a row where it leaves none."""
    legal = view.masks.astype(np.bool_)
    if ban is None:
        return legal
    banned = np.asarray(ban(view))
    if banned.dtype != np.bool_ or banned.shape not in (legal.shape, legal.shape[1:]):
        raise ValueError(
            f"a ban gives booleans of shape {legal.shape} or {legal.shape[1:]}, "
            f"not {banned.dtype} of shape {banned.shape}"
        )
    left = legal & ~banned
    return np.where(left.any(axis=1, keepdims=True), left, legal)
