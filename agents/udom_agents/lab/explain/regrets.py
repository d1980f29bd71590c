"""Booking what each decision gives up against best play.

Over a game cut off at `max_steps`, the optimum less the mean return is the sum of these regrets,
plus what best play could still have earned from where time ran out.
"""

import heapq
from collections import defaultdict
from typing import get_args

import numpy as np

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.explain.explanation import Kind, Moment, Part, Slip, Timing
from udom_env import View
from udom_env.compile.records import Array, as_words, take
from udom_env.solver import Solution
from udom_env.solver.choices import shortfalls
from udom_env.solver.table import KeyTable

_KINDS: tuple[Kind, ...] = get_args(Kind)
_CHOICE, _ILLEGAL, _CUT_OFF = range(3)


class RegretAccumulator:
    """With `games`, it keeps each game's losses apart. Without, a state may be booked only once."""

    def __init__(self, solution: Solution, moments: int, games: int | None = None) -> None:
        rules = self._rules = solution.rules
        self._solution, self._most_moments, self._games = solution, moments, games
        self._shape = (len(_KINDS), len(rules.action_names), len(rules.action_names))
        retreat = rules.design.retreat
        self._retreats = np.isin(rules.action_names, retreat.actions if retreat else [])
        # By a slip's number: its place in `_shape`.
        self._times: dict[int, float] = defaultdict(float)
        self._losses: dict[int, Array] = defaultdict(lambda: np.zeros(games or 1))
        # By state and slip: the times in all, and the cost of each.
        self._moments: dict[tuple[bytes, int], tuple[float, float]] = {}

    def book(self, view: View, times: Array, cut_off: bool = False) -> None:
        """`times` has a row a state and a column an action."""
        if not len(used := np.flatnonzero(times.any(axis=1))):
            return
        view, times = view.select(used), times[used]
        rows, actions = np.nonzero(times)
        legal = view.masks[rows, actions] > 0
        firsts, kin = _distinct(as_words(view.states))  # many games are often in one state
        asked, places = view.select(firsts), kin[rows]
        regrets = shortfalls(self._solution.action_values(asked))
        if cut_off:
            kinds, costs = np.full(len(rows), _CUT_OFF), self._solution.value(asked)[places]
        else:
            kinds = np.where(legal, _CHOICE, _ILLEGAL)
            drawn = regrets.mean(axis=1, where=asked.masks > 0) - self._rules.spec.reward.illegal
            costs = np.where(legal, regrets[places, actions], drawn[places])
        rows, places, actions, kinds, costs = (
            column[costs != 0] for column in (rows, places, actions, kinds, costs)
        )
        if not len(rows):
            return
        best = self._best(self._solution.best_action(asked)[places], regrets[places] == 0, actions)
        slips = np.ravel_multi_index((kinds, actions, best), self._shape)
        counts = times[rows, actions]
        games = view.games[rows] if self._games else np.zeros(len(rows), np.int64)
        for slip in np.unique(slips).tolist():
            own = slips == slip
            self._times[slip] += counts[own].sum()
            np.add.at(self._losses[slip], games[own], counts[own] * costs[own])
        self._note(take(view.states, rows), np.asarray(slips), counts, costs)

    def total(self) -> Figure:
        return self._sum(list(self._losses))

    def parts(self) -> list[Part]:
        parts = [
            Part(self._slip(slip), float(times) / (self._games or 1), self._sum([slip]))
            for slip, times in sorted(self._times.items())
        ]
        return sorted(parts, key=lambda part: -part.loss.value)

    def moments(self) -> list[Moment]:
        rules, moments = self._rules, []
        for (raw, slip), (times, cost) in heapq.nlargest(
            self._most_moments, self._moments.items(), key=lambda item: item[1][0] * item[1][1]
        ):
            state = np.frombuffer(raw, rules.mechanics.State).view(np.recarray)[0]
            situation = rules.situation(state)
            position = rules.position(state)
            times_a_game = times / (self._games or 1)
            moments.append(Moment(self._slip(slip), times_a_game, cost, situation, position))
        return moments

    def timing(self) -> Timing | None:
        if not (retreat := self._rules.design.retreat):
            return None
        sides: dict[tuple[bool, bool], list[int]] = defaultdict(list)
        for number in self._losses:
            if (slip := self._slip(number)).kind == "choice":
                sides[slip.taken in retreat.actions, slip.best in retreat.actions].append(number)
        early, late = self._sum(sides[True, False]), self._sum(sides[False, True])
        return Timing(retreat.verb, early, late, self.total())

    def _best(self, usual: Array, tied: Array, taken: Array) -> Array:
        """Where staying and retreating tie for best, the agent is not blamed for its timing."""
        alike = tied & (self._retreats == self._retreats[taken, None])
        differs = self._retreats[usual] != self._retreats[taken]
        return np.where(differs & alike.any(axis=1), alike.argmax(axis=1), usual)

    def _note(self, states: Array, slips: Array, counts: Array, costs: Array) -> None:
        if self._games:
            rows, kin = _distinct(np.column_stack([as_words(states), slips]))
            totals = np.bincount(kin, counts)
        else:
            rows = np.argsort(-counts * costs, kind="stable")[: self._most_moments]
            totals = counts[rows]
        for row, total in zip(rows.tolist(), totals.tolist(), strict=True):
            key = (states[row].tobytes(), int(slips[row]))
            self._moments[key] = (self._moments.get(key, (0, 0))[0] + total, float(costs[row]))

    def _sum(self, slips: list[int]) -> Figure:
        losses = sum((self._losses[slip] for slip in slips), np.zeros(self._games or 1))
        return Figure.mean_of(losses) if self._games else Figure(float(losses[0]))

    def _slip(self, number: int) -> Slip:
        kind, taken, best = map(int, np.unravel_index(number, self._shape))
        return Slip(_KINDS[kind], self._rules.action_names[taken], self._rules.action_names[best])


def _distinct(words: Array) -> tuple[Array, Array]:
    """The first row of each kind, and each row's kind."""
    kinds = KeyTable(words.shape[1]).number(words)
    return np.unique(kinds, return_index=True)[1], kinds
