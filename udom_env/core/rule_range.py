"""A range of rules: variants of one game, of which each new game draws one."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from udom_env.compile.records import Array
from udom_env.core.grid import Grid, Settings, cause_of, read_grid
from udom_env.core.ruleset import Ruleset, RulesSource, Tables, load_rules
from udom_env.core.shown_rules import ShownRule, shown_features, values_of
from udom_env.errors import RulesError

MAX_VARIANTS = 1_000
MAX_TABLE_BYTES = 500_000_000


class RuleRange:
    """Every combination of the values in `vary`, such as `{"party.morale": "8..16"}`.

    `variants` lists their rules, with the last key changing fastest, and `overrides` the values
    that make each. An observation has the variants' own features, each in the largest unit that
    any variant gives it, and then the features that show the values. Treat it as read-only.
    """

    def __init__(self, rules: RulesSource, vary: Mapping[str, Any]) -> None:
        self.base = load_rules(rules)
        grid = read_grid(self.base, vary)
        if not grid.axes:
            raise RulesError("vary needs at least one key, as in {'party.morale': '8..16'}")
        if grid.size > MAX_VARIANTS:
            raise RulesError(
                f"vary makes {grid.size:,} combinations, and the limit is {MAX_VARIANTS:,}"
            )
        cells = grid.settings()
        self.vary = {axis.key: ",".join(it.text for it in axis.values) for axis in grid.axes}
        self.labels = tuple(tuple(value.text for value in cell) for cell in cells)  # as typed
        self.variants = _alike_variants(grid, cells)
        values = [values_of(variant, list(self.vary)) for variant in self.variants]
        self.overrides = tuple(dict(zip(self.vary, it, strict=True)) for it in values)
        self.shown = tuple(
            ShownRule.of(key, [cell[axis].text for cell in cells], [it[axis] for it in values])
            for axis, key in enumerate(self.vary)
        )
        self._shown_features = np.array([shown_features(self.shown, it) for it in values])

    def __repr__(self) -> str:
        return f"<RuleRange of {self.base.name!r} over {', '.join(self.vary)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleRange, (self.base, self.vary)

    def __deepcopy__(self, memo: dict[int, Any]) -> "RuleRange":
        return self

    @property
    def action_names(self) -> tuple[str, ...]:
        return self.variants[0].action_names

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        shown = (name for rule in self.shown for name in rule.feature_names)
        return (*self.variants[0].feature_names, *shown)

    @cached_property
    def feature_scales(self) -> Array:
        """An observation times these gives the game's own units. They are 1 for the rules."""
        own = np.max([variant.feature_scales for variant in self.variants], axis=0)
        return np.concatenate([own, np.ones(self._shown_features.shape[1])])

    @cached_property
    def tables(self) -> Tables:
        parts, scales = [variant.tables for variant in self.variants], self.feature_scales
        rules = np.concatenate([it.rules.view(np.uint8) for it in parts]).view(parts[0].rules.dtype)
        faces, rules["first_face"] = _shared([it.faces for it in parts])
        levels, rules["first_level"] = _shared([it.levels for it in parts])
        divisors = [
            it.tables.columns[0] * scales[: len(it.features)] / it.feature_scales
            for it in self.variants
        ]
        columns = np.hstack([divisors, self._shown_features], dtype=np.float32)
        return Tables(rules, faces, levels, columns)


def _shared(parts: Sequence[Array]) -> tuple[Array, list[int]]:
    """The parts end to end, with equal ones kept once, and where each starts."""
    kept: dict[bytes, tuple[int, Array]] = {}
    starts, stop = [], 0
    for part in parts:
        start, _ = kept.setdefault(part.tobytes(), (stop, part))
        stop = max(stop, start + len(part))
        starts.append(start)
    return np.concatenate([part for _, part in kept.values()], dtype=parts[0].dtype), starts


def varied(rules: Ruleset, vary: Mapping[str, Any] | None) -> Ruleset | RuleRange:
    """The rules themselves, if nothing varies."""
    return RuleRange(rules, vary) if vary else rules


def _alike_variants(grid: Grid, cells: Sequence[Settings]) -> tuple[Ruleset, ...]:
    def changes(cell: int) -> int:
        return sum(value is not usual for value, usual in zip(cells[cell], cells[0], strict=True))

    first = _variant(grid, cells[0])
    tables = first.tables
    if (size := len(cells) * (tables.rules.nbytes + tables.faces.nbytes)) > MAX_TABLE_BYTES:
        raise RulesError(
            f"vary makes {len(cells):,} combinations, whose tables would take {size / 1e6:,.0f} MB "
            f"in this game; the limit is {MAX_TABLE_BYTES / 1e6:,.0f} MB"
        )
    variants = {0: first}
    # One key at a time comes first, so that a key that cannot vary is refused at once.
    for cell in sorted(range(1, len(cells)), key=changes):
        variants[cell] = _variant(grid, cells[cell])
        if difference := _difference(first, variants[cell]):
            trios = zip(grid.axes, cells[0], cells[cell], strict=True)
            edits = [f"{it.key} from {a.text} to {b.text}" for it, a, b in trios if a is not b]
            raise RulesError(
                f"vary: changing {' and '.join(edits)} changes {difference}, "
                "which all the games of a range must share"
            )
    return tuple(variants[cell] for cell in range(len(cells)))


def _variant(grid: Grid, settings: Settings) -> Ruleset:
    try:
        return grid.rules_at(settings)
    except RulesError as error:
        raise RulesError(f"vary {grid.describe(settings)}: {cause_of(grid.rules, error)}") from None


def _difference(first: Ruleset, other: Ruleset) -> str | None:
    if other.action_names != first.action_names:
        return "the actions"
    if other.feature_names != first.feature_names:
        return "the features"
    if other.mechanics is not first.mechanics:
        return "the compiled mechanics"
    return None
