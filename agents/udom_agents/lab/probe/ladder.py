"""How much skill matters: from random play up to the best."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from udom_agents.lab.figures import Figure
from udom_agents.lab.play import Play, SolvedPlay
from udom_agents.lab.probe.study import Study
from udom_agents.lab.sample import Sample
from udom_agents.players import Agent
from udom_agents.players.explorer import Explorer
from udom_agents.players.planner import Planner
from udom_agents.players.random import RandomAgent
from udom_env import View
from udom_env.engine.flow import Flow
from udom_env.engine.records import Array
from udom_env.solver import Solution

_EXPLORER_GAMES = 5  # for each of the planner's


@dataclass(frozen=True)
class Rung:
    name: str
    summary: str
    value: Figure
    share: Figure | None
    statistics: dict[str, Figure]


def ladder(study: Study, trained: Mapping[str, Agent], sound: bool) -> list[Rung]:
    """Worst first. Of each scripted style, only its best setting."""
    rungs = []
    for name, summary, play in _players(study, trained, sound):
        value = play.value
        if isinstance(study.best, SolvedPlay) and name in ("explorer", "planner"):
            value = _by_regret(study.best.solution, play.sample)
        share = study.share(value) if sound else None
        rungs.append(Rung(name, summary, value, share, play.statistics))
    return sorted(rungs, key=lambda rung: (rung.name == "optimal", rung.value.value))


def _players(
    study: Study, trained: Mapping[str, Agent], sound: bool
) -> Iterator[tuple[str, str, Play]]:
    rules, effort, best = study.rules, study.effort, study.best
    yield (
        "random",
        "picks any legal move",
        Play(rules, RandomAgent(rules, effort.seed), effort, False),
    )
    ranked = sorted(study.scripts, key=lambda name: study.scripts[name].value.value)
    for name in {name.partition(":")[0]: name for name in ranked}.values():
        yield name, study.summaries[name], study.scripts[name]
    for name, agent in trained.items():
        yield name, "learnt by playing", Play(rules, agent, effort, exact=False)
    if not sound:
        return
    few = replace(effort, episodes=effort.planner_episodes)
    if study.design.blind_choices:
        explorer = Explorer(rules, best.agent, effort.seed)
        some = replace(effort, episodes=_EXPLORER_GAMES * few.episodes) if study.exact else few
        yield "explorer", "picks doors blind but fights well", Play(rules, explorer, some, False)
    thinker = "tries each move in its head first"
    if not isinstance(best, SolvedPlay):
        yield "planner", thinker if best.looks_ahead else "tunes the best script", best
        return
    planner = Planner(rules, effort.seed)
    planner.share_out(few.episodes)
    yield "planner", thinker, Play(rules, planner, few, exact=False)
    yield (
        "optimal",
        f"knows {'the key and ' * rules.hidden}all the odds and never errs",
        best,
    )


def _by_regret(solution: Solution, sample: Sample) -> Figure:
    """The optimum less what each move gave up: the same mean as the returns, with far less luck."""
    if sample.games.truncated.any():
        return sample.value
    regrets, dtype = np.zeros(len(sample.seeds)), sample.rules.mechanics.State.dtype

    def watch(games: Array, flow: Flow) -> None:
        view = View(sample.rules, flow.before.view(dtype, np.ndarray))
        regrets[games] += solution.regrets(view, flow.action)

    sample.replay(watch)
    return Figure.mean_of(solution.optimum - regrets)
