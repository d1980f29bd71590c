"""Best play by linear programming over the reference model. It shares no code with the solver.

The least values that no action improves on are the best over policies of finite expected length.
There are none where a loop pays for ever.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from tests.support.house_reference import model_of

TIE = 1e-9
_TIGHT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


class TooManyStates(Exception):
    pass


class Oracle:
    """Covers what the start, or the given states, lead to. Each row is one action in one state."""

    def __init__(self, rules, roots=None, most_states=1_500, risk_free=False):
        self.model = model_of(rules)
        self.states = list(roots or [self.model.start])
        self._list(most_states)
        self.rows = self._safe_rows() if risk_free else np.arange(len(self.actions))
        self.gain = self._best_gain()
        self.unbounded = self.gain > TIE
        self.values = None if self.unbounded else self._values()

    def _list(self, most_states):
        numbers = {state: number for number, state in enumerate(self.states)}
        choices, moves = [], []
        for number, state in enumerate(self.states):
            if len(self.states) > most_states:
                raise TooManyStates
            for action in self.model.legal(state):
                outcomes = self.model.outcomes(state, action)
                for chance, _, after in outcomes:
                    if after is not None:
                        if numbers.setdefault(after, len(numbers)) == len(self.states):
                            self.states.append(after)
                        moves.append((float(chance), len(choices), numbers[after]))
                reward = sum(chance * reward for chance, reward, _ in outcomes)
                ends = any(after is None for *_, after in outcomes)
                choices.append((number, action, float(reward), ends))
        table = map(np.array, zip(*choices, strict=True))
        self.sources, self.actions, self.rewards, self._ends = table
        shape = len(choices), len(self.states)
        chances, rows, columns = zip(*moves, strict=True) if moves else ((), (), ())
        self.moves = sparse.csr_array((chances, (rows, columns)), shape)
        own = sparse.csr_array((np.ones(shape[0]), (np.arange(shape[0]), self.sources)), shape)
        self._advance = own - self.moves

    def _safe_rows(self):
        """The actions after which the game can end with no death, where one costs a fortune."""
        safe = self.rewards > -1e30
        while True:
            can_end, before = np.zeros(len(self.states), bool), None
            while before != (before := can_end.sum()):
                onward = self._ends | (self.moves @ can_end > 0)
                can_end = np.bincount(self.sources, safe & onward) > 0
            still_safe = safe & (self.moves @ ~can_end == 0)
            if (still_safe == safe).all():
                return np.flatnonzero(safe)
            safe = still_safe

    def _best_gain(self):
        """The most that a loop pays a step, or 0."""
        balance, ones = self._advance[self.rows].T, np.ones((1, len(self.rows)))
        zeros = np.zeros(len(self.states))
        result = linprog(-self.rewards[self.rows], ones, [1], balance, zeros, options=_TIGHT)
        assert result.success, result.message
        return -result.fun

    def _values(self):
        live = np.isin(np.arange(len(self.states)), self.sources[self.rows])
        return _least(live * 1.0, self._advance[self.rows], self.rewards[self.rows])

    def action_values(self):
        """One row a state; -inf where an action is illegal."""
        return self._by_state(self.rewards + self.moves @ self.values)

    def best_play(self):
        """Each state's expected steps, and its action: of those that tie, the first quickest."""
        ties = self.rewards + self.moves @ self.values > self.values[self.sources] - TIE
        steps = -_least(np.ones(len(self.states)), self._advance[ties], -np.ones(ties.sum()))
        haste = self._by_state(np.where(ties, -1 - self.moves @ steps, -np.inf))
        return steps, (haste > -steps[:, None] * (1 + TIE)).argmax(axis=1)

    def policy_value(self, chances):
        """Of a policy that ends, given as one row of action chances a state."""
        weights = chances[self.sources, self.actions]
        mix = sparse.csr_array((weights, (self.sources, np.arange(len(weights)))))
        return sparse.linalg.spsolve((mix @ self._advance).tocsc(), mix @ self.rewards)[0]

    def _by_state(self, column):
        table = np.full((len(self.states), 7 + len(self.model.deeds)), -np.inf)
        table[self.sources, self.actions] = column
        return table


def _least(weights, matrix, floor):
    """The least x for which matrix @ x >= floor."""
    result = linprog(weights, -matrix, -floor, bounds=(None, None), options=_TIGHT)
    assert result.success, result.message
    return result.x
