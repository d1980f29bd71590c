"""A search for rules that meet every goal, from its start to its result."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from udom_agents.lab.balance.goals import (
    TACTICS,
    Freedom,
    Target,
    by_figure,
    is_within,
    target_detector,
)
from udom_agents.lab.jobs import Workers, open_pool
from udom_agents.lab.jobs.release import code_of
from udom_agents.lab.play import Effort
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detectors import check_thresholds, detectors_of
from udom_agents.lab.probe.drafts import Draft, Goal
from udom_agents.lab.probe.lazy_jobs import LazyJobs, Stopped
from udom_agents.lab.probe.mending import Mending
from udom_env import Ruleset, UdomError
from udom_env.files.names import counted, suggest
from udom_env.machine import usable_cores

_DANGER = ("too_deadly", "too_easy")


@dataclass(frozen=True)
class Goals:
    """No findings, but for those of the kinds that are `ignored`, and every target."""

    targets: Sequence[Target] = ()
    freedoms: Sequence[Freedom] = ()  # with none, any key may move
    ignored: Collection[str] = ()


@dataclass(frozen=True)
class Balanced:
    before: Draft
    after: Draft
    unmet: list[Check]
    tries: int
    can_go_on: bool  # whether it was time, or the user, that ended the search


def balance(
    rules: Ruleset,
    goals: Goals,
    effort: Effort,
    thresholds: Mapping[str, float],
    seconds: float,
    workers: Workers,
    show: Callable[[str], None],
) -> Balanced:
    """If it is stopped or runs out of time, the same call goes on from there."""
    deadline, targets = time.monotonic() + seconds, by_figure(goals.targets)
    if tactics := targets.pop(TACTICS, None):
        thresholds = {**thresholds, "dead_option": tactics.least}
    own = [target_detector(it) for it in targets.values()]
    check_thresholds(detectors := detectors_of(rules), thresholds)
    for kind in set(goals.ignored) - (kinds := {it.kind for it in detectors}):
        raise UdomError(f"--ignore: no kind of finding is called {kind!r}; {suggest(kind, kinds)}")
    ignored = {*goals.ignored, *(_DANGER if "deaths" in targets else ())}
    context = ProbeContext(rules, effort, thresholds)
    at_once = max(usable_cores() if workers.ray else workers.jobs, 2)
    with open_pool(workers) as pool:
        identity = "balance", code_of(rules), rules.digest, effort, thresholds, goals, at_once
        jobs = LazyJobs(context, pool, None, identity)
        show("Probing the rules as they are")
        start, began = Draft((), rules, context.best.value, [], True), time.monotonic()
        try:
            is_probed = start.probe(jobs, own, with_stories=True)
        except Stopped:
            raise KeyboardInterrupt from None
        if not is_probed:
            raise UdomError(f"{rules.name} is too large for this; raise --max-states")
        deadline -= 2 * (time.monotonic() - began)  # which leaves time to probe the last draft
        allows, watched = partial(is_within, goals.freedoms), {it.name for it in own}
        goal = Goal(start, lambda it: it[0] in ignored)
        mending = Mending(jobs, start, goal, own, allows, watched, at_once)

        def goes_on() -> bool:
            left, unmet = deadline - time.monotonic(), len(goal.failed(mending.nearest))
            nearest = f"the nearest misses {counted(unmet, 'goal')}" if unmet else "checking one"
            show(f"{mending.tries} tries; {nearest}; at most {max(left, 0) / 60:.1f} min left")
            return left > 0

        with jobs.until_stopped():
            mending.search(goes_on)
            if mending.is_done:
                mending.economise(goes_on)
            elif not mending.nearest.is_whole:
                mending.probe(mending.nearest)
    can_go_on = jobs.is_stopped or (not mending.is_done and time.monotonic() > deadline)
    if not can_go_on:
        jobs.forget()
    return Balanced(start, mending.best, goal.failed(mending.best), mending.tries, can_go_on)
