"""A solved game, and the questions that it answers."""

import itertools
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from udom_env.compile.records import Array, joined_rows, take
from udom_env.core.game import IN_SCENE, OVER
from udom_env.core.ruleset import Ruleset
from udom_env.errors import GameError
from udom_env.runtime.snapshots import states_of
from udom_env.runtime.view import Ban, View, allowed_actions
from udom_env.solver.choices import SURE_STEPS, TIE, reported, shortfalls
from udom_env.solver.flat import FlatValues
from udom_env.solver.keys import Packer
from udom_env.solver.known import Solved, SolvedStates
from udom_env.solver.layered import LayeredValues
from udom_env.solver.listing import Listed, enumerate_outcomes
from udom_env.solver.scenes import NeedsFlatSolver
from udom_env.solver.step_limit import meets_step_limit
from udom_env.solver.threads import spans

_QUESTIONS_AT_ONCE = 65_536

States: TypeAlias = Mapping[str, Any] | View


class Loop(NamedTuple):
    """The best loop that pays for ever."""

    gain: float  # a step
    state: Array  # one on the loop, as an array of one


class Solution:
    """Get one from `solve`.

    A question takes what `env.get_state()` gives, or a View, and then answers for each of its rows.
    Any valid state will do, even one that no game reaches.
    """

    def __init__(self, rules: Ruleset, solved: Solved, ban: Ban | None = None) -> None:
        self._ban = ban
        known = self._known = solved.known
        self._packer = Packer(rules, all_knowing=True, merges=solved.merges)
        self.rules = rules
        self.states = solved.states
        self.optimum = np.inf if solved.gain else float(known.values[solved.start_row])
        self.expected_steps = np.inf if solved.gain else float(known.steps[solved.start_row])
        self.loop = None
        if solved.gain:
            self.loop = Loop(solved.gain, self._packer.unpack(known.keys[[solved.loop_row]]))
        self._values: LayeredValues | FlatValues = (
            LayeredValues(self._packer, solved)
            if solved.by_scenes
            else FlatValues(self._packer, known, solved.states, ban)
        )

    @cached_property
    def likely_truncated(self) -> bool:
        """Whether `max_steps` cuts best play short at times, so that the optimum does not apply."""
        return not self.loop and meets_step_limit(self.rules, self.best_action, self.expected_steps)

    @property
    def lower_bound(self) -> bool:
        """Whether best play is so long that rounding may hide still better play."""
        return self.loop is None and self.expected_steps > SURE_STEPS

    def value(self, states: States) -> Any:
        """The expected return from here on under best play."""
        values = reported(self._worth(self._rows(states))[0])
        return values if isinstance(states, View) else float(values[0])

    def best_action(self, states: States) -> Any:
        """The action worth most. Ties go to the fewest expected steps, then the lowest number."""
        rows = self._rows(states)
        actions = np.empty(len(rows), np.int64)
        for part in spans(len(rows), _QUESTIONS_AT_ONCE):
            actions[part] = self._best_actions(rows[part])
        return actions if isinstance(states, View) else int(actions[0])

    def action_values(self, states: States) -> Array:
        """The expected return of each action followed by best play; -inf if it is illegal."""
        values = reported(self._appraise(rows := self._rows(states))[0])
        if self._ban:
            values[~allowed_actions(View(self.rules, rows), self._ban)] = -np.inf
        return values if isinstance(states, View) else values[0]

    def regrets(self, view: View, actions: Array) -> Array:
        """What taking each row's action gives up against best play. A game's regrets add up, on
        average, to its policy's gap to the optimum."""
        chosen = np.zeros(view.masks.shape)
        chosen[np.arange(len(view)), actions] = 1
        values = self._appraise(self._rows(view), chosen)[0]
        taken = reported(values).sum(axis=1, where=values > -np.inf)
        return shortfalls(np.column_stack([self.value(view), taken]))[:, 1]

    def _best_actions(self, states: Array) -> Array:
        if isinstance(self._values, FlatValues):
            return self._values.best_actions(states)
        self.rules.make_canonical(states := take(states, np.arange(len(states))))
        values, steps, sizes = self._appraise(states)
        at_best = np.arange(len(states)), values.argmax(axis=1)
        margins = TIE * np.maximum(sizes, sizes[at_best][:, None])
        steps[values < values[at_best][:, None] - margins] = np.inf
        actions: Array = (steps * (1 - TIE) <= steps.min(axis=1, keepdims=True)).argmax(axis=1)
        return actions

    def _appraise(self, states: Array, policy: Array | None = None) -> Array:
        """By state and action: its value, or -inf; the steps after it; and its terms' size."""
        shape = len(states), len(self.rules.action_names)
        sums = np.zeros((4, shape[0] * shape[1]))
        turns = self.rules.turns(states)
        for outcomes, afters in _in_bulk(enumerate_outcomes(self.rules, states, policy)):
            is_inside = turns[outcomes["source"]] & IN_SCENE > 0
            values, steps = np.empty((2, len(afters)))
            for thorough in (True, False):  # a scene that has begun will be asked about again
                rows = np.flatnonzero(is_inside == thorough)
                values[rows], steps[rows] = self._worth(take(afters, rows), thorough)
            rewards = outcomes["reward"]
            places = outcomes["source"].astype(np.int64) * shape[1] + outcomes["action"]
            terms = rewards + values, steps, np.abs(rewards) + np.abs(values), 1
            for total, term in zip(sums, terms, strict=True):
                np.add.at(total, places, outcomes["chance"] * term)
        sums[0, sums[3] == 0] = -np.inf
        by_action = sums[:3].reshape(3, *shape)
        by_action[0, turns == OVER, self.rules.mechanics.when_over] = 0
        return by_action

    def _worth(self, states: Array, thorough: bool = False) -> tuple[Array, Array]:
        worth = np.empty((2, len(states)))
        for part in spans(len(states), _QUESTIONS_AT_ONCE):
            try:
                worth[:, part] = self._values.worth(states[part], thorough)
            except (NeedsFlatSolver, GameError):
                if isinstance(self._values, FlatValues):
                    raise
                # From a state that no game reaches there may be a loop, or no other stakes.
                nothing = SolvedStates(*(column[:0] for column in self._known))
                self._values = FlatValues(self._packer, nothing, self.states)
                return self._worth(states)
        return worth[0], worth[1]

    def _rows(self, states: States) -> Array:
        if not isinstance(states, View):
            return states_of(self.rules, [states])
        if states.rules != self.rules:
            raise ValueError("the view is of other rules than those that were solved")
        return states.states


def _in_bulk(buffers: Iterator[Listed]) -> Iterator[tuple[Array, Array]]:
    """Outcomes and their states. The more are valued at once, the fuller the lanes."""
    copies = ((joined_rows([it.outcomes]), joined_rows([it.afters])) for it in buffers)
    while some := list(itertools.islice(copies, 4)):
        outcomes, afters = zip(*some, strict=True)
        yield joined_rows(outcomes), joined_rows(afters)
