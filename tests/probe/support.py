"""Running one kind of detector, and the search for its findings' causes and fixes."""

from dataclasses import replace

from udom_agents.lab.jobs import Workers, open_pool
from udom_agents.lab.play import Effort
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detectors import detectors_of
from udom_agents.lab.probe.detectors.basic import check_basics
from udom_agents.lab.probe.drafts import Draft
from udom_agents.lab.probe.findings import findings_from
from udom_agents.lab.probe.lazy_jobs import LazyJobs
from udom_env import load_rules

EFFORT = Effort(episodes=400, planner_episodes=100)


def is_sound(context):
    return check_basics(context).is_sound


def all_checks(context, kind=None):
    checks, sound = check_basics(context)
    for detector in detectors_of(context.rules) if sound else ():
        if kind in (None, detector.kind):
            checks += detector.checks(context)
    return [it.settled() for it in checks if kind in (None, it.kind)]


def found(kind, rules, overrides=None, thresholds=None, tries=80):
    effort = replace(EFFORT, tries=tries)
    context = ProbeContext(load_rules(rules, overrides), effort, thresholds or {})
    checks = all_checks(context, kind)
    assert checks, f"nothing was checked for {kind}"
    return context, [check for check in checks if check.status != "clear"]


def finding_of(context, kind):
    """As if the probe had found nothing else, though it has."""
    checks = all_checks(context)
    start = Draft((), context.rules, context.best.value, checks, is_sound(context), True)
    first = next(it for it in checks if it.kind == kind and it.status == "found")
    with open_pool(Workers()) as pool:
        (finding,) = findings_from(LazyJobs(context, pool), start, [first])
    return finding
