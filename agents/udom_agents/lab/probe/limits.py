"""The thresholds past which a figure is a finding."""

import math
import operator
from collections.abc import Mapping
from typing import Literal

from udom_agents.lab.figures import Figure
from udom_env import UdomError
from udom_env.core.design import Design, Limit
from udom_env.files.names import suggest

Status = Literal["found", "clear", "undecided"]

ONE_NOTE = Limit(
    ">=", 0.99, "Share of the best", "a fixed script gets {} of what best play does", True
)
NOT_WORTH_ENTERING = Limit("<=", 0.0, "Best return", "best play earns {} or less")
UNBOUNDED_LOOP = Limit(">", 0.0, "Gain a step", "a loop gains more than {} a step for ever")

_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def limits_of(design: Design, changed: Mapping[str, float]) -> dict[str, Limit]:
    """The limits that can be set. That on loops cannot: with a paying loop, nothing else holds."""
    limits = {"not_worth_entering": NOT_WORTH_ENTERING, **design.limits, "one_note": ONE_NOTE}
    for kind in changed.keys() - limits.keys():
        raise UdomError(f"there is no threshold called {kind!r}; {suggest(kind, limits)}")
    for kind, value in changed.items():
        if limits[kind].is_share and value >= 2:
            raise UdomError(f"the threshold {kind} is a share: did you mean {kind}={value:g}%?")
    return {kind: it._replace(default=changed.get(kind, it.default)) for kind, it in limits.items()}


def judge(figure: Figure, limit: Limit) -> Status:
    """An estimate decides nothing while its interval holds the limit."""
    holds = _RELATIONS[limit.relation]
    # A figure that is at its limit but for rounding counts as being there.
    bounds = (limit.default if math.isclose(it, limit.default) else it for it in figure.bounds)
    low, high = (holds(bound, limit.default) for bound in bounds)
    return "found" if low and high else "undecided" if low or high else "clear"


def meaning(limit: Limit) -> str:
    return limit.meaning.format(
        f"{100 * limit.default:g}%" if limit.is_share else f"{limit.default:g}"
    )
