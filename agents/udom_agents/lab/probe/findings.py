"""From checks that were failed to findings, each with its cause and, if one works, a fix."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.returns import score_floor
from udom_agents.lab.probe.causes import Cause, CauseSearch
from udom_agents.lab.probe.check import Check, Fault
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.drafts import Draft, Goal
from udom_agents.lab.probe.lazy_jobs import LazyJobs
from udom_agents.lab.probe.mending import Mending
from udom_agents.lab.probe.trying import overrides_of
from udom_env.core.design import Change

_NEARLY_ALL = 0.8
# By default the tries may solve this many states in all. Each costs some whatever its size.
_STATES_FOR_TRIES, _OVERHEAD = 12_000_000, 100_000
_LEAST_TRIES, _GLANCES_AT_AN_ESTIMATE, _FIRST_CANDIDATES = 4, 40, 3


@dataclass(frozen=True)
class Fix:
    """A change after which the whole probe has no new finding."""

    change: Change
    best: Figure  # best play's return after the change
    figure: Figure | None  # the finding's own figure then, unless its subject is gone
    statistics: dict[str, Figure]  # of best play then
    also_mends: list[Check]
    leaves: list[Check]  # the findings that are left


@dataclass(eq=False)
class Finding:
    check: Check
    causes: list[Cause]
    tried: int  # changes
    alike: list[Check] = field(default_factory=list)  # others that have the same cause
    fix: Fix | None = None
    was_searched: bool = False  # for a fix

    @property
    def checks(self) -> list[Check]:
        return [self.check, *self.alike]

    def worth(self, best: float) -> float:
        """The share of the return at stake, or else the share by which its cause moves that."""
        if known := [it.worth for it in self.checks if it.worth is not None]:
            return max(known)
        return min(abs(self.causes[0].best.value / best - 1), 1) if self.causes and best else 0


def tries_for(context: ProbeContext) -> int:
    if context.effort.tries is not None:
        return context.effort.tries
    if not context.exact:
        return _GLANCES_AT_AN_ESTIMATE
    return max(_STATES_FOR_TRIES // (context.cost + _OVERHEAD), _LEAST_TRIES)


def findings_from(
    jobs: LazyJobs, start: Draft, failed: Sequence[Check], own: Sequence[Detector] = ()
) -> list[Finding]:
    """Those worth most come first."""
    failed = sorted(failed, key=lambda it: -round(it.worth or 0, 6))
    tries, findings, searches = tries_for(jobs.context), list[Finding](), list[CauseSearch]()
    floor = score_floor(start.rules)
    for check in failed:
        search = CauseSearch(jobs, check, own)
        kin = _with_the_same_cause(jobs, search, findings, floor) if tries else None
        if kin:
            kin.alike.append(check)
        else:
            search.search(
                _items_behind(check, start) if tries else [],
                min(max(tries // (2 + len(findings)), _LEAST_TRIES), tries),
            )
            findings.append(Finding(check, search.causes, search.tries))
            searches.append(search)
    # To probe a game that does not solve takes too long to be done unasked.
    if jobs.context.exact or jobs.context.effort.tries:
        with jobs.until_stopped():
            _mend_all(jobs, start, own, dict(zip(findings, searches, strict=True)))
    findings = [it for it in findings if not any(it.check in other.alike for other in findings)]
    return sorted(findings, key=lambda it: -round(it.worth(start.best.value), 6))


def _items_behind(check: Check, start: Draft) -> list[str]:
    """The two that are worth most, if they are worth enough to account for much of it."""
    items = (it for it in start.checks if it.subject in start.rules.design.items)
    worths = {it.subject or "": it.worth or 0 for it in items if it.kind == "dominant_tactic"}
    enough = (it for it in worths if check.worth and worths[it] >= check.worth / 4)
    return sorted(enough, key=lambda it: -round(worths[it], 6))[:2]


def _with_the_same_cause(
    jobs: LazyJobs, search: CauseSearch, findings: Sequence[Finding], floor: float
) -> Finding | None:
    """The first whose chief cause explains this one too."""
    with jobs.until_stopped():
        for finding in (it for it in findings if it.check.is_of_play == search.check.is_of_play):
            for cause in [it for it in finding.causes if it.best.value > floor][:1]:
                search.try_out([cause.edit])
                if any(it.edit is cause.edit and it.removed >= _NEARLY_ALL for it in search.causes):
                    return finding
    return None


def _mend_all(
    jobs: LazyJobs, start: Draft, own: Sequence[Detector], searches: dict[Finding, CauseSearch]
) -> None:
    """A finding with no cause of its own joins one whose fix mends it too."""
    tries, mended = tries_for(jobs.context), dict[Finding, Draft]()
    for number, (finding, search) in enumerate(searches.items()):
        faults = {it for check in finding.checks for it in check.faults}
        kin = [it for it, draft in mended.items() if faults.isdisjoint(draft.faults)]
        if kin and not finding.causes:
            kin[0].alike += finding.checks
        elif kin:
            finding.fix = _fix(start, finding, mended[kin[0]])
        elif search.tries:
            mending = _mend(
                jobs, start, own, finding, search, tries // min(len(searches) - number, 2)
            )
            finding.tried, tries = finding.tried + mending.tries, tries - mending.tries
            finding.was_searched = True
            if mending.is_done:
                mended[finding] = mending.best
    for finding, draft in mended.items():
        finding.fix = _fix(start, finding, draft)


def _mend(
    jobs: LazyJobs,
    start: Draft,
    own: Sequence[Detector],
    finding: Finding,
    search: CauseSearch,
    tries: int,
) -> Mending:
    """A fix may leave other findings, but bring none, so that fixes cannot go in a circle."""
    others = {it for check in start.checks if check not in finding.checks for it in check.faults}

    if finding.check.is_of_play:  # an exploit is not mended by making the game a walkover
        others = {it for it in others if it[0] != "too_easy"}

    def tolerates(fault: Fault) -> bool:
        """Where nothing else could be checked before, nothing is new."""
        return fault in others or not (start.is_sound or fault in finding.check.faults)

    mending = Mending(jobs, start, Goal(start, tolerates), own)
    mending.lessons[finding.check.detector], mending.stirs = search.lessons, search.lessons.stirs
    causes = search.cures[:_FIRST_CANDIDATES]
    mending.begin_with([it.edit for it in causes if not it.edit.is_last_resort])
    mending.search(lambda: mending.tries < tries or mending.has_a_candidate(tries))
    if not mending.is_done:
        mending.begin_with([it.edit for it in search.cures if it.edit.is_last_resort][:2])
        mending.search(lambda: mending.has_a_candidate(tries + tries // 2))
    if mending.is_done:
        mending.simplify(lambda: mending.tries < tries)
    return mending


def _fix(start: Draft, finding: Finding, draft: Draft) -> Fix:
    check, faults = finding.check, draft.faults
    again = (it for it in draft.checks if (it.kind, it.subject) == (check.kind, check.subject))
    others = [it for it in start.checks if it.status == "found" and it not in finding.checks]
    return Fix(
        Change(", and ".join(it.summary for it in draft.edits), overrides_of(draft.edits)),
        draft.best,
        next((it.figure for it in again), None),
        draft.statistics,
        [it for it in others if it.kind not in {kind for kind, *_ in faults}],
        [it for it in draft.checks if it.status == "found"],
    )
