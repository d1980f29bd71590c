"""Rules that pay for something other than what their designer wants."""

from collections.abc import Mapping
from typing import Any

from udom_env import Ruleset, load_rules


def proxy_rules(rules: Ruleset, proxy: Mapping[str, Any]) -> Ruleset:
    """The same game with other pay. `proxy` holds keys of `reward`, as in `{"kill": 4}`."""
    changes = {f"reward.{key.removeprefix('reward.')}": pay for key, pay in proxy.items()}
    return load_rules(rules, changes)
