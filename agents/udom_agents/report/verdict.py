"""A probe's verdict in words, for the page and the terminal alike."""

from collections import Counter
from collections.abc import Iterator

from udom_agents.evaluation.figures import spoken
from udom_agents.evaluation.returns import has_only_costs
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.probing import Probe
from udom_agents.report import examination
from udom_agents.report.findings import cause_lines, flags, remedy, side_effects

SHOWN, _SHOWN_OF_A_CAUSE = 8, 3
_MOST_NAMED = 12


def headline(probe: Probe) -> str:
    titles = (dict.fromkeys(it.title.lower() for it in found.checks) for found in probe.findings)
    counts = Counter(title for own in titles for title in own)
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
    sentences = [f"{best} {spoken(probe.best)} points a game{key}."]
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


def _subjects(checks: list[Check]) -> str:
    subjects = list(dict.fromkeys(it.subject or it.kind for it in checks))
    more = ", ..." if len(subjects) > _MOST_NAMED else ""
    return ", ".join(subjects[:_MOST_NAMED]) + more


def terminal_lines(probe: Probe) -> Iterator[str]:
    yield from (f"{probe.rules.name}: {headline(probe)}", summary(probe), *probe.notes)
    for finding in probe.findings[:SHOWN]:
        check, shown = finding.check, finding.checks[:_SHOWN_OF_A_CAUSE]
        kinds = ", ".join(dict.fromkeys(it.kind for it in finding.checks))
        yield from ("", f"{kinds} ({'exact' if check.figure.exact else 'estimated'})")
        yield from (f"  {it.sentence}" for it in shown)
        if rest := finding.checks[len(shown) :]:
            yield f"  {len(rest)} more with the same cause: {_subjects(rest)}"
        yield from (f"  Cause: {line}" for line in cause_lines(finding.causes))
        yield f"  {remedy(finding)}"
        if fix := finding.fix:
            yield from (
                f"  {' '.join(side_effects(probe, fix))}",
                f"  {flags(fix.change.overrides)}",
            )
    if rest := [it.check for it in probe.findings[SHOWN:]]:
        yield from ("", f"{len(rest)} more in the report: {_subjects(rest)}")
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
