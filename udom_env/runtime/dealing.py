"""Which variant and which level a new game gets: an even draw, a weighted one, or a choice."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from udom_env.compile.intrinsics import blank
from udom_env.compile.jit import rule
from udom_env.compile.records import Array
from udom_env.core.rule_range import RuleRange
from udom_env.core.ruleset import Ruleset
from udom_env.dice.roll import RngState, draw, pick
from udom_env.dice.tables import DRAW_BITS
from udom_env.runtime.env_runtime import EnvRuntime

# One for each level or variant in order, or by number, where one that is left out gets 0.
Weights: TypeAlias = Sequence[float] | Array | Mapping[int, float] | None

VARIANTS, LEVELS = range(2)  # the rows of a table of odds
_LAST_LEVEL = 2**63 - 2


class Choice(NamedTuple):
    """A number for each of some games. What is None is drawn."""

    variant: Array | None = None
    level: Array | None = None

    def of(self, rows: Array) -> "Choice":
        return Choice(*(None if it is None else it[rows] for it in self))


def choice_in(options: Mapping[str, Any] | None, played: Ruleset | RuleRange, games: int) -> Choice:
    """From the options of `reset`, each of which is one number, or one for each game."""
    variant, level = ((options or {}).get(key) for key in Choice._fields)
    if variant is not None:
        variant = _numbers("variant", variant, _variants_of(played)[-1], games)
    if level is not None:
        _levels_of(played, alike=False)
        level = _numbers("level", level, _LAST_LEVEL, games)
    return Choice(variant, level)


def odds_for(
    played: Ruleset | RuleRange, levels: Weights = None, variants: Weights = None
) -> Array:
    """Each row has the draw below which a number or an earlier one comes up; zeros, if even."""
    rows = {}
    if variants is not None:
        rows[VARIANTS] = _thresholds("variant", variants, _variants_of(played))
    if levels is not None:
        rows[LEVELS] = _thresholds("level", levels, _levels_of(played, alike=True))
    odds = np.zeros((2, max(map(len, rows.values()), default=1)), np.int64)
    for row, thresholds in rows.items():
        odds[row], odds[row, : len(thresholds)] = thresholds[-1], thresholds
    return odds


@rule
def deal(runtime: EnvRuntime, count: int, odds: Array, row: int) -> int:
    """A number below `count`, on the game's own dice."""
    if count == 1:  # so that a lone variant or level rolls the same dice as its own file
        return 0
    rng, low = blank(RngState), 0
    rng.generator = runtime.generator
    if odds[row, -1] == 0:
        low = pick(rng, count)
    else:
        drawn, high = draw(rng), count - 1
        while low < high:
            middle = (low + high) // 2
            if drawn < odds[row, middle]:
                high = middle
            else:
                low = middle + 1
    runtime.generator = rng.generator
    return low


def _variants_of(played: Ruleset | RuleRange) -> range:
    if not isinstance(played, RuleRange):
        raise ValueError("these rules have no variants; give `vary` to make some")
    return range(len(played.variants))


def _levels_of(played: Ruleset | RuleRange, alike: bool) -> range:
    first, *others = played.variants if isinstance(played, RuleRange) else [played]
    if first.family is None:
        raise ValueError(f"{first.name} is a game of {first.game.name}, which has no levels")
    if alike and any(it.family and it.family.training != first.family.training for it in others):
        raise ValueError("levels cannot be weighted, since the variants deal different ones")
    return first.family.training


def _numbers(name: str, given: Any, last: int, games: int) -> Array:
    each = list(given) if np.ndim(given) == 1 else [given] * games
    if len(each) != games:
        raise ValueError(f"expected one {name} or a list of {games}, not {len(each)}")
    for it in each:
        if isinstance(it, bool) or not isinstance(it, numbers.Integral) or not 0 <= int(it) <= last:
            span = "of 0 or more" if last == _LAST_LEVEL else f"from 0 to {last}"
            raise ValueError(f"a {name} is a whole number {span}, not {it!r}")
    return np.array(each, np.int64)


def _thresholds(name: str, weights: Any, dealt: range) -> Array:
    if isinstance(weights, Mapping):
        if unknown := [it for it in weights if it not in dealt]:
            raise ValueError(f"{name} {unknown[0]!r} is not among {dealt[0]:,} to {dealt[-1]:,}")
        weights = [weights.get(it, 0) for it in dealt]
    weights = np.asarray(weights, np.float64)
    if weights.shape != (len(dealt),):
        raise ValueError(f"expected {len(dealt):,} weights, one a {name}, not {weights.shape}")
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ValueError(f"the {name}s' weights must be finite, 0 or more, and not all 0")
    sums = np.cumsum(weights / weights.max())
    thresholds: Array = (sums / sums[-1] * 2**DRAW_BITS).astype(np.int64)
    return thresholds
