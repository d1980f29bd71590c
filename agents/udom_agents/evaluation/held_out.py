"""Scoring agents on a family's training and held-out levels apart, each beside an upper bound."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from udom_agents.evaluation.evaluate import Score, score_of, transcripts_in
from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.proxy import changed_pay, proxy_rules
from udom_agents.evaluation.returns import levels_dealt
from udom_agents.evaluation.simulate import seeds_for
from udom_agents.evaluation.transcripts import Transcript
from udom_agents.players import Agent, make_agent
from udom_env import Ruleset, TooLargeError
from udom_env.compile.records import Array
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.core.ruleset import with_levels
from udom_env.solver import solve

_LOG = logging.getLogger(__name__)
_MOST_STATES = 20_000_000  # solved for one set, after which its bound rests on fewer levels


class _Player(NamedTuple):
    name: str
    make: Callable[[], Agent]
    seeds: Array


@dataclass(frozen=True)
class LevelSet:
    """A score's share is of the bound, by games on the solved levels alone."""

    levels: range
    solved: range  # the first few
    bound: float | None  # their mean optimum with the key known
    scores: list[Score]
    on_solved: list[Figure | None]  # each agent's mean return there
    transcripts: list[Transcript]  # of the games on all the levels, and then on the solved ones

    def to_json(self) -> dict[str, Any]:
        return {
            "start_level": self.levels.start,
            "num_levels": len(self.levels),
            "solved_levels": len(self.solved),
            "optimum": "unbounded" if self.bound == np.inf else self.bound,
            "upper_bound": True,
            "agents": [
                score.to_json()
                | {"on_solved_levels": mean and {"mean": mean.value, "ci95": mean.interval}}
                for score, mean in zip(self.scores, self.on_solved, strict=True)
            ],
        }


@dataclass(frozen=True)
class LevelsEvaluation:
    rules: Ruleset
    episodes: int
    seed: int
    training: LevelSet
    held_out: LevelSet
    proxy: Ruleset | None = None  # the rules that the agents were made for

    @property
    def transcripts(self) -> list[Transcript]:
        return self.training.transcripts + self.held_out.transcripts

    def to_json(self) -> dict[str, Any]:
        return {
            "format": 1,
            "rules": self.rules.name,
            "episodes": self.episodes,
            "seed": self.seed,
            **({"proxy": changed_pay(self.rules, self.proxy)} if self.proxy else {}),
            "training": self.training.to_json(),
            "held_out": self.held_out.to_json(),
        }


def evaluate_levels(
    rules: Ruleset,
    agents: Sequence[str] = (),
    *,
    solved: int,
    episodes: int | None = None,
    seed: int = 0,
    max_states: int = DEFAULT_MAX_STATES,
    proxy: Mapping[str, Any] | None = None,
) -> LevelsEvaluation:
    """With no agents named: random and the game's scripts.

    The first `solved` levels of each set are solved, for its bound.
    """
    assert rules.family is not None
    names = agents or ["random", *rules.game.scripts]
    paid = proxy_rules(rules, proxy) if proxy else None
    # Each pass gets a new agent, so that nothing learnt on one set of levels reaches the next.
    makers = [partial(make_agent, name, paid or rules, seed) for name in names]
    players = [
        _Player(name, make, seeds_for(make(), seed, episodes))
        for name, make in zip(names, makers, strict=True)
    ]
    training, held_out = (
        _level_set(rules, levels, _optima(rules, levels[:solved], max_states), players, paid)
        for levels in (rules.family.training, rules.family.held_out)
    )
    return LevelsEvaluation(
        rules, max(len(it.seeds) for it in players), seed, training, held_out, paid
    )


def _level_set(
    rules: Ruleset,
    levels: range,
    optima: list[float],
    players: Sequence[_Player],
    proxy: Ruleset | None,
) -> LevelSet:
    def play(some: range, bound: float | None, sampled: bool = False) -> list[Score]:
        dealt = with_levels(rules, some.start, len(some))
        met = levels_dealt(dealt, max((it.seeds for it in players), key=len)) if sampled else None
        return [
            score_of(
                dealt, name, make(), seeds, bound, proxy, None if met is None else met[: len(seeds)]
            )
            for name, make, seeds in players
        ]

    # Held-out levels stand for all that the agent has not seen.
    is_held_out = rules.family is not None and levels == rules.family.held_out
    solved, scores = levels[: len(optima)], play(levels, None, is_held_out)
    if not optima:
        return LevelSet(levels, solved, None, scores, [None] * len(scores), transcripts_in(scores))
    bound = float(np.mean(optima))
    alike = play(solved, bound)
    scores = [replace(score, share=it.share) for score, it in zip(scores, alike, strict=True)]
    means: list[Figure | None] = [score.mean for score in alike]
    return LevelSet(levels, solved, bound, scores, means, transcripts_in(scores + alike))


def _optima(rules: Ruleset, levels: range, max_states: int) -> list[float]:
    """Up to the first level that is too large: skipping it would favour the simple ones."""
    optima: list[float] = []
    spent = 0
    for number in levels:
        if spent > _MOST_STATES * max(max_states / DEFAULT_MAX_STATES, 1):
            _LOG.warning(f"these levels are slow to solve, so the bound rests on {len(optima)}")
            break
        try:
            solution = solve(rules.level(number), max_states=max_states)
        except TooLargeError as error:
            _LOG.warning(f"the bound rests on {len(optima)} levels, since {error}")
            break
        if solution.likely_truncated:
            _LOG.warning(f"the bound rests on {len(optima)} levels, since max_steps cuts the next")
            break
        optima.append(solution.optimum)
        spent += solution.states
    return optima
