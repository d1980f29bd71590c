"""A whole probe, from the rules to everything that its report shows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from udom_agents.evaluation.figures import UPPER_BOUND, Figure
from udom_agents.evaluation.returns import has_only_costs, share_scale
from udom_agents.lab.jobs import Workers, open_pool, pack_agent
from udom_agents.lab.play import BEST_PLAY, TUNED_SCRIPT, Effort, Play, SolvedPlay, why_unsolved
from udom_agents.lab.probe.answers import ChartAnswer, ContrastAnswer, answer_chart, answer_contrast
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.checks import basic_checks, checks_of, is_sound, subjects_of
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.examination import Examination, build, examine
from udom_agents.lab.probe.findings import Finding, findings_from
from udom_agents.lab.probe.frontier import Point, frontier
from udom_agents.lab.probe.ladder import Rung, ladder
from udom_agents.lab.probe.lazy_jobs import LazyJobs
from udom_agents.lab.probe.rankings import RankingAnswer, answer_ranking
from udom_agents.lab.probe.stories import Story
from udom_agents.players import Agent
from udom_env import Ruleset


@dataclass
class Probe:
    """A game whose optimum gives no scale is not `sound`, and gets only its basic checks."""

    rules: Ruleset
    effort: Effort
    best: Figure
    sound: bool
    checks: list[Check]
    player: str = BEST_PLAY  # behind `best`, the habits and the charts
    sketcher: str = BEST_PLAY  # behind the contrasts, the rankings and the risk curve
    notes: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    ladder: list[Rung] = field(default_factory=list)
    tactics: dict[str, Figure] = field(default_factory=dict)  # the share that each adds
    contrasts: list[ContrastAnswer] = field(default_factory=list)
    rankings: list[RankingAnswer] = field(default_factory=list)
    charts: list[ChartAnswer] = field(default_factory=list)
    frontier: list[Point] = field(default_factory=list)
    visits: dict[str, Figure] = field(default_factory=dict)  # the chance of reaching each place
    agent: Examination | None = None

    @property
    def stories(self) -> list[Story]:
        traits = self.agent.traits if self.agent else []
        return [it.story for it in self.findings] + [it.story for it in traits if it.story]


def probe(
    rules: Ruleset,
    effort: Effort,
    thresholds: Mapping[str, float],
    train: Callable[[], Agent] | None = None,
    progress: Callable[[str], None] = lambda _: None,
    *,
    agent: str | None = None,
    workers: Workers | None = None,
) -> Probe:
    """`train` is called for a trained agent if the game is too large to solve.

    `agent` names one to examine. The result does not depend on `workers`.
    """
    context, packed = (
        ProbeContext(rules, effort, thresholds),
        None if agent is None else pack_agent(agent),
    )
    progress("Working out best play")
    if packed:
        build(context, packed)  # so that a wrong name costs no waiting
    with open_pool(workers or Workers()) as pool:
        jobs = LazyJobs(context, pool, progress)
        result = Probe(
            rules, effort, context.best.value, is_sound(context), list(basic_checks(context))
        )
        if not context.exact:
            result.player, result.sketcher = context.best.player, TUNED_SCRIPT
        examined = packed and jobs.add(f"Examining {agent}", examine, packed)
        rungs = ladder(jobs, train, result.sound)
        if result.sound:
            _check_and_answer(jobs, result)
        result.checks = [_for_player(context.best, check) for check in result.checks]
        result.agent, result.ladder = examined() if examined else None, rungs()
        failed = [check for check in result.checks if check.status == "found"]
        result.findings = findings_from(jobs, failed)
    result.notes = _notes(context, result)
    if context.left_out:
        trials = "; ".join(sorted(context.left_out))
        result.notes.append(f"These trials are too large to solve, and are left out: {trials}.")
    return result


def _check_and_answer(jobs: LazyJobs, result: Probe) -> None:
    context, design = jobs.context, jobs.context.design
    checked = [
        jobs.add(f"Checking: {kind.replace('_', ' ')}", _checks, kind, subject)
        for kind in context.limits
        for subject in subjects_of(context, kind)
    ]
    contrasts = [jobs.add(it.question, answer_contrast, it) for it in design.contrasts]
    rankings = [answer_ranking(jobs, it) for it in design.rankings]
    charts = [jobs.add(it.question, answer_chart, it) for it in design.charts]
    curve = jobs.add("Weighing haul against risk", _frontier)
    visits = jobs.add("Following best play", _visits)

    for checks, left_out in (part() for part in checked):
        result.checks += checks
        context.left_out |= left_out
    figures = {(check.kind, check.subject): check.figure for check in result.checks}
    tactics = [it for it in design.restrictions if it.is_tactic]
    result.tactics = {
        it.activity: figure for it in tactics if (figure := figures.get((it.kind, it.subject)))
    }
    result.contrasts = [answer() for answer in contrasts]
    result.rankings = [it for answer in rankings if (it := answer())]
    result.charts = [answer() for answer in charts if answer().grids]
    result.frontier, result.visits = curve(), visits()


def _checks(context: ProbeContext, kind: str, subject: str | None) -> tuple[list[Check], set[str]]:
    checks = (it for it in checks_of(context, kind, subject) if not _is_circular(context, it))
    return [check.settled() for check in checks], context.left_out


def _for_player(play: Play, check: Check) -> Check:
    return replace(check, limit=check.limit._replace(meaning=play.naming(check.limit.meaning)))


def _is_circular(context: ProbeContext, check: Check) -> bool:
    """That a script comes close to best play says nothing if a script stands in for that too."""
    is_a_script = not isinstance(context.best, SolvedPlay) and not context.best.looks_ahead
    return is_a_script and check.kind == "one_note" and check.status != "clear"


def _frontier(context: ProbeContext) -> list[Point]:
    return frontier(context, context.design.risk) if context.design.risk else []


def _visits(context: ProbeContext) -> dict[str, Figure]:
    return context.best.expect(context.design.visits) if context.design.visits else {}


def _notes(context: ProbeContext, result: Probe) -> list[str]:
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
    cause = why_unsolved(context.rules)
    notes = [
        f"This game {cause}, so the planner stands in for best play. Every figure is an estimate, "
        "and the true optimum is at least as high as the planner's return. Other rules are played "
        "by the script that it tunes to each, and are set only against that script."
    ]
    if not best.looks_ahead:
        notes.append(
            "Games are too long for the planner to look ahead, so it plays a script that it has "
            "tuned. A tactic that no script knows may seem dead, or go unnoticed."
        )
    if (top := result.ladder[-1]).value.bounds[0] > best.value.bounds[1]:
        notes.append(
            f"The {top.name} player beats the planner here, and may know faults that it misses."
        )
    return notes
