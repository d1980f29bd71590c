"""A whole probe, from the rules to everything that its report shows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from udom_agents.evaluation.figures import UPPER_BOUND, Figure, number
from udom_agents.evaluation.returns import has_only_costs, share_scale
from udom_agents.lab.jobs import PackedAgent, Workers, open_pool, pack_agent
from udom_agents.lab.jobs.release import code_of
from udom_agents.lab.play import BEST_PLAY, Effort, Play, SolvedPlay, agent_beside, why_unsolved
from udom_agents.lab.probe.answers import (
    BreakdownAnswer,
    ChartAnswer,
    ContrastAnswer,
    answer_breakdown,
    answer_chart,
    answer_contrast,
)
from udom_agents.lab.probe.causes import CauseSearch
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.detectors import check_thresholds, detectors_of
from udom_agents.lab.probe.detectors.basic import check_basics
from udom_agents.lab.probe.drafts import LARGE, Draft
from udom_agents.lab.probe.examination import Examination, examine
from udom_agents.lab.probe.findings import Finding, findings_from, tries_for
from udom_agents.lab.probe.frontier import Point, frontier
from udom_agents.lab.probe.ladder import Rung, ladder, worst_first
from udom_agents.lab.probe.lazy_jobs import Later, LazyJobs, Stopped, Watcher
from udom_agents.lab.probe.rankings import RankingAnswer, answer_ranking
from udom_agents.lab.probe.stories import Story
from udom_env import Ruleset, load_rules
from udom_env.core.ruleset import RulesSource
from udom_env.machine import usable_cores
from udom_env.solver.layered import sharing_listings

R = TypeVar("R")


@dataclass
class Probe:
    """A game whose optimum gives no scale is not `sound`, and gets only its basic checks."""

    rules: Ruleset
    effort: Effort
    best: Figure
    sound: bool
    checks: list[Check]
    player: str = BEST_PLAY
    is_stopped: bool = False  # by the user, so that parts are missing
    notes: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    ladder: list[Rung] = field(default_factory=list)
    tactics: dict[str, Figure] = field(default_factory=dict)  # the share that each adds
    items: dict[str, Figure] = field(default_factory=dict)  # likewise
    breakdowns: list[BreakdownAnswer] = field(default_factory=list)
    contrasts: list[ContrastAnswer] = field(default_factory=list)
    rankings: list[RankingAnswer] = field(default_factory=list)
    charts: list[ChartAnswer] = field(default_factory=list)
    frontier: list[Point] = field(default_factory=list)
    visits: dict[str, Figure] = field(default_factory=dict)  # the chance of reaching each place
    agent: Examination | None = None

    @property
    def stories(self) -> list[Story]:
        traits = self.agent.traits if self.agent else []
        stories = [it.story for finding in self.findings for it in finding.checks]
        return [*filter(None, stories), *filter(None, (it.story for it in traits))]


class Checked(NamedTuple):
    checks: list[Check]
    left_out: set[str]


def probe(
    rules: RulesSource,
    effort: Effort | None = None,
    thresholds: Mapping[str, float] | None = None,
    watcher: Watcher | None = None,
    *,
    detectors: Sequence[Detector] = (),
    agent: str | None = None,
    workers: Workers | None = None,
) -> Probe:
    """`detectors` are added to the usual ones, and `agent` names one to examine.

    The result does not depend on `workers`.

    Ctrl-C gives what there is so far, and the same call then goes on from there.
    """
    rules, effort, thresholds = load_rules(rules), effort or Effort(), thresholds or {}
    check_thresholds(detectors_of(rules, detectors), thresholds)
    context = ProbeContext(rules, effort, thresholds)
    packed = None if agent is None else pack_agent(agent)
    identity = code_of(rules), rules.digest, effort, thresholds, packed and (agent, packed.digest)
    with sharing_listings():
        if packed:
            packed.check(rules, effort.seed)  # so that a wrong name costs no waiting
            agent_beside(context.best, packed)  # and `optimal` is refused if nothing solves
        jobs_at_once = usable_cores() if context.cost > LARGE else 1
        with open_pool(workers or Workers(jobs_at_once)) as pool:
            jobs = LazyJobs(context, pool, watcher, None if detectors else identity)
            result = _probed(jobs, packed, detectors)
    if not jobs.is_stopped:
        jobs.forget()
    return result


def _probed(jobs: LazyJobs, packed: PackedAgent | None, own: Sequence[Detector]) -> Probe:
    with suppress(Stopped):
        learn_from_restrictions(jobs)
    context = jobs.context
    best, (basics, sound) = context.best, check_basics(context)
    checks = [it.settled() for it in basics]
    result = Probe(context.rules, context.effort, best.value, sound, checks, best.player)
    examined = [jobs.add(f"Examining {packed.name}", examine, packed, own)] if packed else []
    answering = _check_and_ask(jobs, result, own) if sound else None
    result.ladder = worst_first([rung for part in _finished(ladder(jobs, sound)) for rung in part])
    result.agent = next(_finished(examined), None)
    if answering:
        answering()
    result.checks = [_for_player(best, check) for check in result.checks]
    start = Draft((), context.rules, best.value, result.checks, sound, is_whole=True)
    failed = [it for it in result.checks if it.status == "found"]
    result.findings = findings_from(jobs, start, failed, own)
    if result.agent and packed and not result.agent.transcript:  # a model's calls cost too much
        result.agent = _with_causes(jobs, result.agent, packed, own)
    result.is_stopped, result.notes = jobs.is_stopped, _notes(context)
    if context.left_out:
        trials = "; ".join(sorted(context.left_out))
        result.notes.append(f"These could not be measured, and are left out: {trials}.")
    return result


def _with_causes(
    jobs: LazyJobs, agent: Examination, packed: PackedAgent, own: Sequence[Detector]
) -> Examination:
    """Of what the agent does that pays, found by playing it as it is under edited rules."""
    traits = list(agent.traits)
    paying = [
        n for n, it in enumerate(traits) if it.status == "found" and it.check and it.check.worth
    ]
    for place in paying:
        check = traits[place].check
        assert check is not None
        search = CauseSearch(jobs, check, own, packed)
        search.search([], tries_for(jobs.context) // max(len(paying), 2))
        traits[place] = replace(traits[place], causes=search.causes)
    return replace(agent, traits=traits)


def _finished(parts: Iterable[Later[R]]) -> Iterator[R]:
    for part in parts:
        with suppress(Stopped):
            yield part()


def learn_from_restrictions(jobs: LazyJobs) -> None:
    """If the strong player does better with its hands tied, it goes on from what it learnt so."""
    context, asked = jobs.context, {}
    if context.exact or not check_basics(context).is_sound:
        return
    for it in context.design.restrictions:
        tied = context.restricted(it)
        asked[tied] = jobs.add(f"Learning to play without {it.activity}", _earned, tied)
    earned, own = {rules: it() for rules, it in asked.items()}, context.best.value.value
    if earned and earned[top := max(earned, key=earned.__getitem__)] > own:
        taught = jobs.add("Learning from restricted play", _earned_when_taught, top)
        jobs.context = context.taught_by(top) if taught() > own else context


def _earned(context: ProbeContext, rules: Ruleset) -> float:
    return context.best_under(rules).value.value


def _earned_when_taught(context: ProbeContext, rules: Ruleset) -> float:
    return context.taught_by(rules).best.value.value


def _check_and_ask(jobs: LazyJobs, result: Probe, own: Sequence[Detector]) -> Callable[[], None]:
    """Adds the parts, and gives what puts their answers in the result."""
    context, design = jobs.context, jobs.context.design
    # First, while the listing of the rules as they are is still at hand.
    curve = jobs.add("Weighing haul against risk", _frontier)
    checked = [
        jobs.add(f"Checking {it.name}", checked_by, it.name, own)
        for it in detectors_of(context.rules, own)
    ]
    breakdowns = [jobs.add(it.question, answer_breakdown, it) for it in design.breakdowns]
    contrasts = [jobs.add(it.question, answer_contrast, it) for it in design.contrasts]
    rankings = [answer_ranking(jobs, it) for it in design.rankings]
    charts = [jobs.add(it.question, answer_chart, it) for it in design.charts]
    visits = jobs.add("Following play through the map", _visits)

    def answer() -> None:
        for checks, left_out in _finished(checked):
            result.checks += checks
            context.left_out |= left_out
        figures = {(check.kind, check.subject): check.figure for check in result.checks}
        tactics = [it for it in design.restrictions if it.is_tactic]
        result.tactics = {
            it.activity: figure for it in tactics if (figure := figures.get((it.kind, it.subject)))
        }
        priced = {it: figures.get(("dominant_tactic", it)) for it in design.items}
        result.items = {name: figure for name, figure in priced.items() if figure}
        result.breakdowns = [it for it in _finished(breakdowns) if len(it.rows) > 1]
        result.contrasts = list(_finished(contrasts))
        result.rankings = [it for it in _finished(rankings) if it]
        result.charts = [it for it in _finished(charts) if it.grids]
        result.frontier, result.visits = next(_finished([curve]), []), next(_finished([visits]), {})

    return answer


def checked_by(context: ProbeContext, name: str, own: Sequence[Detector]) -> Checked:
    detectors = (it for it in detectors_of(context.rules, own) if it.name == name)
    checks = [check.settled() for it in detectors for check in it.checks(context)]
    return Checked(checks, context.left_out)


def _for_player(play: Play, check: Check) -> Check:
    return replace(check, limit=check.limit._replace(meaning=play.naming(check.limit.meaning)))


def _frontier(context: ProbeContext) -> list[Point]:
    return frontier(context, context.design.risk) if context.design.risk else []


def _visits(context: ProbeContext) -> dict[str, Figure]:
    return context.best.expect(context.design.visits) if context.design.visits else {}


def _notes(context: ProbeContext) -> list[str]:
    best = context.best
    if isinstance(best, SolvedPlay):
        long_games = (
            f"Best play takes {best.solution.expected_steps:,.0f} steps on average, and max_steps "
            f"({context.rules.max_steps:,}) can cut it short. The findings are about best play "
            "with no such limit, as at a table. Other players keep to it, so they get no share."
        )
        rounding = "With games this long, rounding may hide still better play than that shown here."
        bound = (
            f"Under fog, perfect play is {UPPER_BOUND}, and the findings are about that play. "
            "The scripts and the planner explore blind."
        )
        applies = {
            bound: context.rules.hidden,
            long_games: best.solution.likely_truncated,
            rounding: best.solution.lower_bound,
            share_scale(context.rules): has_only_costs(context.rules),
        }
        return [note for note in applies if applies[note]]
    notes = [
        f"This game {why_unsolved(context.rules)}, so every figure is an estimate, from the strong "
        "player: a learner that is trained on each variant of the rules. Intervals allow for the "
        "dice, and for how far it falls short in games that solve."
    ]
    if best.ceiling is not None and (easier := context.design.relaxation):
        span = f"{number(best.earned.bounds[0])} and {number(best.ceiling)}"
        notes.append(f"The optimum lies between {span}, which it is if you {easier.summary}.")
    return notes
