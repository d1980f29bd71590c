"""Playing moves by name from a set position."""

import gymnasium as gym

import udom_env  # noqa: F401  (registers the ids)
from tests.support.dungeon import RULES


class Table:
    def __init__(self, position=None, overrides=None, rules=RULES):
        self.env = gym.make("udom/Delve-v0", rules=rules, overrides=overrides).unwrapped
        self.env.reset(seed=0)
        self.env.set_state({"position": position or {}})

    def do(self, *actions):
        for action in actions:
            assert action in self.legal
            number = self.env.action_names.index(action)
            _, self.reward, self.over, _, self.info = self.env.step(number)
        return self

    @property
    def legal(self):
        pairs = zip(self.env.action_names, self.env.action_masks(), strict=True)
        return [name for name, legal in pairs if legal]

    def shows(self, **expected):
        facts = self.env.get_state()["position"] | vars(self)
        assert {key: facts[key] for key in expected} == expected

    def counts(self, **expected):
        """Counters that are not named must be zero."""
        names = set(self.env.rules.counter_names) - {"legal_actions"}
        assert {name: self.info[name] for name in names if self.info[name]} == expected
