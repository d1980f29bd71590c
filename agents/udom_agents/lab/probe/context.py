"""One set of rules under study, with what the checks share."""

import copy
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.regret import Regrets
from udom_agents.evaluation.returns import score_floor, share_of_best
from udom_agents.lab.jobs import PackedAgent
from udom_agents.lab.play import (
    BestPlay,
    Effort,
    Play,
    SolvedPlay,
    StrongPlay,
    agent_beside,
    best_play,
    is_cut_short,
    play_beside,
)
from udom_agents.players.explorer import Explorer
from udom_agents.players.lookahead import RUINOUS
from udom_agents.players.scripted import ScriptedAgent, every_script
from udom_env import Ruleset, TooLargeError
from udom_env.core.design import Restriction
from udom_env.runtime.view import Ban
from udom_env.solver import solve

_VARIANT_GROWTH = 5  # a changed game may be this much larger, and no more
_ALWAYS_AFFORDABLE, _AFFORDABLE_AT_A_GLANCE = 3_000_000, 400_000
_EXPLORER_GAMES = 5  # for each of the planner's


class ProbeContext:
    def __init__(
        self,
        rules: Ruleset,
        effort: Effort,
        thresholds: Mapping[str, float],
        best: BestPlay | None = None,
        lineage: tuple[Ruleset, ...] = (),
    ) -> None:
        """`lineage` is what the strong player trains on first, if it is needed."""
        self.rules, self.effort, self.thresholds = rules, effort, thresholds
        self.design = rules.design
        self.agent: PackedAgent | None = None
        self._given_best, self._lineage = best, lineage
        self.left_out: set[str] = set()  # trials that could not be measured

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent only the question. It finds best play once, for all of its jobs."""
        question = self.rules, self.effort, tuple(self.thresholds.items()), self._lineage
        return _workers_context, question, {"left_out": self.left_out}

    @cached_property
    def best(self) -> BestPlay:
        return self._given_best or best_play(self.rules, self.effort, self._lineage)

    @cached_property
    def play(self) -> Play:
        """The play that detectors look at: the agent's, if there is one."""
        if self.agent is None:
            return self.best
        play = copy.copy(play_beside(self.best, agent_beside(self.best, self.agent)))
        play.player = "the agent"
        return play

    @cached_property
    def blind_play(self) -> Play:
        """That of a skilled player who has not read the key."""
        effort = self.effort
        if self.design.blind_choices:
            explorer = Explorer(self.rules, self.best.agent, effort.seed)
            games = min(effort.planner_episodes * _EXPLORER_GAMES, effort.episodes * 2)
            return Play(
                self.rules, explorer, replace(effort, episodes=games), False, "the explorer"
            )
        if self.rules.hidden and self.exact and self.scripts:
            name = max(self.scripts, key=lambda name: self.scripts[name].value.value)
            return Play(self.rules, self.scripts[name].agent, effort, False, f"the script {name}")
        return self.best

    def playing(self, agent: PackedAgent | None) -> "ProbeContext":
        if agent is None:
            return self
        context = ProbeContext(self.rules, self.effort, self.thresholds, self.best, self._lineage)
        context.agent = agent
        return context

    @property
    def exact(self) -> bool:
        return isinstance(self.best, SolvedPlay)

    @property
    def cost(self) -> int:
        """Roughly what one more solve or sample costs, in states."""
        return self.best.solution.states if isinstance(self.best, SolvedPlay) else 5_000_000

    @cached_property
    def scripts(self) -> dict[str, Play]:
        agents = self._script_agents.items()
        return {name: Play(self.rules, agent, self.effort, self.exact) for name, agent in agents}

    @property
    def summaries(self) -> dict[str, str]:
        return {name: agent.summary for name, agent in self._script_agents.items()}

    @cached_property
    def _script_agents(self) -> dict[str, ScriptedAgent]:
        return every_script(self.rules)

    def best_under(self, rules: Ruleset) -> BestPlay:
        """Best play under other rules if both solve, and else the strong player's."""
        if rules == self.rules:
            return self.best
        if self.exact:
            return best_play(rules, self.effort, (self.rules,))
        return self.strong_under(rules)

    def strong_under(self, rules: Ruleset) -> StrongPlay:
        if rules == self.rules:
            return StrongPlay(rules, self.effort, self._lineage)
        return StrongPlay(rules, self.effort, self._lineage[:1] or (self.rules,))

    def alike_under(self, rules: Ruleset) -> BestPlay:
        """By the same player as here. Raises TooLargeError if that would take far longer."""
        if rules == self.rules or not self.exact:
            return self.best_under(rules)
        return SolvedPlay(solve(rules, max_states=self._affordable), self.effort)

    def best_without(self, ban: Ban) -> BestPlay:
        """Best play that never takes what the ban rules out, or else the strong player's."""
        if self.exact:
            with suppress(TooLargeError):
                solution = solve(self.rules, max_states=self._affordable, ban=ban)
                return SolvedPlay(solution, self.effort)
        return StrongPlay(self.rules, self.effort, self._lineage, ban)

    def loss(self, restricted: Play) -> Figure:
        """The share of its return that best play loses when it is restricted so."""
        value, whole, floor = restricted.value, self.best.value, score_floor(self.rules)
        # Play that pays such a price has no way round.
        if value.value < -RUINOUS * abs(whole.value):
            value = Figure(floor)
        kept = value.share_of(whole, floor)
        return kept.within(min(kept.value, 0), 1).rest()  # only weak play is helped by it

    @property
    def _affordable(self) -> int:
        least = _AFFORDABLE_AT_A_GLANCE if self.effort.is_glance else _ALWAYS_AFFORDABLE
        return min(max(_VARIANT_GROWTH * self.cost, least), self.effort.max_states)

    def glancing(self) -> "ProbeContext":
        """Quicker and rougher."""
        best = self.best
        given = (
            SolvedPlay(best.solution, self.effort.glance())
            if isinstance(best, SolvedPlay)
            else None
        )
        return ProbeContext(self.rules, self.effort.glance(), self.thresholds, given, self._lineage)

    def of(self, rules: Ruleset) -> "ProbeContext":
        best = self.alike_under(rules)
        lineage = best.lineage[:-1] if isinstance(best, StrongPlay) else ()
        return ProbeContext(rules, self.effort, self.thresholds, best, lineage)

    def taught_by(self, rules: Ruleset) -> "ProbeContext":
        """With a strong player that goes on from the one for these other rules."""
        return ProbeContext(self.rules, self.effort, self.thresholds, None, (self.rules, rules))

    def restricted(self, restriction: Restriction) -> Ruleset:
        return Ruleset(self.rules.game, restriction.spec, self.rules.name)

    def fresh_best(self) -> BestPlay:
        """For a job that reads the values of states.

        A solution works some out on demand, so their last digit depends on earlier questions.
        """
        return best_play(self.rules, self.effort) if self.exact else self.best

    def regrets(self, play: Play) -> Regrets | None:
        """Of its sample of games, if there are exact values."""
        best = self.fresh_best()
        if isinstance(best, SolvedPlay) and not best.solution.loop:
            return Regrets(play.sample, best.solution)
        return None

    def share(self, figure: Figure) -> Figure | None:
        """Of best play's return, if that is within the step limit."""
        if is_cut_short(self.best):
            return None
        return share_of_best(self.rules, figure, self.best.value)


@lru_cache(maxsize=1)
def _workers_context(
    rules: Ruleset,
    effort: Effort,
    thresholds: tuple[tuple[str, float], ...],
    lineage: tuple[Ruleset, ...],
) -> ProbeContext:
    return ProbeContext(rules, effort, dict(thresholds), None, lineage)
