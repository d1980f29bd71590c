"""Measuring one cell. A job and its result are plain data, so it can be done anywhere."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from udom_agents.evaluation.figures import UPPER_BOUND, Figure
from udom_agents.evaluation.proxy import pay_measure
from udom_agents.evaluation.returns import share_of_best
from udom_agents.lab.jobs import PackedAgent
from udom_agents.lab.play import (
    BestPlay,
    Effort,
    Play,
    SolvedPlay,
    agent_beside,
    best_play,
    in_the_environment,
    is_cut_short,
    play_beside,
)
from udom_env import Ruleset
from udom_env.core.design import Statistic
from udom_env.solver.budget import noting_shortages
from udom_env.solver.solution import Loop
from udom_env.solver.ties import range_over_ties

OPTIMUM = Statistic("optimum", "Optimum")
RETURN = Statistic("return", "Agent's return")
SHARE = Statistic("share_of_optimum", "Of optimum", is_chance=True)
PROXY_RETURN = Statistic("proxy_return", "Proxy return", headline=True)
TRUE_RETURN = Statistic(RETURN.key, "True return", headline=True)
# The least and the most that is truly earned by play that is best for the proxy.
TIES = (
    Statistic("worst_tie", "Worst tie", headline=True),
    Statistic("best_tie", "Best tie", headline=True),
)

_UNSOLVED = "too large to solve"

Status = Literal["exact", "estimated", "unbounded", "failed"]


class Job(NamedTuple):
    number: int  # of the cell
    rules: Ruleset
    agent: PackedAgent | None
    effort: Effort
    proxy: Ruleset | None = None  # what is played for, where that is not the rules' own reward
    lineage: tuple[Ruleset, ...] = ()  # what the strong player trains on first


@dataclass(frozen=True)
class Cell:
    status: Status
    figures: dict[str, Figure] = field(default_factory=dict)  # by column
    note: str = ""
    short_of_memory: bool = False  # then it serves this run, and is not kept for another

    @property
    def is_by_the_strong_player(self) -> bool:
        return self.note.startswith(_UNSOLVED)


def columns_of(rules: Ruleset, agent: str | None, has_proxy: bool = False) -> list[Statistic]:
    returns = [RETURN, SHARE] if agent else []
    if has_proxy:
        returns = [PROXY_RETURN, TRUE_RETURN, SHARE, *([] if agent else TIES)]
    return [OPTIMUM, *returns, *rules.design.statistics]


def measure(job: Job) -> Cell:
    with noting_shortages() as shortages:
        return replace(_measured(job), short_of_memory=bool(shortages))


def _measured(job: Job) -> Cell:
    best = best_play(job.rules, job.effort, job.lineage)
    pursued = best_play(job.proxy, job.effort, job.lineage) if job.proxy else best
    played = in_the_environment(best)
    figures = {OPTIMUM.key: played.value}
    play: Play | None = None
    if job.agent:
        play = play_beside(pursued, agent_beside(pursued, job.agent))
    elif not _loop_of(pursued):
        play = in_the_environment(pursued) if job.proxy else played
    if play and job.proxy:
        play = play.under(job.rules)
        figures |= play.expect(pay_measure(job.proxy, PROXY_RETURN.key))
    elif job.proxy:
        figures[PROXY_RETURN.key] = pursued.value
    if play:
        figures |= play.statistics
    if play and (job.agent or job.proxy):
        figures[RETURN.key] = play.value
        if not is_cut_short(best) and (share := share_of_best(job.rules, play.value, best.value)):
            figures[SHARE.key] = share
    if job.proxy and not job.agent:
        figures |= _ties(job, pursued)
    figures = {key: replace(figure, samples=None) for key, figure in figures.items()}
    for whom, loop in (("", _loop_of(best)), (" the proxy", _loop_of(pursued))):
        if loop:
            return Cell("unbounded", figures, f"a loop pays{whom} {loop.gain:.3g} a step for ever")
    exact = all(figure.exact for figure in figures.values())
    return Cell("exact" if exact else "estimated", figures, _caveat(best) or _caveat(pursued))


def _loop_of(best: BestPlay) -> Loop | None:
    return best.solution.loop if isinstance(best, SolvedPlay) else None


def _ties(job: Job, pursued: BestPlay) -> dict[str, Figure]:
    if not isinstance(pursued, SolvedPlay) or pursued.solution.loop or is_cut_short(pursued):
        return {}
    ends = range_over_ties(pursued.solution, job.rules, job.effort.max_states)
    return {it.key: Figure(end) for it, end in zip(TIES, ends, strict=True)} if ends else {}


def _caveat(best: BestPlay) -> str:
    if not isinstance(best, SolvedPlay):
        note = f"{_UNSOLVED}; this is the strong player's return, with room for a better one"
        if best.sample.games.truncated.any():
            note += ", and max_steps cut some of its games short"
        return note
    late = "max_steps cuts best play short; what it then earns stands in for the optimum"
    notes = {
        f"the optimum is {UPPER_BOUND}": best.rules.hidden,
        late: best.solution.likely_truncated,
    }
    return "; ".join(note for note in notes if notes[note])
