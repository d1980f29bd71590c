"""The rules after some edits, and how far they are from having no faults."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from functools import partial

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.edits import Edit
from udom_agents.lab.probe.check import Check, Fault
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.detectors import detectors_of
from udom_agents.lab.probe.lazy_jobs import LazyJobs
from udom_agents.lab.probe.readings import read
from udom_env import Ruleset

LARGE = 100_000  # states; a smaller game is solved before a worker has started
# In shortfall, where a fault that is as bad as can be counts 1 more than one at its limit.
_AT_ITS_LIMIT, _MUCH_WORSE, _UNSOUND = 0.3, 0.1, 0.6
_A_NEW_FAULT = 0.4  # of an old one, since a step that trades faults is often half of a fix


@dataclass(eq=False)
class Draft:
    """With the latest that is known of each check, which may be from before the last edits."""

    edits: tuple[Edit, ...]
    rules: Ruleset
    best: Figure
    checks: list[Check]
    is_sound: bool
    is_whole: bool = False  # whether every check has been made in full
    fresh: Set[str] = frozenset()  # or else, the detectors whose checks are of these very rules
    statistics: dict[str, Figure] = field(default_factory=dict)

    @property
    def faults(self) -> set[Fault]:
        return {it for check in self.checks for it in check.faults}

    @property
    def cost(self) -> float:
        return sum(it.cost for it in self.edits)

    def then(self, last: Edit) -> tuple[Edit, ...]:
        """A key that is set again keeps one edit, sized from its first value to its last."""
        if "*" in last.target:
            return *self.edits, last
        for edit in self.edits:
            if edit.target == last.target and last.is_amount:
                last = last.resized(edit.step + last.step)
        return *(it for it in self.edits if it.overrides.keys() - last.overrides), last

    def cost_with(self, last: Edit) -> float:
        return sum(it.cost for it in self.then(last))

    def probe(self, jobs: LazyJobs, own: Sequence[Detector], with_stories: bool = False) -> bool:
        """Make every check in full. Returns whether that could be done."""
        detectors = detectors_of(self.rules, own)
        slow = [[it.name] for it in detectors if it.solves and jobs.context.cost > LARGE]
        groups = [[it.name for it in detectors if [it.name] not in slow], *slow]
        doing = "Probing the rules after this: " + "; ".join(it.summary for it in self.edits)
        in_full = partial(read, is_glance=False, with_stories=with_stories)
        asked = [
            jobs.add(doing, in_full, self.rules, names, own, with_statistics=names is groups[0])
            for names in groups
        ]
        readings = [reading for later in asked if (reading := later())]
        if len(readings) < len(asked):
            return False
        self.best, self.checks, self.is_sound, self.statistics, _ = readings[0]
        for reading in readings:  # what the first rules leave out, edited ones may leave out too
            jobs.context.left_out |= reading.left_out
        for names, reading in zip(slow, readings[1:], strict=True):
            self.checks = self.checks + [it for it in reading.checks if it.detector in names]
        self.is_whole = True
        return True


class Goal:
    """To have no faults but those that it `tolerates`, and none of those much worse."""

    def __init__(self, start: Draft, tolerates: Callable[[Fault], bool]) -> None:
        self._first_excess = {it: check.excess for check in start.checks for it in check.faults}
        self._tolerates, self._first_faults = tolerates, start.faults

    def failed(self, draft: Draft) -> list[Check]:
        return [it for it in draft.checks if self._faults_in(it)]

    def _faults_in(self, check: Check) -> list[Fault]:
        faults = sorted(check.faults, key=str)
        is_worse = (check.excess > self._first_excess.get(it, 1) + _MUCH_WORSE for it in faults)
        return [
            it
            for it, worse in zip(faults, is_worse, strict=True)
            if worse or not self._tolerates(it)
        ]

    def is_new(self, check: Check) -> bool:
        return check.faults.isdisjoint(self._first_faults)

    def shortfall(self, draft: Draft) -> float:
        return self.shortfall_in(draft.checks) + _UNSOUND * (not draft.is_sound)

    def shortfall_in(self, checks: Sequence[Check]) -> float:
        total = 0.0
        for check in checks:
            faults = self._faults_in(check)
            count = sum(1 if it in self._first_faults else _A_NEW_FAULT for it in faults)
            total += min(count, count**0.5) * (_AT_ITS_LIMIT + check.excess)
        return total

    def rank(self, draft: Draft) -> tuple[float, float]:
        return round(self.shortfall(draft), 6), draft.cost
