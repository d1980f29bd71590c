"""A best-first search for a few edits after which the whole probe finds less.

Most designs get only a glance, from the detectors that they are known to fail. One that passes
those gets every check in full, and only that counts.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import partial

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.edits import Edit, edits_of
from udom_agents.lab.names import keys_of
from udom_agents.lab.probe.check import Check, Fault
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.detectors import detectors_of
from udom_agents.lab.probe.lazy_jobs import LazyJobs
from udom_agents.lab.probe.readings import Reading, read
from udom_agents.lab.probe.slopes import Slopes
from udom_agents.lab.probe.suspicion import suspicions
from udom_agents.lab.probe.trying import NO_EFFECT, Lessons, edited, glance_at, plays_alike
from udom_env import Ruleset

WHOLE_PROBE = 5  # tries, in cost
_MOST_EDITS, _A_STEP_BACK, _WORTH_SAVING, _LARGE = 10, 1.5, 0.2, 100_000
# In the order of designs to go on from, against 1 for each fault that is left.
_FOR_SIZE, _FOR_A_TRY, _A_NEW_FAULT, _UNSOUND = 0.2, 0.04, 0.4, 10


@dataclass(eq=False)
class Draft:
    """The rules after some edits, with the latest that is known of each check."""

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


class Mending:
    """The goal is a draft with no faults but those that it `tolerates`."""

    def __init__(
        self,
        jobs: LazyJobs,
        start: Draft,
        own: Sequence[Detector],
        tolerates: Callable[[Fault], bool],
        allows: Callable[[Edit], bool] = lambda edit: True,
        watched: Set[str] = frozenset(),
        at_once: int = 2,
    ) -> None:
        """`watched` names detectors that every glance includes."""
        self._jobs, self._start, self._own = jobs, start, own
        self._tolerates, self._allows, self._watched = tolerates, allows, watched
        self._at_once, self._slopes = at_once, Slopes()
        self._ever_failed = {
            it.detector for it in start.checks if not all(map(tolerates, it.faults))
        }
        self._dearest = math.inf  # the cost of edits that a draft must stay below
        self._first_values = {it.dotted: it.value for it in keys_of(start.rules)}
        self._first_faults = start.faults
        self.drafts, self.tries = [start], 0
        self.stirs: dict[str, bool] = {}
        self.lessons = defaultdict[str, Lessons](lambda: Lessons(self.stirs))
        self._tried: dict[Draft, list[Edit]] = {}
        self._seen, self._exhausted = {start.rules}, set[Draft]()

    def failed(self, draft: Draft) -> list[Check]:
        return [it for it in draft.checks if not all(map(self._tolerates, it.faults))]

    def shortfall(self, draft: Draft) -> float:
        return self._shortfall(self.failed(draft)) + _UNSOUND * (not draft.is_sound)

    def _shortfall(self, checks: Sequence[Check]) -> float:
        """Each fault counts, and so does how far it is from being mended."""
        counts = (sum(map(self._weight, check.faults)) for check in checks)
        return sum(min(n, n**0.5) * (0.4 + it.excess) for n, it in zip(counts, checks, strict=True))

    def _weight(self, fault: Fault) -> float:
        """A step that trades one fault for others is often half of a fix."""
        return 0 if self._tolerates(fault) else 1 if fault in self._first_faults else _A_NEW_FAULT

    @property
    def best(self) -> Draft:
        """Of those that have had the whole probe."""
        whole = (it for it in self.drafts if it.is_whole)
        return min(whole, key=lambda it: (round(self.shortfall(it), 6), it.cost))

    @property
    def nearest(self) -> Draft:
        """To the goal, as far as is known."""
        return min(self.drafts, key=lambda it: (round(self.shortfall(it), 6), it.cost))

    @property
    def is_done(self) -> bool:
        return self.shortfall(self.best) == 0

    def has_a_candidate(self, tries: int) -> bool:
        """Whether the next step would be a whole probe, which may run a little past the tries."""
        draft = self._next()
        return draft is not None and self.shortfall(draft) == 0 and self.tries < tries + WHOLE_PROBE

    def begin_with(self, edits: Sequence[Edit]) -> None:
        focus = self._focus(self._start)
        self._try_and_ease(
            self._start, [it for it in edits if self._is_new(self._start, it)], focus
        )

    def search(self, goes_on: Callable[[], bool]) -> None:
        while not self._has_one_within(self._dearest) and goes_on() and (draft := self._next()):
            doubtful = set() if draft.is_whole else self._ever_failed - draft.fresh
            if self.shortfall(draft) > 0:
                self._expand(draft)
            elif doubtful:
                self._refresh(draft, doubtful)
            else:
                self.probe(draft)

    def _has_one_within(self, cost: float) -> bool:
        return self.is_done and self.best.cost < cost

    def economise(self, goes_on: Callable[[], bool]) -> None:
        """With as many tries again as it took to reach the goal, look for a smaller way there."""
        most = 2 * self.tries
        self.simplify(goes_on)
        while self.tries < most and goes_on() and self.best.cost < self._dearest:
            self._dearest = self.best.cost - _WORTH_SAVING
            self.search(lambda: self.tries < most and goes_on())

    def _next(self) -> Draft | None:
        def promise(draft: Draft) -> float:
            tries = len(self._tried.get(draft, ()))
            return self.shortfall(draft) + _FOR_SIZE * draft.cost + _FOR_A_TRY * tries

        open_ = (it for it in self.drafts if it not in self._exhausted and it.cost < self._dearest)
        return min(open_, key=promise, default=None)

    def _focus(self, draft: Draft) -> str:
        """The failing detectors take turns, the worst first."""
        failed = sorted(self.failed(draft), key=lambda it: -self._shortfall([it]))
        names = list(dict.fromkeys(it.detector for it in failed))
        return names[len(self._tried.get(draft, ())) // (2 * self._at_once) % len(names)]

    def _expand(self, draft: Draft) -> None:
        """Half of the edits are those that look best by what is known, and the rest find out more."""
        focus = self._focus(draft)
        if not draft.is_whole and focus not in draft.fresh:
            self._refresh(draft, {focus})
            return
        checks = [it for it in self.failed(draft) if it.detector == focus]
        # A new fault has come from one of the draft's own edits, which may have gone too far.
        is_new_fault = all(it.faults.isdisjoint(self._first_faults) for it in checks)
        ways = {it.target: it.way for it in draft.edits if is_new_fault}
        suspected = [
            (
                (suspicion + _A_STEP_BACK * (ways.get(edit.target, edit.way) != edit.way))
                / (1 + 3 * edit.is_last_resort),
                edit,
            )
            for suspicion, edit in suspicions(draft.rules, checks, self.failed(self._start))
            if self._allows(edit) and draft.cost + edit.cost < self._dearest
        ]
        is_new, now = partial(self._is_new, draft), self.shortfall(draft)
        hopes = {
            id(edit): now - self._shortfall(predicted) - _FOR_SIZE * edit.cost
            for _, edit in suspected
            if draft.is_sound and (predicted := self._slopes.predict(edit, draft.checks))
        }
        hopeful = sorted(
            (it for _, it in suspected if hopes.get(id(it), 0) > 0), key=lambda it: -hopes[id(it)]
        )
        batch = list(itertools.islice(filter(is_new, hopeful), (self._at_once + 1) // 2))
        targets = {it.target for it in batch}
        likeliest = self.lessons[focus].likeliest(
            suspected, lambda it: it.target not in targets and is_new(it)
        )
        batch += itertools.islice(likeliest, self._at_once - len(batch))
        if batch and len(draft.edits) < _MOST_EDITS:
            self._try_and_ease(draft, batch, focus)
        else:
            self._exhausted.add(draft)

    def _try_and_ease(self, draft: Draft, edits: Sequence[Edit], focus: str) -> None:
        """The step that mends a fault by the least is the least likely to bring another."""
        children = sorted(self._try(draft, edits, focus), key=lambda it: self.shortfall(it[1]))
        for edit, child in children[:1]:
            if self.shortfall(child) == 0:
                same = (
                    it for it in edits_of(draft.rules) if it[:2] == edit[:2] and self._allows(it)
                )
                gentler = sorted(
                    (it for it in same if it.size < edit.size), key=lambda it: -it.size
                )
                self._try(
                    draft,
                    [
                        *itertools.islice(
                            filter(partial(self._is_new, draft), gentler), self._at_once
                        )
                    ],
                    focus,
                )

    def _is_new(self, draft: Draft, edit: Edit) -> bool:
        rules = edited(self._start.rules, _followed(draft.edits, edit))
        if rules is None or rules in self._seen or self._undoes(edit):
            return False
        return not all(plays_alike(draft.rules, rules, it) for it in self.failed(draft))

    def _undoes(self, edit: Edit) -> bool:
        """Whether it puts a key back as it was, which is for `simplify` to find out."""
        return all(self._first_values.get(key) == it for key, it in edit.overrides.items())

    def _try(self, draft: Draft, edits: Sequence[Edit], focus: str) -> list[tuple[Edit, Draft]]:
        names, asked, children = self._glanced(draft, focus), [], []
        for edit in edits:
            self._tried.setdefault(draft, []).append(edit)
            if rules := edited(self._start.rules, _followed(draft.edits, edit)):
                self._seen.add(rules)
                doing = f"Trying to {edit.summary}"
                asked.append((edit, rules, glance_at(self._jobs, doing, rules, names, self._own)))
        before = self._shortfall([it for it in draft.checks if it.detector == focus])
        for edit, rules, later in asked:
            reading, gain = later(), -1.0
            self.tries += 1
            if reading and (reading.is_sound or not draft.is_sound):
                child = replace(draft, edits=_followed(draft.edits, edit), rules=rules)
                self._update(child, reading, names)
                child.is_whole, child.fresh = False, names
                self._slopes.note(edit, draft.checks, reading.checks)
                after = self._shortfall([it for it in child.checks if it.detector == focus])
                gain = (before - after) / before
                if gain > NO_EFFECT or self.shortfall(child) < self.shortfall(draft) - NO_EFFECT:
                    self.drafts.append(child)
                    children.append((edit, child))
            self.lessons[focus].note(
                edit, gain, not reading or reading.best.value != draft.best.value
            )
        return children

    def _glanced(self, draft: Draft, focus: str) -> set[str]:
        """Checks that need no more solving come almost free, and in a small game so do the rest."""
        is_small = self._jobs.context.cost < _LARGE
        quick = {
            it.name for it in detectors_of(draft.rules, self._own) if is_small or not it.solves
        }
        return {focus, *self._watched, *(quick & self._ever_failed)}

    def _refresh(self, draft: Draft, names: set[str]) -> None:
        reading = glance_at(self._jobs, "Checking again", draft.rules, names, self._own)()
        self.tries += 1
        if reading and (reading.is_sound or not draft.is_sound):
            self._update(draft, reading, names)
            draft.fresh = {*draft.fresh, *names}
        else:
            self.drafts.remove(draft)

    def _update(self, draft: Draft, reading: Reading, names: Set[str]) -> None:
        known = {it.name for it in detectors_of(draft.rules, self._own)} - names
        draft.checks = [it for it in draft.checks if it.detector in known] + reading.checks
        draft.best, draft.is_sound = reading.best, reading.is_sound

    def probe(self, draft: Draft) -> None:
        self.tries += WHOLE_PROBE
        if not probe_draft(self._jobs, draft, self._own):
            self.drafts.remove(draft)
        self._ever_failed |= {it.detector for it in self.failed(draft)}

    def simplify(self, goes_on: Callable[[], bool]) -> None:
        """Leave out each edit of the best draft that it can do without."""
        for edit in sorted(self.best.edits[:-1], key=lambda it: -it.cost):
            best = self.best
            rest = tuple(it for it in best.edits if it is not edit)
            if not goes_on() or not (rules := edited(self._start.rules, rest)):
                continue
            names = {*self._watched, *self._ever_failed}
            reading = glance_at(
                self._jobs, f"Doing without: {edit.summary}", rules, names, self._own
            )()
            self.tries += 1
            if (
                reading
                and reading.is_sound
                and self._shortfall(reading.checks) <= self.shortfall(best)
            ):
                self.drafts.append(draft := replace(best, edits=rest, rules=rules, is_whole=False))
                self.probe(draft)


def probe_draft(
    jobs: LazyJobs, draft: Draft, own: Sequence[Detector], with_stories: bool = False
) -> bool:
    """Make every check in full. Returns whether that could be done."""
    detectors = detectors_of(draft.rules, own)
    slow = [[it.name] for it in detectors if it.solves and jobs.context.cost > _LARGE]
    groups = [[it.name for it in detectors if [it.name] not in slow], *slow]
    doing = "Probing the rules after this: " + "; ".join(it.summary for it in draft.edits)
    options = {"is_glance": False, "with_stories": with_stories}
    asked = [
        jobs.add(doing, partial(read, **options), draft.rules, names, own, with_statistics=not n)
        for n, names in enumerate(groups)
    ]
    readings = [reading for later in asked if (reading := later())]
    if len(readings) < len(asked):
        return False
    draft.best, draft.checks, draft.is_sound, draft.statistics = readings[0]
    for names, reading in zip(slow, readings[1:], strict=True):
        draft.checks = draft.checks + [it for it in reading.checks if it.detector in names]
    draft.is_whole = True
    return True


def _followed(edits: tuple[Edit, ...], last: Edit) -> tuple[Edit, ...]:
    """Without those that the last one overwrites with a value of its own."""
    is_absolute = "*" not in last.target
    return *(it for it in edits if not is_absolute or it.overrides.keys() - last.overrides), last
