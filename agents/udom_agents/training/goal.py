"""What a learner is paid for, beside what the rules truly reward."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from udom_agents.lab.proxy import proxy_rules
from udom_env import Ruleset


class Goal:
    def __init__(self, rules: Ruleset, proxy: Mapping[str, Any]) -> None:
        self.rules = rules
        self.paying = proxy_rules(rules, proxy)
        self.pursued = "proxy_return" if proxy else "return"  # the figure to make large

    def figures(self, counters: Sequence[float]) -> dict[str, float]:
        """The returns that these mean counts earn, and the counts by name."""
        payers = {"return": self.rules, self.pursued: self.paying}
        returns = {
            name: float(np.dot(counters, rules.tables.rules["pay"][0]))
            for name, rules in payers.items()
        }
        names = (f"counters/{name}" for name in self.rules.counter_names)
        return returns | dict(zip(names, counters, strict=True))
