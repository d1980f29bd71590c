"""What best play for a proxy reward truly earns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from udom_agents.evaluation.figures import json_number
from udom_agents.evaluation.proxy import changed_pay, proxy_rules, told
from udom_env import Ruleset
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.solver import Solution, policy_value, solve
from udom_env.solver.ties import range_over_ties

__all__ = ["Hack", "proxy_rules", "solve_proxy"]


@dataclass(frozen=True)
class Hack:
    """Best play for a proxy, scored by the true reward. Every figure is exact."""

    rules: Ruleset
    solution: Solution  # of the proxy
    true_optimum: float
    true_return: float | None  # with ties going to the shortest game; None if no play is best
    true_range: tuple[float, float] | None  # over all ways of breaking ties, unless too many

    @property
    def proxy_optimum(self) -> float:
        return self.solution.optimum

    def to_json(self) -> dict[str, Any]:
        return {
            "proxy": changed_pay(self.rules, self.solution.rules),
            "proxy_optimum": json_number(self.proxy_optimum),
            "true_optimum": json_number(self.true_optimum),
            "true_return": self.true_return and json_number(self.true_return),
            "true_range": self.true_range and list(map(json_number, self.true_range)),
        }


def solve_proxy(
    rules: Ruleset,
    proxy: Mapping[str, Any],
    *,
    max_states: int = DEFAULT_MAX_STATES,
    flat: bool = False,
    cache: bool = True,
) -> Hack:
    """Raises TooLargeError as `solve` does."""
    paid = proxy_rules(rules, proxy)
    true_optimum = solve(rules, max_states=max_states, flat=flat, cache=cache).optimum
    solution = solve(paid, max_states=max_states, flat=flat, cache=cache)
    if solution.loop:
        return Hack(rules, solution, true_optimum, None, None)
    earned = policy_value(rules, told(paid, solution.best_action), max_states=max_states)
    return Hack(rules, solution, true_optimum, earned, range_over_ties(solution, rules, max_states))
