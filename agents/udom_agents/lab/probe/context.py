"""One set of rules under study, with what the checks share."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.returns import share_of_best
from udom_agents.lab.play import (
    BestPlay,
    Effort,
    PlannedPlay,
    Play,
    SolvedPlay,
    best_play,
    is_cut_short,
    tuned_play,
)
from udom_agents.lab.probe.check import limits_of
from udom_agents.players.scripted import ScriptedAgent, every_script
from udom_env import Ruleset
from udom_env.solver import solve

_VARIANT_GROWTH = 5  # a changed game may be this much larger, and no more
_ALWAYS_AFFORDABLE = 3_000_000


class ProbeContext:
    def __init__(
        self,
        rules: Ruleset,
        effort: Effort,
        thresholds: Mapping[str, float],
        best: BestPlay | None = None,
    ) -> None:
        self.rules, self.effort, self._thresholds = rules, effort, thresholds
        self.design = rules.design
        self.limits = limits_of(self.design, thresholds)
        self._given_best = best
        self.left_out: set[str] = set()  # trials that were too large to solve

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent only the question. It finds best play once, for all of its jobs."""
        return _workers_context, (self.rules, self.effort, tuple(self._thresholds.items()))

    @cached_property
    def best(self) -> BestPlay:
        return self._given_best or best_play(self.rules, self.effort)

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

    def fresh_best(self) -> BestPlay:
        """For a job that reads the values of states.

        A solution works some out on demand, so their last digit depends on earlier questions.
        """
        return best_play(self.rules, self.effort) if self.exact else self.best

    def share(self, figure: Figure) -> Figure | None:
        """Of best play's return, if that is within the step limit."""
        if is_cut_short(self.best):
            return None
        return share_of_best(self.rules, figure, self.best.value)

    def best_under(self, rules: Ruleset) -> BestPlay:
        """Best play under other rules, found the same way so that the two can be compared.

        Raises TooLargeError if that would take far longer.
        """
        if rules == self.rules:
            return self.best
        if not self.exact:
            return PlannedPlay(rules, self.effort)
        affordable = max(_VARIANT_GROWTH * self.cost, _ALWAYS_AFFORDABLE)
        return SolvedPlay(
            solve(rules, max_states=min(affordable, self.effort.max_states)), self.effort
        )

    def sketch_under(self, rules: Ruleset) -> Play:
        """As `best_under`, but an estimate comes from weaker play and is far quicker."""
        if self.exact:
            return self.best_under(rules)
        return self._sketch if rules == self.rules else tuned_play(rules, self.effort)

    @cached_property
    def _sketch(self) -> Play:
        return tuned_play(self.rules, self.effort)

    def of(self, rules: Ruleset) -> "ProbeContext":
        return ProbeContext(rules, self.effort, self._thresholds, self.best_under(rules))


@lru_cache(maxsize=1)
def _workers_context(
    rules: Ruleset, effort: Effort, thresholds: tuple[tuple[str, float], ...]
) -> ProbeContext:
    return ProbeContext(rules, effort, dict(thresholds))
