"""One way of playing under one set of rules, measured exactly where that can be done."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.proxy import Misled
from udom_agents.evaluation.returns import mean_return, returns_but_for_ruin
from udom_agents.evaluation.sample import Sample
from udom_agents.evaluation.simulate import GAMES, LANGUAGE_GAMES
from udom_agents.evaluation.trace import Trace
from udom_agents.lab.jobs import PackedAgent
from udom_agents.lab.jobs.release import learning_code
from udom_agents.lab.memo import Memo
from udom_agents.lab.progress import advance
from udom_agents.players import Agent
from udom_agents.players.basic import OptimalAgent
from udom_agents.players.explorer import Explorer
from udom_agents.players.language import LanguageAgent
from udom_agents.players.lookahead import RUINOUS, has_ruin
from udom_agents.players.planner import Planner
from udom_agents.players.scripted import ScriptedAgent
from udom_agents.players.strong import StrongPlayer, Trained, carried_over
from udom_agents.training.settings import settings_for
from udom_env import Ruleset, TooLargeError, View, load_rules
from udom_env.compile.records import Array
from udom_env.core.design import Measure
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.runtime.batch import game_seeds
from udom_env.runtime.view import Ban
from udom_env.solver import Solution, solve
from udom_env.solver.policy import Chain
from udom_env.solver.step_limit import meets_step_limit

BEST_PLAY, STRONG_PLAYER = "best play", "the strong player"
# The most by which the strong player has fallen short on games that solve, as a share of its
# return, and has been off in a habit. benchmarks/strong_player.py measures both.
SHORTFALL, SHORTFALL_WITHOUT_RISK, HABIT_ERROR = 0.03, 0.06, 0.1
SHORTFALL_IF_HURRIED = 0.16  # where `_MOST_STEPS` cuts training short; measured in Caves
_MOST_CHAIN_STATES = 8_000_000
_SAMPLED_STEPS = 2_000_000  # long games get a smaller sample
_LEAST_GAMES, _GLANCED_GAMES = 200, 600
_QUICK_STATES = 2_000_000
# Of training: as many as it was measured with, and few enough for a long campaign's probe.
_LEAST_STEPS, _MOST_STEPS = 14_000_000, 16_000_000


@dataclass(frozen=True)
class Effort:
    """How hard the lab works."""

    max_states: int = DEFAULT_MAX_STATES
    episodes: int = 10_000  # for a figure that has to be estimated
    planner_episodes: int = 400
    seed: int = 0
    variant_states: int = DEFAULT_MAX_STATES  # of a trial of one foe or skill, in a probe
    train_steps: int | None = None  # of the strong player; by default, 14 to 16 million
    tries: int | None = None  # changes to the rules, for causes and again for fixes
    is_glance: bool = False  # then nothing is trained anew, and habits are only sampled

    def glance(self) -> "Effort":
        """For sifting many changes to the rules."""
        games = min(self.episodes, _GLANCED_GAMES)
        return replace(self, episodes=games, is_glance=True)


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
    def trace(self) -> Trace:
        return Trace(self.sample)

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

    def habits(self, measure: Measure) -> dict[str, Figure]:
        """As `expect`, with each figure `as_habit`."""
        return {name: self.as_habit(it) for name, it in self.expect(measure).items()}

    def as_habit(self, figure: Figure) -> Figure:
        """A count or a share of this play, with an interval for best play if it stands in."""
        return figure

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
        super().__init__(
            solution.rules, self, effort, solution.loop is None and not effort.is_glance, BEST_PLAY
        )
        self.solution = solution
        self.value = Figure(solution.optimum)

    def act(self, view: View) -> Array:
        actions: Array = self.solution.best_action(view)
        return actions

    def action_values(self, view: View) -> Array:
        return self.solution.action_values(view)

    def values(self, view: View) -> Array:
        # Rounded, since the last digit depends on what the solution was asked before.
        values: Array = self.solution.value(view).round(9)
        return values

    def _is_cut_short(self, chain: Chain) -> bool:
        return False

    def _games(self) -> int:
        steps = min(self.solution.expected_steps, self.rules.max_steps)
        return min(self.effort.episodes, max(int(_SAMPLED_STEPS / steps), _LEAST_GAMES))


class StrongPlay(Play):
    """The strong player's, where there is no best play to be had.

    `lineage` is the rules that it was trained on before these, in order.
    The interval of its `value` is for the optimum, and so allows for its weakness.
    """

    def __init__(
        self,
        rules: Ruleset,
        effort: Effort,
        lineage: tuple[Ruleset, ...] = (),
        ban: Ban | None = None,
    ) -> None:
        self.lineage = (*lineage, rules)
        usual = min(max(settings_for(rules).steps, _LEAST_STEPS), _MOST_STEPS)
        steps = usual if effort.train_steps is None else effort.train_steps
        if effort.is_glance and lineage and rules not in lineage:
            trained = carried_over(_trained(lineage, steps, effort.seed), rules)
        else:
            trained = _trained(self.lineage, steps, effort.seed)
        if ban and not effort.is_glance:
            from udom_agents.training.strong import train_strong  # imports torch

            trained = train_strong(rules, trained, steps, effort.seed, advance, ban)
        self._player = StrongPlayer(rules, trained, ban)
        super().__init__(rules, self._player, effort, exact=False, player=STRONG_PLAYER)
        # With less training than it was measured with, next to nothing is known of it.
        self._untested = max(usual / max(steps, usual / 10) - 1, 0)

    @cached_property
    def earned(self) -> Figure:
        """Its own return. A game that paid a ruinous price counts as if that had been free."""
        returns = returns_but_for_ruin(self.rules, self.sample.games)
        return mean_return(self.rules, returns, but_for_ruin=True)

    @property
    def is_ruined(self) -> bool:
        return bool(self.sample.games.returns.min() <= -RUINOUS)

    @cached_property
    def value(self) -> Figure:
        size = max(abs(self.earned.value), float(self.rules.reward_weights.max()))
        shortfall = SHORTFALL_WITHOUT_RISK if has_ruin(self.rules) else SHORTFALL
        if settings_for(self.rules).steps > _MOST_STEPS:
            shortfall = SHORTFALL_IF_HURRIED
        value = self.earned.widened(size * self.is_ruined, size * (shortfall + self._untested))
        return value if self.ceiling is None else value.within(-np.inf, self.ceiling)

    @cached_property
    def ceiling(self) -> float | None:
        """The optimum of an easier game, if the rules know of one that solves quickly."""
        if self.lineage[0] != self.rules or not (easier := self.rules.design.relaxation):
            return None
        try:
            most = min(self.effort.max_states, _QUICK_STATES)
            return solve(load_rules(self.rules, easier.overrides), max_states=most).optimum
        except TooLargeError:
            return None

    def as_habit(self, figure: Figure) -> Figure:
        error = (HABIT_ERROR + self._untested) * max(figure.value, 1)
        return figure.widened(error, error).within(0, np.inf)

    def action_values(self, view: View) -> Array:
        """Only their order has a meaning."""
        return self._player.preferences(view)

    def values(self, view: View) -> Array:
        return self._player.values(view)


@lru_cache(maxsize=32)
def _trained(lineage: tuple[Ruleset, ...], steps: int, seed: int) -> Trained:
    *earlier, rules = lineage
    start = _trained(tuple(earlier), steps, seed) if earlier else None

    def train() -> Trained:
        from udom_agents.training.strong import set_in_its_ways, train_strong  # imports torch

        is_back = rules in earlier  # from a restriction that taught it more
        first = set_in_its_ways(start, earlier[-1]) if start and is_back else start
        return train_strong(rules, first, steps, seed, advance)

    key = [it.fingerprint for it in lineage], steps, seed, learning_code()
    return Memo("players", *key).get(train)


BestPlay = SolvedPlay | StrongPlay


def why_unsolved(rules: Ruleset) -> str:
    """As it goes after "this game"."""
    return "deals a hidden level" if rules.family else "is too large to solve"


def best_play(rules: Ruleset, effort: Effort, lineage: tuple[Ruleset, ...] = ()) -> BestPlay:
    """Exact best play, or the strong player's where the game is too large."""
    try:
        return SolvedPlay(solve(rules, max_states=effort.max_states), effort)
    except TooLargeError:
        return StrongPlay(rules, effort, () if lineage == (rules,) else lineage)


