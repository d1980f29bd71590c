"""The few keys or things whose change removes most of a finding."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.edits import Edit
from udom_agents.lab.jobs import PackedAgent
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.lazy_jobs import LazyJobs
from udom_agents.lab.probe.readings import Reading
from udom_agents.lab.probe.suspicion import suspicions
from udom_agents.lab.probe.trying import Lessons, edited, glance_at, plays_alike

_MOST_CAUSES, _AT_ONCE, _THOROUGH, _MOST = 3, 2, 16, 0.5


class Cause(NamedTuple):
    edit: Edit
    removed: float  # the share of the finding, beyond its limit, that goes
    figure: Figure | None  # the finding's own figure then
    best: Figure  # best play's return then
    evades: bool  # whether it is not the figure that has moved, but its subject that is gone


class CauseSearch:
    def __init__(
        self,
        jobs: LazyJobs,
        check: Check,
        own: Sequence[Detector],
        agent: PackedAgent | None = None,
    ) -> None:
        self._jobs, self.check, self._own, self._agent = jobs, check, own, agent
        self._rules, self._effects = jobs.context.rules, list[Cause]()
        self._tried: list[Edit] = []
        self.lessons = Lessons()

    @property
    def tries(self) -> int:
        return len(self._tried)

    @property
    def cures(self) -> list[Cause]:
        """The edits that remove most of it, one for each key. Those that were suspected first, and
        that leave the rest of the game as it was, come first."""
        enough, best = min(_MOST, 1 / len(self.check.faults)), self._jobs.context.best.value.value

        def rank(cause: Cause) -> float:
            # To end an exploit costs what it was worth. Any other shift is a side effect.
            gain = cause.best.value / best - 1 if 0 < best < math.inf else 0
            shift = min(max(3 * gain, -gain - (self.check.worth or 0), 0), 2)
            order = self._tried.index(cause.edit) / max(3 * self.tries, 60)
            is_scoring = cause.edit.is_last_resort and cause.edit.way != "out"
            order -= 0.6 * (cause.edit.is_unusual and not cause.edit.names)
            order -= 0.5 * (cause.edit.target in self._rules.design.items)
            order -= 2 * (cause.edit.target == self.check.subject)
            return shift + cause.edit.size + order + 2 * is_scoring - 2 * cause.removed

        ranked = sorted((it for it in self._effects if it.removed >= enough), key=rank)
        return sorted({it.edit.target: it for it in reversed(ranked)}.values(), key=rank)

    @property
    def causes(self) -> list[Cause]:
        """To drop what is too little used does not tell why it is."""
        is_a_lack = "<" in self.check.limit.relation
        telling = (
            it for it in self.cures if not (is_a_lack and it.edit.is_last_resort and it.evades)
        )
        return list(telling)[:_MOST_CAUSES]

    def search(self, first: Sequence[str], tries: int) -> None:
        """It begins by taking out each of the `first` things."""
        with self._jobs.until_stopped():
            suspected = [
                (suspicion / 3 if edit.is_last_resort and edit.way != "out" else suspicion, edit)
                for suspicion, edit in suspicions(self._rules, [self.check])
            ]
            removals = (it for _, it in suspected if it.way == "out" and it.target in first)
            self.try_out(list(filter(self._is_valid, removals)))
            while self.tries < tries and not self._has_enough:
                tried = set(map(id, self._tried))
                known = {it.edit.target for it in self._effects if it.removed == 1}
                left = [
                    it for it in suspected if id(it[1]) not in tried and it[1].target not in known
                ]
                valid = self.lessons.likeliest(left, self._is_valid)
                if not (batch := list(itertools.islice(valid, _AT_ONCE))):
                    return
                self.try_out(batch)

    @property
    def _has_enough(self) -> bool:
        return len(self.causes) == _MOST_CAUSES and self.tries >= _THOROUGH

    def _is_valid(self, edit: Edit) -> bool:
        changed = edited(self._rules, [edit])
        return changed is not None and not plays_alike(self._rules, changed, self.check)

    def try_out(self, edits: Sequence[Edit]) -> None:
        check, jobs = self.check, self._jobs
        doing, names = f"Looking for the cause of {check.kind}", [check.detector]
        readings = [
            glance_at(jobs, doing, rules, names, self._own, self._agent)
            for edit in edits
            if (rules := edited(self._rules, [edit]))
        ]
        for edit, reading in zip(edits, readings, strict=True):
            effect = self._effect(edit, reading())
            self._tried.append(edit)
            stirs = not effect or effect.best.value != jobs.context.best.value.value
            self.lessons.note(edit, effect.removed if effect else -1, stirs)
            if effect:
                self._effects.append(effect)

    def _effect(self, edit: Edit, reading: Reading | None) -> Cause | None:
        if reading is None:
            return None
        if not reading.is_sound:  # which explains nothing, unless the game hung on that one thing
            is_the_subject = edit.way == "out" and edit.target in (self.check.subject or "")
            return Cause(edit, 1, None, reading.best, True) if is_the_subject else None
        check, before = self.check, self.check.figure.value
        same = [it for it in reading.checks if (it.kind, it.subject) == (check.kind, check.subject)]
        left = [it for it in same if it.faults & check.faults]
        share = len(check.faults & {fault for it in left for fault in it.faults}) / len(
            check.faults
        )
        if left and (past := before - check.limit.default) and abs(past) != float("inf"):
            share *= (left[0].figure.value - check.limit.default) / past
        figure = next((it.figure for it in left or same), None)
        evades = figure is None or bool(check.parts and edit.target in " ".join(check.parts))
        return Cause(edit, 1 - share, figure, reading.best, evades)
