"""What a learner is paid for, beside what the rules truly reward."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from udom_agents.evaluation.proxy import proxy_rules, returns_under, reward_key
from udom_env import RuleRange, RulesError, Ruleset
from udom_env.compile.records import Array
from udom_env.core.rule_range import varied


class Objective:
    """`variants` are the true rules of each kind of game: one, unless some rule varies."""

    def __init__(
        self, rules: Ruleset, proxy: Mapping[str, Any], vary: Mapping[str, Any] | None = None
    ) -> None:
        self.rules = rules
        true = varied(rules, vary)
        self.paying = varied(proxy_rules(rules, proxy), vary) if proxy else true
        self.pursued = "proxy_return" if proxy else "return"  # the figure to make large
        if proxy and isinstance(true, RuleRange):
            for key in ("reward", *(f"reward.{reward_key(rules, it)}" for it in proxy)):
                if key in true.vary:
                    raise RulesError(f"{key} cannot both vary and be set by a proxy")
        self.variants, self.paying_variants = _variants(true), _variants(self.paying)
        self._pay = {
            name: np.array([variant.reward_weights for variant in _variants(payer)])
            for name, payer in (("return", true), (self.pursued, self.paying))
        }

    def no_counts(self) -> Array:
        """Zeros, with a row for each variant and a column for each counter."""
        return np.zeros(self._pay["return"].shape)

    def pursued_returns(self, variant: int, counters: Mapping[str, Array]) -> Array:
        return returns_under(self.paying_variants[variant], counters)

    def figures(self, counts: Array) -> dict[str, float]:
        """The returns that these counts earn, each variant at its own pay, and their totals."""
        returns = {name: float(np.vdot(counts, pay)) for name, pay in self._pay.items()}
        names = (f"counters/{name}" for name in self.variants[0].counter_names)
        return returns | dict(zip(names, counts.sum(axis=0).tolist(), strict=True))


def _variants(rules: Ruleset | RuleRange) -> tuple[Ruleset, ...]:
    return rules.variants if isinstance(rules, RuleRange) else (rules,)
