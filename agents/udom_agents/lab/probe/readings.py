"""What some detectors make of edited rules."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from udom_agents.errors import AgentError
from udom_agents.evaluation.figures import Figure
from udom_agents.lab.jobs import PackedAgent
from udom_agents.lab.play import SolvedPlay
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.detectors import detectors_of
from udom_agents.lab.probe.detectors.basic import check_basics
from udom_env import RulesError, Ruleset, TooLargeError


class Reading(NamedTuple):
    best: Figure  # best play's return
    checks: list[Check]  # the basic ones, and in a sound game those that were asked for
    is_sound: bool
    statistics: dict[str, Figure]  # of best play, if the reading was more than a glance
    left_out: set[str]  # trials that could not be measured


def read(
    context: ProbeContext,
    rules: Ruleset,
    names: Collection[str],
    own: Sequence[Detector],
    *,
    is_glance: bool,
    agent: PackedAgent | None = None,
    with_statistics: bool = False,
    with_stories: bool = False,
) -> Reading | None:
    """None if the rules cannot be judged as the unedited ones were, or have become a grind."""
    try:
        changed = (context.glancing() if is_glance else context).of(rules)
        checks, sound = check_basics(changed)
        if _outlasts_limit(changed) and not _outlasts_limit(context):
            return None
        played = changed.playing(agent)
        for detector in detectors_of(rules, own):
            if sound and detector.name in names:
                checks += detector.checks(played)
    except (AgentError, RulesError, TooLargeError):
        return None
    if played.left_out - context.left_out and rules != context.rules:
        return None
    statistics = dict(changed.best.statistics) if sound and with_statistics else {}
    if statistics and (visits := changed.design.visits):
        statistics |= {f"visits/{k}": it for k, it in changed.best.expect(visits).items()}
    checks = [it.settled(with_stories) for it in checks]
    return Reading(changed.best.value, checks, sound, statistics, played.left_out)


def _outlasts_limit(context: ProbeContext) -> bool:
    """Whether best play's mean length is past `max_steps`. A paying loop is a fault of its own."""
    if not isinstance(best := context.best, SolvedPlay) or best.solution.loop:
        return False
    return best.solution.expected_steps > context.rules.max_steps
