"""From checks that were failed to findings, each with a story and, if one works, a fix."""

from collections.abc import Sequence
from dataclasses import dataclass

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.play import SolvedPlay
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.checks import basic_checks, checks_of, is_sound
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.lazy_jobs import LazyJobs, Stopped
from udom_agents.lab.probe.stories import Story
from udom_env import RulesError, TooLargeError, load_rules
from udom_env.core.design import Change

# The search for fixes may solve this many states in all, but always gets a few tries.
_STATES_FOR_FIXES = 6_000_000
_LEAST_TRIES, _MOST_TRIES = 3, 150


@dataclass(frozen=True)
class Fix:
    change: Change
    best: Figure  # best play's return after the change
    figure: Figure | None  # the finding's own figure then, unless its subject is gone


@dataclass(frozen=True)
class Finding:
    check: Check
    story: Story
    fix: Fix | None
    tried: int  # changes


def findings_from(jobs: LazyJobs, failed: Sequence[Check]) -> list[Finding]:
    """The findings take turns at trying their remedies, so that none uses up all the tries."""
    context, failed = jobs.context, [check.settled() for check in failed]
    tries = min(max(_STATES_FOR_FIXES // context.cost, _LEAST_TRIES), _MOST_TRIES)
    fixes: dict[int, Fix] = {}
    tried = [0] * len(failed)
    for turn in range(max((len(check.remedies) for check in failed), default=0)):
        attempts = {}
        for number, check in enumerate(failed):
            if number not in fixes and turn < len(check.remedies) and sum(tried) < tries:
                tried[number] += 1
                change = check.remedies[turn]
                doing = f"Trying to {change.summary}"
                attempts[number] = jobs.add(doing, _attempt, check, change, context.left_out)
        for number, attempt in attempts.items():
            try:
                fixes |= {number: fix} if (fix := attempt()) else {}
            except Stopped:
                tried[number] -= 1
    return [Finding(it, it.tell(), fixes.get(n), tried[n]) for n, it in enumerate(failed)]


def _attempt(context: ProbeContext, check: Check, change: Change, left_out: set[str]) -> Fix | None:
    """A fix must leave a sound game: making it worthless, endless or a grind mends nothing."""
    try:
        changed = context.of(load_rules(context.rules, change.overrides))
        if not is_sound(changed) or (_outlasts_limit(changed) and not _outlasts_limit(context)):
            return None
        again = [it for it in basic_checks(changed) if it.kind == check.kind]
        again += filter(check.overlaps, checks_of(changed, check.kind, check.subject))
    except (RulesError, TooLargeError):
        return None
    if any(it.status != "clear" for it in again) or changed.left_out - left_out:
        return None
    return Fix(change, changed.best.value, again[0].figure if again else None)


def _outlasts_limit(context: ProbeContext) -> bool:
    """Whether best play's mean length is past `max_steps`. A paying loop is a fault of its own."""
    if not isinstance(best := context.best, SolvedPlay) or best.solution.loop:
        return False
    return best.solution.expected_steps > context.rules.max_steps