def is_cut_short(best: BestPlay) -> bool:
    """Whether `max_steps` keeps the optimum out of reach. Then no share of it is given."""
    return isinstance(best, SolvedPlay) and best.solution.likely_truncated


def in_the_environment(best: BestPlay) -> Play:
    """The same play, under the step limit."""
    if not is_cut_short(best):
        return best
    return Play(best.rules, best.agent, best.effort, exact=False, player=best.player)


def agent_beside(best: BestPlay, packed: PackedAgent) -> Agent:
    """The agent for the same rules. One that needs the solution shares that of `best`."""

    def solution() -> Solution:
        if not isinstance(best, SolvedPlay):
            raise TooLargeError("too large to solve, so there is no optimal agent")
        return best.solution

    return packed.make(best.rules, best.effort.seed, solver=solution)


def play_beside(best: BestPlay, agent: Agent) -> Play:
    """Any agent's play under the same rules: exact for a script, and fewer games if it is slow."""
    if isinstance(agent, OptimalAgent):
        return in_the_environment(best)
    effort, has_optimal = best.effort, isinstance(best, SolvedPlay) and not best.solution.loop
    if isinstance(agent, Planner) or (isinstance(agent, Explorer) and not has_optimal):
        effort = replace(effort, episodes=effort.planner_episodes)
    if isinstance(agent, LanguageAgent):
        effort = replace(effort, episodes=max(effort.episodes * LANGUAGE_GAMES // GAMES, 2))
    return Play(best.rules, agent, effort, exact=has_optimal and isinstance(agent, ScriptedAgent))
