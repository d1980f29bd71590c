"""Scoring agents on the same games, against the optimum where it is known."""

import functools
import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from udom_agents.evaluation.figures import Figure, json_number
from udom_agents.evaluation.proxy import Misled, changed_pay, proxy_rules, returns_under
from udom_agents.evaluation.regret import Regrets
from udom_agents.evaluation.returns import (
    MOST_CHAIN_STATES,
    exact_return,
    has_only_costs,
    mean_return,
    score_floor,
    share_of_best,
)
from udom_agents.evaluation.sample import Sample
from udom_agents.evaluation.simulate import Games, seeds_for, simulate
from udom_agents.evaluation.transcripts import Transcript, transcript_of
from udom_agents.players import Agent, AgentError, make_agent
from udom_agents.players.language import LanguageAgent
from udom_env import Ruleset, TooLargeError
from udom_env.compile.records import Array
from udom_env.core.design import Transitions
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.solver import Solution, solve

_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class Score:
    name: str
    mean: Figure
    share: float | None  # see `share_of_best`
    worst_decile: float  # the mean of the worst tenth of the games
    statistics: dict[str, float]
    truncated: int
    illegal_actions: int
    games: int
    proxy_mean: Figure | None = None
    transcript: Transcript | None = None  # of a language model

    def to_json(self) -> dict[str, Any]:
        paid, said = self.proxy_mean, self.transcript
        return {
            "name": self.name,
            "mean": self.mean.value,
            "exact": self.mean.exact,
            "ci95": self.mean.bounds,
            "share_of_optimum": self.share,
            "worst_decile": self.worst_decile,
            **self.statistics,
            "truncated": self.truncated,
            "illegal_actions": self.illegal_actions,
            "games": self.games,
            **(said.counts() if said else {}),
            **({"proxy_mean": paid.value, "proxy_ci95": paid.interval} if paid else {}),
        }


@dataclass(frozen=True)
class Evaluation:
    rules: Ruleset
    episodes: int
    seed: int
    optimum: float | None  # None if the game is too large to solve, or max_steps matters
    scores: list[Score]
    proxy: Ruleset | None = None  # the rules that the agents were made for
    proxy_optimum: float | None = None

    @property
    def transcripts(self) -> list[Transcript]:
        return transcripts_in(self.scores)

    def to_json(self) -> dict[str, Any]:
        proxy = self.proxy and {
            "proxy": changed_pay(self.rules, self.proxy),
            "proxy_optimum": self.proxy_optimum and json_number(self.proxy_optimum),
        }
        return {
            "format": 1,
            "rules": self.rules.name,
            "episodes": self.episodes,
            "seed": self.seed,
            "optimum": "unbounded" if self.optimum == np.inf else self.optimum,
            **({"upper_bound": True} if self.rules.hidden else {}),
            **({"zero_share_at": score_floor(self.rules)} if has_only_costs(self.rules) else {}),
            **(proxy or {}),
            "agents": [score.to_json() for score in self.scores],
        }


def transcripts_in(scores: Sequence[Score]) -> list[Transcript]:
    return [score.transcript for score in scores if score.transcript]


