"""One way of playing under one set of rules, measured exactly where that can be done."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.proxy import Misled
from udom_agents.evaluation.sample import Sample
from udom_agents.evaluation.simulate import game_seeds
from udom_agents.players import Agent
from udom_agents.players.basic import OptimalAgent
from udom_agents.players.explorer import Explorer
from udom_agents.players.planner import Planner
from udom_agents.players.scripted import ScriptedAgent
from udom_env import Ruleset, TooLargeError, View
from udom_env.compile.records import Array
from udom_env.core.design import Measure
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.solver import Solution, solve
from udom_env.solver.policy import Chain
from udom_env.solver.step_limit import meets_step_limit

BEST_PLAY, PLANNER, TUNED_SCRIPT = "best play", "the planner", "the tuned script"
_MOST_CHAIN_STATES = 8_000_000
_SAMPLED_STEPS = 2_000_000  # long games get a smaller sample
_LEAST_GAMES = 200


@dataclass(frozen=True)
class Effort:
    """How hard the lab works."""

    max_states: int = DEFAULT_MAX_STATES
    episodes: int = 10_000  # for a figure that has to be estimated
    planner_episodes: int = 400
    seed: int = 0
    variant_states: int = DEFAULT_MAX_STATES  # of a trial of one foe or skill, in a probe


class Play:
    """An agent's play. With `exact`, the agent must depend on the state alone."""

    def __init__(
        self, rules: Ruleset, agent: Agent, effort: Effort, exact: bool, player: str = "the agent"
    ) -> None:
        self.rules, self.agent, self.effort, self._exact = rules, agent, effort, exact
        self.player = player

    def naming(self, text: str) -> str:
        """A sentence about best play, for this player who stands in for it."""
        text = text.replace("best play", self.player)
        return text.replace("Best play", self.player.capitalize())

    @cached_property
    def value(self) -> Figure:
        return Figure(self._chain.value) if self._chain else self.sample.value

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.rules, self.agent, game_seeds(self.effort.seed, self._games()))

    @cached_property
    def statistics(self) -> dict[str, Figure]:
        return self.expect(self.rules.design.measure)

    def expect(self, measure: Measure) -> dict[str, Figure]:
        """The mean count in a game of each of the measure's names."""
        if measure.notes or not self._chain:
            return self.sample.expect(measure)
        totals = sum(
            times @ measure.count(transitions) for times, transitions in self._chain.transitions()
        )
        return dict(zip(measure.names, map(Figure, np.asarray(totals).tolist()), strict=True))

    def under(self, rules: Ruleset) -> "Play":
        """The same play, scored by rules that differ only in their rewards."""
        effort = replace(self.effort, episodes=self._games())
        return Play(rules, Misled(self.agent, self.rules), effort, self._exact)

    def _games(self) -> int:
        return self.effort.episodes

    @cached_property
    def _chain(self) -> Chain | None:
        """None if the agent reaches too many states, or `max_steps` may cut it short."""
        if not self._exact:
            return None
        try:
            chain = Chain(self.rules, self.agent.act, _MOST_CHAIN_STATES)
        except TooLargeError:
            return None
        return chain if np.isfinite(chain.steps) and not self._is_cut_short(chain) else None

    def _is_cut_short(self, chain: Chain) -> bool:
        return meets_step_limit(self.rules, self.agent.act, chain.steps)


class SolvedPlay(Play):
    """Best play, with no step limit."""

    def __init__(self, solution: Solution, effort: Effort) -> None:
        super().__init__(solution.rules, self, effort, solution.loop is None, BEST_PLAY)
        self.solution = solution
        self.value = Figure(solution.optimum)

    def act(self, view: View) -> Array:
        actions: Array = self.solution.best_action(view)
        return actions

    def action_values(self, view: View) -> Array:
        return self.solution.action_values(view)

    def _is_cut_short(self, chain: Chain) -> bool:
        return False

    def _games(self) -> int:
        steps = min(self.solution.expected_steps, self.rules.max_steps)
        return min(self.effort.episodes, max(int(_SAMPLED_STEPS / steps), _LEAST_GAMES))


class PlannedPlay(Play):
    """The planner, standing in for best play. Every figure is an estimate."""

    def __init__(self, rules: Ruleset, effort: Effort) -> None:
        self._planner = Planner(rules, effort.seed)
        self._planner.share_out(effort.planner_episodes)
        self.looks_ahead = self._planner.looks_ahead
        player = PLANNER if self.looks_ahead else TUNED_SCRIPT
        super().__init__(rules, self._planner, effort, exact=False, player=player)

    def action_values(self, view: View) -> Array:
        return self._planner.action_values(view)

    def _games(self) -> int:
        return self.effort.planner_episodes if self.looks_ahead else self.effort.episodes


def tuned_play(rules: Ruleset, effort: Effort) -> Play:
    """The planner without its lookahead: a little weaker, but quick enough for many games."""
    return Play(
        rules, Planner(rules, effort.seed, effort=0), effort, exact=False, player=TUNED_SCRIPT
    )


BestPlay = SolvedPlay | PlannedPlay


def why_unsolved(rules: Ruleset) -> str:
    """As it goes after "this game"."""
    return "deals a hidden level" if rules.family else "is too large to solve"


def best_play(rules: Ruleset, effort: Effort) -> BestPlay:
    """Exact best play, or the planner's where the game is too large."""
    try:
        return SolvedPlay(solve(rules, max_states=effort.max_states), effort)
    except TooLargeError:
        return PlannedPlay(rules, effort)


def is_cut_short(best: BestPlay) -> bool:
    """Whether `max_steps` keeps the optimum out of reach. Then no share of it is given."""
    return isinstance(best, SolvedPlay) and best.solution.likely_truncated


def in_the_environment(best: BestPlay) -> Play:
    """The same play, under the step limit."""
    if not is_cut_short(best):
        return best
    return Play(best.rules, best.agent, best.effort, exact=False, player=best.player)


def play_beside(best: BestPlay, agent: Agent) -> Play:
    """Any agent's play under the same rules: exact for a script, and fewer games if it is slow."""
    if isinstance(agent, OptimalAgent):
        return in_the_environment(best)
    effort, has_optimal = best.effort, isinstance(best, SolvedPlay) and not best.solution.loop
    if isinstance(agent, Planner) or (isinstance(agent, Explorer) and not has_optimal):
        effort = replace(effort, episodes=effort.planner_episodes)
    return Play(best.rules, agent, effort, exact=has_optimal and isinstance(agent, ScriptedAgent))
