"""What an edit to the rules changed: in the file, and in play."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.play import Effort, best_play, in_the_environment, is_cut_short
from udom_agents.lab.probe.context import ProbeContext
from udom_env import Ruleset, UdomError
from udom_env.core.design import Restriction

# A habit has moved noticeably when it shifts by this much, and for a count by this share too.
NOTICEABLE = 0.05
OPTIMUM = "Optimum"


class Difference(NamedTuple):
    key: str
    kind: Literal["changed", "added", "removed", "reordered"]
    before: Any
    after: Any


@dataclass(frozen=True)
class Shift:
    """One figure under both sets of rules. It is None where the rules give it no meaning."""

    key: str
    label: str
    before: Figure | None
    after: Figure | None
    is_share: bool = False
    detail: str = ""  # for a habit, what was counted

    @property
    def change(self) -> Figure | None:
        return _gap(self.after, self.before)

    @property
    def is_clear(self) -> bool:
        """Whether the change is more than rounding, and more than the luck of a sample."""
        if self.change is None:
            return False
        low, high = self.change.bounds
        return round(low, 9) > 0 or round(high, 9) < 0

    def to_json(self) -> dict[str, Any]:
        figures = {"before": self.before, "after": self.after, "change": self.change}
        named = {"key": self.key, "label": self.label, "detail": self.detail}
        return named | {name: figure and figure.to_json() for name, figure in figures.items()}


@dataclass(frozen=True)
class Comparison:
    before: Ruleset
    after: Ruleset
    edits: list[Difference]
    optimum: Shift
    statistics: list[Shift] = field(default_factory=list)
    tactics: list[Shift] = field(default_factory=list)  # what forbidding each would cost
    habits: list[Shift] = field(default_factory=list)  # only those that moved noticeably
    scripts: list[Shift] = field(default_factory=list)  # each at its best setting
    too_long: tuple[bool, bool] = (False, False)  # best play often outlasts max_steps

    def to_json(self) -> dict[str, Any]:
        groups = ("statistics", "tactics", "habits", "scripts")
        return {
            "format": 1,
            "before": self.before.name,
            "after": self.after.name,
            "edits": [edit._asdict() for edit in self.edits],
            "optimum": self.optimum.to_json(),
            **{group: [shift.to_json() for shift in getattr(self, group)] for group in groups},
        }


def compare(before: Ruleset, after: Ruleset, effort: Effort | None = None) -> Comparison:
    if before.game != after.game:
        raise UdomError(
            f"{before.name} is a game of {before.game.name} and {after.name} is one of "
            f"{after.game.name}; only rules of one game can be compared"
        )
    effort = effort or Effort()
    edits = list(edits_between(before.to_dict(), after.to_dict()))
    if not edits:
        value = best_play(before, effort).value
        return Comparison(before, after, edits, Shift("optimum", _label(value.exact), value, value))
    old, new = _side(before, effort), _side(after, effort, (before,))
    if old.solved != new.solved:  # or the player's weakness would pass for an effect of the edit
        unsolved = replace(effort, max_states=1)
        old = _side(before, unsolved) if old.solved else old
        new = _side(after, unsolved, (before,)) if new.solved else new
    return Comparison(
        before,
        after,
        edits,
        Shift("optimum", _label(old.solved), old.optimum, new.optimum),
        statistics=[
            Shift(key, label, old.statistics.get(key), new.statistics.get(key), is_chance)
            for key, label, is_chance, _ in before.design.statistics
            if old.statistics or new.statistics
        ],
        tactics=[
            Shift(name, name, old.tactics.get(name), new.tactics.get(name))
            for name in old.tactics | new.tactics
        ],
        habits=list(_moved_habits(before, old, new)),
        scripts=[_script_shift(name, old, new) for name in old.scripts],
        too_long=(old.too_long, new.too_long),
    )


def _label(is_solved: bool) -> str:
    return OPTIMUM if is_solved else "Strong player's return"


def edits_between(
    before: Mapping[str, Any], after: Mapping[str, Any], prefix: str = ""
) -> Iterator[Difference]:
    """By dotted key. Order counts too, since it numbers the actions."""
    for name in {**before, **after}:
        key, old, new = prefix + name, before.get(name), after.get(name)
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            yield from edits_between(old, new, f"{key}.")
        elif old != new:
            yield Difference(
                key, "added" if old is None else "removed" if new is None else "changed", old, new
            )
    old_order, new_order = (
        [it for it in before if it in after],
        [it for it in after if it in before],
    )
    if old_order != new_order:
        yield Difference(prefix.removesuffix("."), "reordered", old_order, new_order)


class _Side(NamedTuple):
    """Only figures, so that one side's solution is let go before the other is solved."""

    optimum: Figure
    statistics: dict[str, Figure]
    habits: dict[str, dict[str, Figure]]  # by kind, then name
    tactics: dict[str, Figure | None]
    scripts: dict[str, tuple[str, Figure]]  # by style: the best agent's name, and its return
    too_long: bool
    solved: bool


def _side(rules: Ruleset, effort: Effort, lineage: tuple[Ruleset, ...] = ()) -> _Side:
    context = ProbeContext(rules, effort, {}, lineage=lineage)
    best = context.best

    def worth_of(restriction: Restriction) -> Figure | None:
        gap = _gap(best.value, context.best_under(context.restricted(restriction)).value)
        return gap and gap.within(0, math.inf)

    tactics = [it for it in rules.design.restrictions if it.is_tactic]
    bounded = math.isfinite(best.value.value)  # or there is no best play to measure
    played, habits = in_the_environment(best), rules.design.measured_habits().items()
    return _Side(
        played.value,
        played.statistics if bounded else {},
        {kind: played.expect(it) for kind, (it, _) in habits if bounded},
        {it.subject: worth_of(it) for it in tactics},
        _best_scripts(context),
        is_cut_short(best),
        context.exact,
    )


def _gap(first: Figure | None, second: Figure | None) -> Figure | None:
    if first is None or second is None or (math.isinf(first.value) and math.isinf(second.value)):
        return None
    gap = first.value - second.value
    return Figure(gap) if math.isinf(gap) else first.minus(second)


def _best_scripts(context: ProbeContext) -> dict[str, tuple[str, Figure]]:
    winners: dict[str, tuple[str, Figure]] = {}
    for name, play in context.scripts.items():
        style, value = name.partition(":")[0], play.value
        if style not in winners or value.value > winners[style][1].value:
            winners[style] = name, value
    return winners


def _script_shift(style: str, old: _Side, new: _Side) -> Shift:
    (old_name, before), (new_name, after) = old.scripts[style], new.scripts[style]
    label = old_name if old_name == new_name else f"{old_name}, then {new_name}"
    return Shift(style, label, before, after)


def _moved_habits(rules: Ruleset, old: _Side, new: _Side) -> Iterator[Shift]:
    for kind, (_, limit) in rules.design.measured_habits().items():
        if kind not in old.habits or kind not in new.habits:
            continue
        before, after = old.habits[kind], new.habits[kind]
        for name in before | after:
            sides = before.get(name), after.get(name)
            shift = Shift(kind, name, *sides, limit.is_share, limit.figure)
            if _is_noticeable(shift):
                yield shift


def _is_noticeable(shift: Shift) -> bool:
    largest = max(abs(it.value) for it in (shift.before, shift.after) if it)
    if shift.change is None:  # the name is on one side only
        return largest >= NOTICEABLE
    return shift.is_clear and abs(shift.change.value) >= NOTICEABLE * max(1, largest)