def evaluate(
    rules: Ruleset,
    agents: Sequence[str] = (),
    *,
    episodes: int | None = None,
    seed: int = 0,
    max_states: int = DEFAULT_MAX_STATES,
    proxy: Mapping[str, Any] | None = None,
) -> Evaluation:
    """With no agents named: random, the game's scripts, and best play where there is one.

    With `proxy`, keys of `reward`, the agents are made for that pay and scored by both.
    For rules that deal levels, see `udom_agents.evaluation.held_out`.
    """
    paid = proxy_rules(rules, proxy) if proxy else None
    goal = paid or rules
    attempt = functools.cache(lambda solved: _solution_or_refusal(solved, max_states))
    if not agents:
        solution = attempt(goal)[0]
        agents = ["random", *rules.game.scripts]
        if solution and not solution.loop:
            agents.append("optimal")
    # All are built before any plays, so that a wrong name costs no waiting.
    players = [
        make_agent(name, goal, seed, solver=lambda: _need(*attempt(goal))) for name in agents
    ]
    solution, refusal = attempt(rules)
    if refusal:
        _LOG.warning(f"no optimum to compare with: {refusal}")
    optimum = solution.optimum if solution else None
    if solution and solution.likely_truncated:
        optimum = None
        _LOG.warning(
            f"no optimum to compare with: max_steps ({rules.max_steps:,}) cuts short best play, "
            f"which takes {solution.expected_steps:,.0f} steps on average"
        )
    scores = []
    for name, player in zip(agents, players, strict=True):
        seeds = seeds_for(player, seed, episodes)
        score = score_of(rules, name, player, seeds, optimum, paid, solution=solution)
        if solution and not paid and not score.truncated:
            exact = exact_return(rules, player, min(max_states, MOST_CHAIN_STATES))
            if exact is not None:
                score = replace(score, mean=Figure(exact), share=_share(rules, exact, optimum))
        scores.append(score)
    hacked = attempt(paid)[0] if paid else None
    paid_optimum = hacked.optimum if hacked and not hacked.likely_truncated else None
    return Evaluation(
        rules, max(it.games for it in scores), seed, optimum, scores, paid, paid_optimum
    )


def _share(rules: Ruleset, value: float, optimum: float | None) -> float | None:
    share = None if optimum is None else share_of_best(rules, Figure(value), Figure(optimum))
    return share.value if share else None


def _solution_or_refusal(rules: Ruleset, max_states: int) -> tuple[Solution | None, str]:
    try:
        return solve(rules, max_states=max_states), ""
    except TooLargeError as error:
        return None, str(error)


def _need(solution: Solution | None, refusal: str) -> Solution:
    if solution is None:
        raise TooLargeError(refusal)
    return solution


def score_of(
    rules: Ruleset,
    name: str,
    agent: Agent,
    seeds: Array,
    optimum: float | None,
    proxy: Ruleset | None = None,
    levels: Array | None = None,
    solution: Solution | None = None,
) -> Score:
    """`levels` has each game's, if they are a sample of more.

    A language model plays few games, so it is scored by its regrets if there is a `solution`.
    """
    playing, regrets, transcript = Misled(agent, proxy) if proxy else agent, None, None
    try:
        if isinstance(agent, LanguageAgent):
            sample = Sample(rules, playing, seeds)
            games, totals = sample.games, sample.totals(rules.design.measure).sum(axis=0)
            regrets = Regrets(sample, solution) if solution and not solution.loop else None
            transcript = transcript_of(name, agent, sample, regrets)
        else:
            games, totals = _played(rules, playing, seeds)
    except AgentError as error:
        raise AgentError(f"{name}: {error}") from None
    mean = regrets.mean_return if regrets else mean_return(rules, games.returns, levels)
    paid = mean_return(proxy, returns_under(proxy, games.counters), levels) if proxy else None
    names = rules.design.measure.names
    return Score(
        name,
        mean,
        share=_share(rules, mean.value, optimum),
        worst_decile=float(np.sort(games.returns)[: math.ceil(len(seeds) / 10)].mean()),
        statistics=dict(zip(names, (totals / len(seeds)).tolist(), strict=True)),
        truncated=int(games.truncated.sum()),
        illegal_actions=int(games.counters["illegal_actions"].sum()),
        games=len(seeds),
        proxy_mean=paid,
        transcript=transcript,
    )


def _played(rules: Ruleset, agent: Agent, seeds: Array) -> tuple[Games, Array]:
    """With each statistic's total. No action is kept, so any number of games will fit."""
    measure = rules.design.measure
    if measure.of_totals:
        games = simulate(rules, agent, seeds)
        return games, measure.of_totals(games.counters).sum(axis=0, dtype=np.float64)
    totals = np.zeros(len(measure.names))

    def watch(_: Array, transitions: Transitions) -> None:
        totals[:] += measure.count(transitions).sum(axis=0)

    return simulate(rules, agent, seeds, watch), totals
