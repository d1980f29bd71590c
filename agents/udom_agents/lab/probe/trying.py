"""Trying edits to the rules, likeliest first, and learning from each which to try next."""

import functools
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

from udom_agents.lab.edits import Edit
from udom_agents.lab.jobs import PackedAgent
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.lazy_jobs import Later, LazyJobs
from udom_agents.lab.probe.readings import Reading, read
from udom_env import RulesError, Ruleset, load_rules

_USUAL_SIZE = 0.85  # the first edit of a key that is tried is the nearest to this
_SLIGHT = 0.01  # of a finding


class Lessons:
    """What edits have gained so far, by what they change and which way."""

    def __init__(self, stirs: dict[str, bool] | None = None) -> None:
        """`stirs` may be shared: by key, whether editing it has moved the best return."""
        self._gains: dict[tuple[str, str], list[float]] = {}
        self._misses, self.stirs = Counter[str](), {} if stirs is None else stirs

    def note(self, edit: Edit, gain: float, stirs: bool = True) -> None:
        self._gains.setdefault((edit.target, edit.way), []).append(gain)
        self._misses[edit.pattern] += abs(gain) <= _SLIGHT
        self.stirs[edit.target] = stirs or self.stirs.get(edit.target, False)

    def _promise(self, edit: Edit) -> float:
        own, other = (self._gains.get((edit.target, way), []) for way in (edit.way, edit.opposite))
        if own:
            gain = max(own)
            helps = (1 + 6 * min(gain, 1)) * (gain > _SLIGHT)
            return (
                helps or (0.01 if min(own) < -_SLIGHT else 0.3 if edit.is_amount else 0.8)
            ) * 0.55 ** (len(own) - 1)
        if other:
            return 3 if max(other) < -_SLIGHT else 0.05 if max(other) > _SLIGHT else 0.7
        stirs = {True: 1.25, False: 0.5, None: 1}[self.stirs.get(edit.target)]
        return stirs * (0.7 ** self._misses[edit.pattern] if edit.names else 1)

    def likeliest(
        self, suspicions: Iterable[tuple[float, Edit]], is_usable: Callable[[Edit], bool]
    ) -> Iterator[Edit]:
        """One for each key, since its result tells which way to go on."""

        def rank(suspected: tuple[float, Edit]) -> tuple[float, float]:
            suspicion, edit = suspected
            gains = self._gains.get((edit.target, edit.way), [])
            stalls = sum(gain <= _SLIGHT for gain in gains)
            return -suspicion * self._promise(edit), abs(edit.size - _USUAL_SIZE - stalls)

        seen = set()
        for _, edit in sorted(suspicions, key=rank):
            key = edit.target, not edit.is_amount and edit.way
            if key not in seen and is_usable(edit):
                seen.add(key)
                yield edit


def overrides_of(edits: Iterable[Edit]) -> dict[str, Any]:
    """A key that is set twice takes effect where it was last set."""
    overrides: dict[str, Any] = {}
    for edit in edits:
        overrides = {k: it for k, it in overrides.items() if k not in edit.overrides}
        overrides |= edit.overrides
    return overrides


def edited(rules: Ruleset, edits: Iterable[Edit]) -> Ruleset | None:
    """None if the result is not valid or has features that need compiling."""
    return _edited(rules, _Overrides(overrides_of(edits)))


class _Overrides(dict[str, Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(repr(self))


@functools.lru_cache(maxsize=512)
def _edited(rules: Ruleset, overrides: _Overrides) -> Ruleset | None:
    try:
        changed = load_rules(rules, overrides)
        flags, new_flags = (set(it.game.flags(it.spec)) for it in (rules, changed))
        is_alike = new_flags <= flags and changed.hidden == rules.hidden
        has_flaws = len(changed.summary.cautions) > len(rules.summary.cautions)
        changed.tables  # noqa: B018  (some faults show only here)
    except RulesError:
        return None
    return changed if is_alike and not has_flaws and changed != rules else None


def plays_alike(rules: Ruleset, changed: Ruleset, check: Check) -> bool:
    """Whether the edit is only to what play never meets, and so cannot matter to the check."""
    return check.is_of_play and rules.fingerprint == changed.fingerprint


def glance_at(
    jobs: LazyJobs,
    doing: str,
    rules: Ruleset,
    names: Collection[str],
    own: Sequence[Detector],
    agent: PackedAgent | None = None,
) -> Later[Reading | None]:
    return jobs.add(doing, read, rules, sorted(names), own, is_glance=True, agent=agent)
