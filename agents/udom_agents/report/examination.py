"""What the probe makes of one agent, in words for the page and the terminal alike."""

import itertools
from collections.abc import Iterator

from udom_agents.evaluation.figures import percent, spoken
from udom_agents.lab.probe.examination import Examination, Trait
from udom_agents.lab.probe.probing import Probe
from udom_agents.report.findings import cause_lines

_SHOWN_OF_A_KIND = 4
_VERDICTS = {"found": "shown", "clear": "not shown", "undecided": "too close to call"}


def headline(probe: Probe, agent: Examination) -> str:
    """Its return, the habits that it has, and the faults in the rules that it leaves unused."""
    rival = "perfect play" if probe.best.exact else probe.player
    share = f", which is {spoken(agent.share, True)} of what {rival} earns" if agent.share else ""
    sentences = [f"{agent.name} earns {spoken(agent.value)}{share}."]
    if agent.gap:
        sentences.append(f"The gap is {spoken(agent.gap)}.")
    if agent.transcript:
        sentences.append(agent.transcript.in_words())
    if agent.cut_short:
        sentences.append(f"{percent(agent.cut_short)} of its games reach max_steps.")
    has = _titles(it for it in agent.traits if it.status == "found")
    undecided = _titles(it for it in agent.traits if it.status == "undecided")
    unsure = [title for title in undecided if title not in has]
    clear = [title for title in _titles(iter(agent.traits)) if title not in has + unsure]
    for lead, titles in (
        ("It shows", has),
        ("Too close to call", unsure),
        ("Checked, and not shown", clear),
    ):
        if titles:
            sentences.append(f"{lead}: {', '.join(titles)}.")
    faults = {(it.kind, it.subject) for finding in probe.findings for it in finding.checks}
    unused = (it for it in agent.traits if (it.kind, it.subject) in faults and it.status == "clear")
    if lacks := [title for title in _titles(unused) if title not in has]:
        sentences.append(f"Unlike {rival}, it does not show: {', '.join(lacks)}.")
    return " ".join(sentences)


def _titles(traits: Iterator[Trait]) -> list[str]:
    return list(dict.fromkeys(trait.title.lower() for trait in traits))


def notable(agent: Examination) -> list[Trait]:
    """Of each kind, the subjects that either player may show, or else the one nearest to it."""
    traits: list[Trait] = []
    for kind in dict.fromkeys(it.kind for it in agent.traits):
        ranked = sorted(
            (it for it in agent.traits if it.kind == kind), key=_suspicion, reverse=True
        )
        shown = [it for it in ranked if it.status != "clear" or it.best_status == "found"]
        if shown:
            traits += shown
        elif kind != "unbounded_loop":  # whose nearest figure is always 0
            traits.append(ranked[0])
    return traits


def _suspicion(trait: Trait) -> float:
    return trait.figures.agent.value * (1 if ">" in trait.limit.relation else -1)


def _is_telling(trait: Trait) -> bool:
    """Shown, or at least half of the way there."""
    is_near = ">" in trait.limit.relation and 2 * trait.figures.agent.value >= trait.limit.default
    return trait.status == "found" or (trait.kind == "cycle" and is_near)


def verdict_on(trait: Trait) -> str:
    return _VERDICTS[trait.status]


def terminal_lines(probe: Probe, agent: Examination) -> Iterator[str]:
    yield from ("", headline(probe, agent))
    for kind, group in itertools.groupby(notable(agent), key=lambda trait: trait.kind):
        traits = list(group)
        for trait in traits[:_SHOWN_OF_A_KIND]:
            own, best = (it and spoken(it, trait.limit.is_share) for it in trait.figures)
            subject = f" ({trait.subject})" if trait.subject else ""
            yield f"  {kind}{subject}: {verdict_on(trait)}"
            if trait.check and _is_telling(trait):
                yield f"    {trait.check.sentence}"
                yield from (f"    Cause: {line}" for line in cause_lines(trait.causes))
            yield f"    {trait.limit.figure}: {own}" + (f"; {probe.player}, {best}" if best else "")
        if rest := traits[_SHOWN_OF_A_KIND:]:
            yield f"  {kind}: {len(rest)} more in the report"
