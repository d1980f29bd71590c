"""A finding's cause and its fix in words, for the page and the terminal alike."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from udom_agents.evaluation.figures import number, percent
from udom_agents.lab.probe.causes import Cause
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.data import assignments
from udom_agents.lab.probe.findings import Finding, Fix
from udom_agents.lab.probe.probing import Probe

_A_SHIFT_IN_VISITS = 0.2


def cause_lines(causes: Sequence[Cause]) -> list[str]:
    lines = []
    for edit, removed, *_ in causes:
        effect = "it goes" if removed == 1 else f"{removed:.0%} of it goes"
        change = edit.summary.replace(f"every {edit.target}", "each").replace(edit.target, "it")
        if edit.way == "out":
            change = "take it out"
        meaning = f" ({edit.meaning})" if edit.meaning else ""
        lines.append(f"{edit.target}{meaning}: {change}, and {effect}.")
    return lines


def remedy(finding: Finding) -> str:
    if fix := finding.fix:
        return f"To mend it, {fix.change.summary}."
    if not finding.tried:
        return "The lab tried no change for it."
    if finding.causes and not finding.was_searched:
        return "No fix was sought, since each takes a whole probe. Give --tries to search for one."
    lack = "a fix that passes the whole probe" if finding.causes else "its cause"
    return f"In {finding.tried} tries the lab did not find {lack}. `udom balance` searches longer."


def side_effects(probe: Probe, fix: Fix) -> list[str]:
    """What the whole probe found after the change."""
    left = f"still finds {_titles(fix.leaves)}" if fix.leaves else "finds nothing"
    lines = [f"The whole probe then {left}."]
    if fix.also_mends:
        lines.append(f"It also mends {_titles(fix.also_mends)}.")
    shifts = [f"return {number(probe.best.value)} to {number(fix.best.value)}"]
    before = next((it.statistics for it in probe.ladder if it.name in ("optimal", "strong")), {})
    for statistic in probe.rules.design.statistics:
        if statistic.headline and statistic.key in before and statistic.key in fix.statistics:
            show = percent if statistic.is_chance else number
            old, new = (show(it[statistic.key].value) for it in (before, fix.statistics))
            shifts.append(f"{statistic.label[0].lower()}{statistic.label[1:]} {old} to {new}")
    for place, was in probe.visits.items():
        now = fix.statistics.get(f"visits/{place}", was).value
        if abs(now - was.value) >= _A_SHIFT_IN_VISITS:
            shifts.append(f"games that get through {place} {was.value:.0%} to {now:.0%}")
    return [*lines, f"For {probe.player}: {', '.join(shifts)}."]


def _titles(checks: Iterable[Check]) -> str:
    return ", ".join(dict.fromkeys(it.title.lower() for it in checks))


def flags(overrides: Mapping[str, Any]) -> str:
    return shlex.join(word for it in assignments(overrides) for word in ("--set", it))
