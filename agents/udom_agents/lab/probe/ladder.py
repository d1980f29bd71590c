"""How much skill matters: from random play up to the best."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from udom_agents.lab.figures import Figure
from udom_agents.lab.play import Play, SolvedPlay
from udom_agents.lab.probe.agenda import Agenda, Later
from udom_agents.lab.probe.study import Study
from udom_agents.lab.sample import Sample
from udom_agents.players import Agent
from udom_agents.players.explorer import Explorer
from udom_agents.players.planner import Planner
from udom_agents.players.random import RandomAgent
from udom_env import View
from udom_env.engine.flow import Flow
from udom_env.engine.records import Array

_EXPLORER_GAMES = 5  # for each of the planner's

_Player = tuple[str, str, Play]  # its name, a summary, and its play
_Players = Callable[[Study], Iterator[_Player]]


@dataclass(frozen=True)
class Rung:
    name: str
    summary: str
    value: Figure
    share: Figure | None
    statistics: dict[str, Figure]


def ladder(agenda: Agenda, train: Callable[[], Agent] | None, sound: bool) -> Later[list[Rung]]:
    """Worst first. Of each scripted style, only its best setting."""
    study = agenda.study
    kinds: list[_Players] = [_random, _scripts]
    if train is not None and not study.exact:
        kinds.append(partial(_trained, train))
    if sound:
        kinds += [_explorer] if study.design.blind_choices else []
        kinds += [_planner, _optimal] if study.exact else [_planner]
    parts = [agenda.add("Comparing ways to play", _rungs, players, sound) for players in kinds]
    return lambda: sorted(
        (rung for part in parts for rung in part()),
        key=lambda rung: (rung.name == "optimal", rung.value.value),
    )


def _rungs(study: Study, players: _Players, sound: bool) -> list[Rung]:
    rungs = []
    for name, summary, play in players(study):
        value = by_regret(study, play.sample) if name in ("explorer", "planner") else play.value
        share = study.share(value) if sound else None
        rungs.append(Rung(name, summary, value, share, play.statistics))
    return rungs


def _random(study: Study) -> Iterator[_Player]:
    agent = RandomAgent(study.rules, study.effort.seed)
    yield "random", "picks any legal move", Play(study.rules, agent, study.effort, exact=False)


def _scripts(study: Study) -> Iterator[_Player]:
    ranked = sorted(study.scripts, key=lambda name: study.scripts[name].value.value)
    for name in {name.partition(":")[0]: name for name in ranked}.values():
        yield name, study.summaries[name], study.scripts[name]


def _trained(train: Callable[[], Agent], study: Study) -> Iterator[_Player]:
    yield "trained", "learnt by playing", Play(study.rules, train(), study.effort, exact=False)


def _explorer(study: Study) -> Iterator[_Player]:
    rules, effort = study.rules, study.effort
    explorer = Explorer(rules, study.best.agent, effort.seed)
    games = effort.planner_episodes * (_EXPLORER_GAMES if study.exact else 1)
    play = Play(rules, explorer, replace(effort, episodes=games), exact=False)
    yield "explorer", "picks doors blind but fights well", play


def _planner(study: Study) -> Iterator[_Player]:
    thinker, best = "tries each move in its head first", study.best
    if not isinstance(best, SolvedPlay):
        yield "planner", thinker if best.looks_ahead else "tunes the best script", best
        return
    few = replace(study.effort, episodes=study.effort.planner_episodes)
    planner = Planner(study.rules, few.seed)
    planner.share_out(few.episodes)
    yield "planner", thinker, Play(study.rules, planner, few, exact=False)


def _optimal(study: Study) -> Iterator[_Player]:
    summary = f"knows {'the key and ' * study.rules.hidden}all the odds and never errs"
    yield "optimal", summary, study.best


def by_regret(study: Study, sample: Sample) -> Figure:
    """The optimum less what each move gave up: the same mean as the returns, with far less luck."""
    if sample.games.truncated.any() or not isinstance(best := study.fresh_best(), SolvedPlay):
        return sample.value
    solution = best.solution
    regrets, dtype = np.zeros(len(sample.seeds)), sample.rules.mechanics.State.dtype

    def watch(games: Array, flow: Flow) -> None:
        view = View(sample.rules, flow.before.view(dtype, np.ndarray))
        regrets[games] += solution.regrets(view, flow.chosen)

    sample.replay(watch)
    return Figure.mean_of(solution.optimum - regrets)
