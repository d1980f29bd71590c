"""A best-first search for a few edits after which the whole probe finds less.

Most drafts get only a glance, from the detectors that some draft has failed. One that passes those
gets every check in full, and only that counts.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import islice

from udom_agents.lab.edits import Edit, edits_of
from udom_agents.lab.names import keys_of
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.detectors import detectors_of
from udom_agents.lab.probe.drafts import LARGE, Draft, Goal
from udom_agents.lab.probe.lazy_jobs import LazyJobs
from udom_agents.lab.probe.readings import Reading
from udom_agents.lab.probe.slopes import Slopes
from udom_agents.lab.probe.suspicion import suspicions
from udom_agents.lab.probe.trying import Lessons, edited, glance_at, plays_alike

_NO_EFFECT = 1e-6
_WHOLE_PROBE = 5  # tries, in cost
_MOST_EDITS, _WORTH_SAVING = 10, 0.2
_FOR_SIZE, _FOR_A_TRY, _FOR_A_STEP_BACK = 0.08, 0.03, 0.05  # in shortfall


class Mending:
    def __init__(
        self,
        jobs: LazyJobs,
        start: Draft,
        goal: Goal,
        own: Sequence[Detector],
        allows: Callable[[Edit], bool] = lambda edit: True,
        watched: Set[str] = frozenset(),
        at_once: int = 2,
    ) -> None:
        """`watched` names detectors that every glance includes."""
        self._jobs, self._start, self.goal, self._own = jobs, start, goal, own
        self._allows, self._watched, self._at_once = allows, watched, at_once
        self._culprits = {hint for it in goal.failed(start) if it.worth for hint in it.hints}
        self._first_values = {it.dotted: it.value for it in keys_of(start.rules)}
        self._drafts, self._seen, self._exhausted = [start], {start.rules}, set[Draft]()
        self._dearest = math.inf  # the cost of edits that a draft must stay below
        self.tries, self._tries_from = 0, Counter[Draft]()
        self._ever_failed, self._slopes = {it.detector for it in goal.failed(start)}, Slopes()
        self.stirs: dict[str, bool] = {}
        self.lessons = defaultdict[str, Lessons](lambda: Lessons(self.stirs))

    @property
    def best(self) -> Draft:
        """Of those that have had the whole probe."""
        return min((it for it in self._drafts if it.is_whole), key=self.goal.rank)

    @property
    def nearest(self) -> Draft:
        """To the goal, as far as is known."""
        return min(self._drafts, key=self.goal.rank)

    @property
    def is_done(self) -> bool:
        return self.goal.shortfall(self.best) == 0

    def has_a_candidate(self, tries: int) -> bool:
        """Whether the next step is to check one, which may run a little past the tries."""
        draft = self._next()
        return bool(draft and not self.goal.shortfall(draft)) and self.tries < tries + _WHOLE_PROBE

    def begin_with(self, edits: Sequence[Edit]) -> None:
        new = [it for it in edits if self._is_new(self._start, it)]
        self._try_and_ease(self._start, new, self._focus(self._start))

    def search(self, goes_on: Callable[[], bool]) -> None:
        while not (self.is_done and self.best.cost < self._dearest) and goes_on():
            if (draft := self._next()) is None:
                return
            focus = {self._focus(draft)} if self.goal.shortfall(draft) else None
            if doubtful := set() if draft.is_whole else (focus or self._ever_failed) - draft.fresh:
                self._refresh(draft, doubtful)
            elif focus:
                self._expand(draft, *focus)
            else:
                self.probe(draft)

    def probe(self, draft: Draft) -> None:
        self.tries += _WHOLE_PROBE
        if not draft.probe(self._jobs, self._own):
            self._drafts.remove(draft)
        surprises = [it for it in self.goal.failed(draft) if it.detector not in self._ever_failed]
        self._ever_failed |= (names := {it.detector for it in surprises})
        for other in (it for it in self._drafts if not it.is_whole):  # likely to have them too
            if any(edit in draft.edits for edit in other.edits):
                other.checks = [it for it in other.checks if it.detector not in names] + surprises

    def simplify(self, goes_on: Callable[[], bool]) -> None:
        """Leave out each edit of the best draft that it can do without."""
        for edit in sorted(self.best.edits[:-1], key=lambda it: -it.cost):
            rest = tuple(it for it in self.best.edits if it is not edit)
            if goes_on() and (rules := edited(self._start.rules, rest)):
                self._drafts.append(draft := replace(self.best, edits=rest, rules=rules))
                draft.is_whole, draft.fresh = False, set()
                self._refresh(draft, {*self._watched, *self._ever_failed})
                if draft in self._drafts and not self.goal.shortfall(draft):
                    self.probe(draft)

    def economise(self, goes_on: Callable[[], bool]) -> None:
        """With as many tries again as it took to reach the goal, look for a smaller way there."""
        most = 2 * self.tries
        self.simplify(goes_on)
        while self.tries < most and goes_on() and self.best.cost < self._dearest:
            self._dearest = self.best.cost - _WORTH_SAVING
            self.search(lambda: self.tries < most and goes_on())

    def _next(self) -> Draft | None:
        def promise(draft: Draft) -> float:
            spent = _FOR_SIZE * draft.cost + _FOR_A_TRY * self._tries_from[draft]
            return self.goal.shortfall(draft) + spent

        left = (it for it in self._drafts if it not in self._exhausted and it.cost < self._dearest)
        return min(left, key=promise, default=None)

    def _focus(self, draft: Draft) -> str:
        """The failing detectors take turns, the worst first."""
        failed = sorted(self.goal.failed(draft), key=lambda it: -self.goal.shortfall_in([it]))
        names = list(dict.fromkeys(it.detector for it in failed or draft.checks))
        return names[self._tries_from[draft] // (2 * self._at_once) % len(names)]

    def _expand(self, draft: Draft, focus: str) -> None:
        """Half of the edits are those that look best by what is known. The rest find out more."""
        checks = [it for it in self.goal.failed(draft) if it.detector == focus]
        suspected = [
            (suspicion / (1 + 3 * edit.is_last_resort), edit)
            for suspicion, edit in suspicions(draft.rules, checks, self.goal.failed(self._start))
            if self._allows(edit) and draft.cost_with(edit) < self._dearest
        ]
        is_new = partial(self._is_new, draft)
        hopeful = filter(is_new, self._hopeful(draft, checks, [it for _, it in suspected]))
        batch = list(islice(hopeful, (self._at_once + 1) // 2))
        taken = {it.target for it in batch}

        def is_unknown(edit: Edit) -> bool:
            return (
                edit.target not in taken and not self._slopes.moves(edit, checks) and is_new(edit)
            )

        lessons = self.lessons[focus]
        batch += islice(lessons.likeliest(suspected, is_unknown), self._at_once - len(batch))
        batch = batch or list(islice(lessons.likeliest(suspected, is_new), self._at_once))
        if batch and len(draft.edits) < _MOST_EDITS:
            self._try_and_ease(draft, batch, focus)
        else:
            self._exhausted.add(draft)

    def _hopeful(self, draft: Draft, checks: Sequence[Check], edits: Sequence[Edit]) -> list[Edit]:
        """Those that are expected to help, the best first."""
        now, hopes = self.goal.shortfall(draft), []
        # A new fault has come from one of the draft's own edits, which may have gone too far.
        ways = {it.target: it.way for it in draft.edits if all(map(self.goal.is_new, checks))}
        for edit in (it for it in edits if draft.is_sound and not _is_a_leap(it)):
            if predicted := self._slopes.predict(edit, draft.checks):
                dearer = max(draft.cost_with(edit) - draft.cost, 0)
                hope = now - self.goal.shortfall_in(predicted) - _FOR_SIZE * dearer
                is_back = ways.get(edit.target, edit.way) != edit.way
                hope += _FOR_A_STEP_BACK * (is_back and not self._slopes.moves(edit, checks))
                if hope > 0:
                    hopes.append((hope - _FOR_SIZE * abs(edit.step), edit))
        return [edit for _, edit in sorted(hopes, key=lambda it: -it[0])]

    def _try_and_ease(self, draft: Draft, edits: Sequence[Edit], focus: str) -> None:
        """The step that mends the faults by the least is the least likely to bring another."""
        mending = [
            edit for edit, it in self._try(draft, edits, focus) if not self.goal.shortfall(it)
        ]
        for edit in mending[:1]:
            alike = (it for it in edits_of(draft.rules) if it.target == edit.target)
            gentler = [it for it in alike if it.way == edit.way and it.size < edit.size]
            gentler.sort(key=lambda it: -it.size)
            new = (it for it in gentler if self._allows(it) and self._is_new(draft, it))
            self._try(draft, list(islice(new, self._at_once)), focus)

    def _is_new(self, draft: Draft, edit: Edit) -> bool:
        """To put a key back as it was is left to `simplify`."""
        rules = edited(self._start.rules, draft.then(edit))
        is_undoing = all(self._first_values.get(key) == it for key, it in edit.overrides.items())
        if rules is None or rules in self._seen or is_undoing:
            return False
        return not all(plays_alike(draft.rules, rules, it) for it in self.goal.failed(draft))

    def _try(self, draft: Draft, edits: Sequence[Edit], focus: str) -> list[tuple[Edit, Draft]]:
        """Gives those that help, each with its draft."""
        names, asked, children = self._glanced(draft, focus), [], []
        for edit in edits:
            if rules := edited(self._start.rules, draft.then(edit)):
                self._seen.add(rules)
                child = replace(
                    draft, edits=draft.then(edit), rules=rules, is_whole=False, fresh=set()
                )
                doing = f"Trying to {edit.summary}"
                asked.append((edit, child, glance_at(self._jobs, doing, rules, names, self._own)))

        def in_focus(draft: Draft) -> float:
            return self.goal.shortfall_in([it for it in draft.checks if it.detector == focus])

        for edit, child, reading in asked:
            self._tries_from[draft] += 1
            gain = -1.0
            if self._takes(child, reading(), names, not self._culprits.isdisjoint(edit.names)):
                self._slopes.note(
                    edit, draft.checks, [it for it in child.checks if it.detector in names]
                )
                gain = 1 - in_focus(child) / max(in_focus(draft), _NO_EFFECT)
                if max(gain, self.goal.shortfall(draft) - self.goal.shortfall(child)) > _NO_EFFECT:
                    self._drafts.append(child)
                    children.append((edit, child))
            self.lessons[focus].note(edit, gain, gain < 0 or child.best.value != draft.best.value)
        return children

    def _glanced(self, draft: Draft, focus: str) -> set[str]:
        """Checks that need no more solving come almost free, and in a small game so do the rest."""
        is_small, detectors = self._jobs.context.cost < LARGE, detectors_of(draft.rules, self._own)
        quick = {it.name for it in detectors if is_small or not it.solves}
        return {focus, *self._watched, *(quick & self._ever_failed)}

    def _refresh(self, draft: Draft, names: set[str]) -> None:
        reading = glance_at(self._jobs, "Checking again", draft.rules, names, self._own)
        if not self._takes(draft, reading(), names):
            self._drafts.remove(draft)

    def _takes(
        self, draft: Draft, reading: Reading | None, names: Set[str], may_spoil: bool = False
    ) -> bool:
        """Put a glance's checks in the draft, unless it shows that the game has been spoilt.

        Only an edit to what carries the game may spoil it, since another can then make it good.
        """
        self.tries += 1
        if reading is None or (draft.is_sound and not reading.is_sound and not may_spoil):
            return False
        kept = {it.name for it in detectors_of(draft.rules, self._own) if reading.is_sound} - names
        draft.checks = [it for it in draft.checks if it.detector in kept] + reading.checks
        draft.best, draft.is_sound, draft.fresh = (
            reading.best,
            reading.is_sound,
            draft.fresh | names,
        )
        return True


def _is_a_leap(edit: Edit) -> bool:
    """Past what a slope can foretell, and likely to make some tactic pointless."""
    return edit.is_amount and abs(edit.step) > math.log(2)
