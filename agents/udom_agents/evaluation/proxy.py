"""Rules that pay for something other than what their designer wants."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from udom_agents.players import Agent
from udom_env import RulesError, Ruleset, View, load_rules
from udom_env.compile.records import Array
from udom_env.core.design import Measure
from udom_env.files.names import fold


def proxy_rules(rules: Ruleset, proxy: Mapping[str, Any]) -> Ruleset:
    """The same game with other pay. `proxy` holds keys of `reward`, as in `{"kill": 4}`."""
    return load_rules(rules, {f"reward.{reward_key(rules, k)}": pay for k, pay in proxy.items()})


def reward_key(rules: Ruleset, key: str) -> str:
    """As the rules spell it."""
    known, name = type(rules.spec.reward).model_fields, fold(key).removeprefix("reward.")
    name = name.replace(" ", "_").replace("-", "_")
    if name not in known:
        raise RulesError(f"a proxy changes only rewards, and {key!r} is none of {', '.join(known)}")
    return name


def changed_pay(rules: Ruleset, proxy: Ruleset) -> dict[str, float]:
    return {key: pay for key, pay in proxy.spec.reward if pay != getattr(rules.spec.reward, key)}


def returns_under(rules: Ruleset, counters: Mapping[str, Array]) -> Array:
    """What games with these counters would have been paid."""
    counts = np.column_stack([counters[name] for name in rules.counter_names])
    returns: Array = counts @ rules.reward_weights
    return returns


def pay_measure(rules: Ruleset, name: str) -> Measure:
    """The return under these rules, of games that are played under others."""
    return Measure((name,), lambda transitions: returns_under(rules, transitions.events)[:, None])


def told(rules: Ruleset, policy: Callable[[View], Any]) -> Callable[[View], Any]:
    """The policy, shown every game as if it were played under `rules`."""
    return lambda view: policy(view.under(rules))


class Misled:
    """An agent that was made for a proxy, and goes on believing in it."""

    def __init__(self, agent: Agent, proxy: Ruleset) -> None:
        self._act = told(proxy, agent.act)

    def act(self, view: View) -> Any:
        return self._act(view)
