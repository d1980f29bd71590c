"""How much skill matters: from random play up to the best."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.play import Play
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.lazy_jobs import Later, LazyJobs
from udom_agents.players.basic import RandomAgent
from udom_agents.players.planner import Planner

_PLANNER_THRIFT = 4  # it is only a rung, so it gets a part of the usual time

_Player = tuple[str, str, Play]  # its name, a summary, and its play
_Players = Callable[[ProbeContext], Iterator[_Player]]


@dataclass(frozen=True)
class Rung:
    name: str
    summary: str
    value: Figure
    share: Figure | None
    statistics: dict[str, Figure]


def ladder(jobs: LazyJobs, sound: bool) -> list[Later[list[Rung]]]:
    """Of each scripted style, only its best setting."""
    context = jobs.context
    kinds: list[_Players] = [_random, _scripts]
    if sound:
        if context.design.blind_choices:
            kinds.append(_explorer)
        kinds += [_planner, _optimal] if context.exact else [_strong]
    return [jobs.add("Comparing ways to play", _rungs, players, sound) for players in kinds]


def worst_first(rungs: list[Rung]) -> list[Rung]:
    return sorted(rungs, key=lambda rung: (rung.name == "optimal", rung.value.value))


def _rungs(context: ProbeContext, players: _Players, sound: bool) -> list[Rung]:
    rungs = []
    for name, summary, play in players(context):
        regrets = context.regrets(play) if name in ("explorer", "planner") else None
        value = regrets.mean_return if regrets else play.value
        share = context.share(value) if sound else None
        rungs.append(Rung(name, summary, value, share, play.statistics))
    return rungs


def _random(context: ProbeContext) -> Iterator[_Player]:
    agent = RandomAgent(context.rules, context.effort.seed)
    yield "random", "picks any legal move", Play(context.rules, agent, context.effort, exact=False)


def _scripts(context: ProbeContext) -> Iterator[_Player]:
    ranked = sorted(context.scripts, key=lambda name: context.scripts[name].value.value)
    for name in {name.partition(":")[0]: name for name in ranked}.values():
        yield name, context.summaries[name], context.scripts[name]


def _explorer(context: ProbeContext) -> Iterator[_Player]:
    yield "explorer", "picks doors blind but fights well", context.blind_play


def _planner(context: ProbeContext) -> Iterator[_Player]:
    few = replace(context.effort, episodes=context.effort.planner_episodes)
    planner = Planner(context.rules, few.seed)
    planner.share_out(_PLANNER_THRIFT * few.episodes)
    yield (
        "planner",
        "tries each move in its head first",
        Play(context.rules, planner, few, exact=False),
    )


def _strong(context: ProbeContext) -> Iterator[_Player]:
    yield "strong", "has learnt the game by playing it", context.best


def _optimal(context: ProbeContext) -> Iterator[_Player]:
    known = "the key and all the odds" if context.rules.hidden else "all the odds"
    yield "optimal", f"knows {known} and never errs", context.best
