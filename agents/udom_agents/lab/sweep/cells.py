"""Measuring one cell. A job and its result are plain data, so it can be done anywhere."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from udom_agents.lab.figures import UPPER_BOUND, Figure
from udom_agents.lab.jobs import PackedAgent
from udom_agents.lab.play import BestPlay, Effort, Play, SolvedPlay, best_play
from udom_agents.players.explorer import Explorer
from udom_agents.players.optimal import OptimalAgent
from udom_agents.players.planner import Planner
from udom_agents.players.scripted import ScriptedAgent
from udom_env import Ruleset, TooLargeError
from udom_env.engine.design import Statistic
from udom_env.solver import Solution

OPTIMUM = Statistic("optimum", "Optimum")
RETURN = Statistic("return", "Agent's return")
SHARE = Statistic("share_of_optimum", "Of optimum", is_chance=True)

Status = Literal["exact", "estimated", "unbounded", "failed"]


class Job(NamedTuple):
    number: int  # of the cell
    rules: Ruleset
    agent: PackedAgent | None
    effort: Effort


@dataclass(frozen=True)
class Cell:
    status: Status
    figures: dict[str, Figure] = field(default_factory=dict)  # by column
    note: str = ""


def columns_of(rules: Ruleset, agent: str | None) -> list[Statistic]:
    return [OPTIMUM, *([RETURN, SHARE] if agent else []), *rules.design.statistics]


def measure(job: Job) -> Cell:
    best = best_play(job.rules, job.effort)
    loop = best.solution.loop if isinstance(best, SolvedPlay) else None
    figures = {OPTIMUM.key: best.value}
    if job.agent:
        play = _play_of(job.agent, best)
        figures |= {RETURN.key: play.value, **play.statistics}
        if not loop and best.value.bounds[0] > 0:
            figures[SHARE.key] = play.value.share_of(best.value)
    elif not loop:
        figures |= best.statistics
    figures = {key: replace(figure, samples=None) for key, figure in figures.items()}
    if loop:
        return Cell("unbounded", figures, f"a loop pays {loop.gain:.3g} a step for ever")
    exact = all(figure.exact for figure in figures.values())
    return Cell("exact" if exact else "estimated", figures, _caveat(best))


def _play_of(packed: PackedAgent, best: BestPlay) -> Play:
    def solution() -> Solution:
        if not isinstance(best, SolvedPlay):
            raise TooLargeError("too large to solve, so there is no optimal agent")
        return best.solution

    rules, effort = best.rules, best.effort
    agent = packed.make(rules, effort.seed, solver=solution)
    if isinstance(agent, OptimalAgent):
        return best
    has_optimal = isinstance(best, SolvedPlay) and not best.solution.loop
    if isinstance(agent, Planner) or (isinstance(agent, Explorer) and not has_optimal):
        effort = replace(effort, episodes=effort.planner_episodes)
    return Play(rules, agent, effort, exact=has_optimal and isinstance(agent, ScriptedAgent))


def _caveat(best: BestPlay) -> str:
    if not isinstance(best, SolvedPlay):
        note = "too large to solve; the planner's return stands in for the optimum"
        cut_short = best.sample.games.truncated.any()
        return note + ", and max_steps cut some of its games short" * bool(cut_short)
    late = "best play often outlasts max_steps; the optimum has no step limit"
    notes = {
        f"the optimum is {UPPER_BOUND}": best.rules.hidden,
        late: best.solution.likely_truncated,
    }
    return "; ".join(note for note in notes if notes[note])
