"""A probe's verdict in words, for the page and the terminal alike."""

import itertools
import shlex
from collections import Counter
from collections.abc import Iterator

from udom_agents.evaluation.figures import spoken
from udom_agents.evaluation.returns import has_only_costs
from udom_agents.lab.probe.data import assignments
from udom_agents.lab.probe.findings import Finding, Fix
from udom_agents.lab.probe.probing import Probe
from udom_agents.report import examination

SHOWN_OF_A_KIND = 3
_MOST_NAMED = 12


def by_kind(probe: Probe) -> list[list[Finding]]:
    """Within a kind, those with a fix come first."""
    groups = itertools.groupby(probe.findings, key=lambda finding: finding.check.kind)
    return [sorted(group, key=lambda finding: finding.fix is None) for _, group in groups]


def headline(probe: Probe) -> str:
    counts = Counter(finding.check.title.lower() for finding in probe.findings)
    kinds = [f"{title} ({count})" if count > 1 else title for title, count in counts.items()]
    if probe.is_stopped:
        return f"The probe was stopped, having found {', '.join(kinds) or 'nothing so far'}."
    if not kinds:
        return "No faults found." if not _undecided(probe) else "No fault is certain."
    ways = "one way" if len(kinds) == 1 else f"{len(kinds)} ways"
    verb = "break" if probe.best.exact else "seem to break"
    return f"The rules {verb} in {ways}: {', '.join(kinds)}."


def summary(probe: Probe) -> str:
    """What the game is worth to those who have read the key, and to those who have not."""
    if not probe.sound:
        lead = "Mend that first" if probe.findings else f"The best return is {spoken(probe.best)}"
        floor = "random play's" if has_only_costs(probe.rules) else "0"
        return (
            f"{lead}: the other checks need a game whose best return is finite and above {floor}."
        )
    best = "Perfect play earns" if probe.best.exact else f"{probe.player.capitalize()} earns"
    key = ", knowing what is in every room" if knows_key(probe) else ""
    sentences = [f"{best} {spoken(probe.best)}{key}."]
    for rung in probe.ladder:
        if rung.name == "explorer":
            sentences.append(f"An explorer, who {rung.summary}, earns {spoken(rung.value)}.")
    if count := _undecided(probe):
        sentences.append(f"{count} of the checks came too close to call.")
    return " ".join(sentences)


def knows_key(probe: Probe) -> bool:
    """Whether best play knows what a party at the table would not."""
    return probe.best.exact if probe.rules.hidden else bool(probe.rules.design.blind_choices)


def _undecided(probe: Probe) -> int:
    return sum(check.status == "undecided" for check in probe.checks)


def remedy(finding: Finding) -> str:
    if fix := finding.fix:
        whose = "the best" if fix.best.exact else "the same player's"
        return (
            f"To mend it, {fix.change.summary}. That was checked: the finding goes, and {whose} "
            f"return becomes {spoken(fix.best)}."
        )
    if finding.tried:
        tried = "The one change" if finding.tried == 1 else f"The {finding.tried} changes"
        return f"{tried} that the lab tried did not mend it."
    return "The lab tried no change for it."


def flags(fix: Fix) -> str:
    return shlex.join(word for it in assignments(fix.change) for word in ("--set", it))


def terminal_lines(probe: Probe) -> Iterator[str]:
    yield from (f"{probe.rules.name}: {headline(probe)}", summary(probe), *probe.notes)
    for group in by_kind(probe):
        for finding in group[:SHOWN_OF_A_KIND]:
            check = finding.check
            yield from ("", f"{check.kind} ({'exact' if check.figure.exact else 'estimated'})")
            yield from (f"  {check.sentence}", f"  {remedy(finding)}")
            if finding.fix:
                yield f"  {flags(finding.fix)}"
        if rest := group[SHOWN_OF_A_KIND:]:
            subjects = list(dict.fromkeys(str(finding.check.subject) for finding in rest))
            names = ", ".join(subjects[:_MOST_NAMED] + ["..."] * (len(subjects) > _MOST_NAMED))
            yield from ("", f"{len(rest)} more of this kind: {names}")
    if close := [it for it in probe.checks if it.status == "undecided" and it.leans_to_found]:
        yield from ("", "Likely, but too close to call:")
        yield from (f"  {it.kind}: {it.sentence}" for it in close[:_MOST_NAMED])
    for asked in probe.contrasts:
        if asked.contrast.in_summary:
            yield from ("", asked.contrast.question, f"  {asked.answer}")
    for it in probe.rankings:
        gains = it.choices[0].gains
        width = max(map(len, gains))
        yield from ("", it.ranking.question, f"  {it.answer}", "  What each option adds:")
        yield from (f"    {name:{width}}  {spoken(gain)}" for name, gain in gains.items())
    if probe.agent:
        yield from examination.terminal_lines(probe, probe.agent)
