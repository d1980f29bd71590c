"""One step from a set position, with every way that it can turn out."""

import json
from collections import Counter
from typing import NamedTuple

import numpy as np

from udom_env import View
from udom_env.core.game import DICE
from udom_env.runtime.snapshots import states_of
from udom_env.solver.listing import enumerate_outcomes


class Step(NamedTuple):
    ends: list  # of (chance, position)
    reward: float  # the mean, as are the counters
    counters: dict

    def chance(self, holds):
        return sum(chance for chance, position in self.ends if holds(position))

    @property
    def only(self):
        ((_, position),) = self.ends
        return position


def legal(rules, position):
    mask = View(rules, states_of(rules, [{"position": position}])).masks[0]
    return [rules.action_names[action] for action in np.flatnonzero(mask)]


def step(rules, position, action):
    assert action in legal(rules, position)
    states = states_of(rules, [{"position": position}])
    policy = np.eye(len(rules.action_names))[[rules.action_names.index(action)]]
    chances, ends, counters, reward = [1.0], Counter(), Counter(), 0.0
    while len(states):
        moving = Counter()
        for outcomes, afters, counter_records in enumerate_outcomes(rules, states, policy):
            weights = outcomes["chance"] * np.take(chances, outcomes["source"])
            reward += weights @ outcomes["reward"]
            counters.update({name: weights @ counter_records[name] for name in rules.counter_names})
            for weight, turn, after in zip(weights, outcomes["turn"], afters, strict=True):
                (moving if turn & DICE else ends)[after.tobytes()] += weight
        states, chances, policy = _states(rules, moving), list(moving.values()), None
    positions = [rules.position(state) for state in _states(rules, ends).view(np.recarray)]
    assert len({json.dumps(it) for it in positions}) == len(ends), "two states have one position"
    return Step(list(zip(ends.values(), positions, strict=True)), reward, counters)


def _states(rules, keys):
    return np.frombuffer(b"".join(keys), rules.mechanics.State).copy()
