"""An agent's mean return: exact where that can be had, and else with an interval that holds."""

import contextlib
import functools
import math

import numpy as np
from scipy.special import stdtrit

from udom_agents.evaluation.figures import Figure, number
from udom_agents.evaluation.simulate import Games, simulate
from udom_agents.players import Agent
from udom_agents.players.basic import OptimalAgent, RandomAgent, has_memory
from udom_agents.players.learned import Greedy, LearnedAgent
from udom_agents.players.lookahead import RUINOUS
from udom_agents.players.policy import PolicyAgent
from udom_agents.players.sb3_model import SB3Agent
from udom_agents.players.scripted import ScriptedAgent
from udom_env import Ruleset, TooLargeError
from udom_env.compile.records import Array, as_words
from udom_env.core.game import OVER
from udom_env.runtime.batch import Batch, game_seeds, start_state
from udom_env.solver.finite_horizon import FiniteHorizonEvaluation
from udom_env.solver.listing import enumerate_outcomes
from udom_env.solver.policy import Chain
from udom_env.solver.step_limit import meets_step_limit

MOST_CHAIN_STATES = 500_000  # about a second
_BY_THE_STATE = (
    RandomAgent,
    ScriptedAgent,
    LearnedAgent,
    Greedy,
    PolicyAgent,
    SB3Agent,
    OptimalAgent,
)
_LONGEST_FOLLOWED = 5_000  # steps, each of which is a pass over the states
_FLOOR_GAMES = 10_000
# What is expected this many times fails to come up in 2.5% of samples.
TIMES_UNSEEN = -math.log(0.025)


def exact_return(rules: Ruleset, agent: Agent, max_states: int) -> float | None:
    """Under the step limit. None unless it goes by the state alone, and reaches few enough."""
    if not isinstance(agent, _BY_THE_STATE) or has_memory(agent):
        return None
    policy = getattr(agent, "probabilities", agent.act)
    with contextlib.suppress(TooLargeError):
        chain = Chain(rules, policy, max_states)
        if not meets_step_limit(rules, agent.act, chain.steps):
            return chain.value
        if rules.max_steps <= _LONGEST_FOLLOWED:
            return FiniteHorizonEvaluation(rules, policy, max_states).value
    return None


@functools.lru_cache(maxsize=64)
def has_only_costs(rules: Ruleset) -> bool:
    """Whether nothing pays and there is no way out for free, as in a race for the fewest turns."""
    weights = rules.reward_weights[:-1]  # the last is for illegal actions
    if not weights.max() <= 0 > weights.min():
        return False
    is_free_exit = np.zeros(len(rules.action_names), np.bool_)
    for outcomes, *_ in enumerate_outcomes(rules, start_state(rules)):
        chances = outcomes["chance"] * (outcomes["turn"] == OVER) * (outcomes["reward"] == 0)
        actions = np.maximum(outcomes["action"], 0)
        is_free_exit |= np.isclose(np.bincount(actions, chances, len(is_free_exit)), 1)
    return not is_free_exit.any()


@functools.lru_cache(maxsize=64)
def score_floor(rules: Ruleset) -> float:
    """The return that scores 0%: nothing, or in a game of costs alone that of random play."""
    if not has_only_costs(rules):
        return 0
    agent = RandomAgent(rules, 0)
    exact = None if rules.family else exact_return(rules, agent, MOST_CHAIN_STATES)
    if exact is None:
        return float(simulate(rules, agent, game_seeds(0, _FLOOR_GAMES)).returns.mean())
    return exact


def share_of_best(rules: Ruleset, value: Figure, best: Figure) -> Figure | None:
    """From the floor at 0 to best play at 1. None unless that is finite, and above the floor."""
    floor = score_floor(rules)
    if not floor < best.bounds[0] < math.inf or math.isclose(floor, best.value):
        return None
    return value.share_of(best, floor)


def mean_return(
    rules: Ruleset, returns: Array, levels: Array | None = None, but_for_ruin: bool = False
) -> Figure:
    """Student's interval, widened for an outcome that is too rare for these games to weigh.

    Such an outcome may cost a game's whole return and the worst penalty, or add the best reward.
    With each game's `levels`, those count as a sample too, and their spread is in the interval.
    """
    mean, pay = Figure.mean_of(returns), rules.reward_weights
    pay = pay[pay > -RUINOUS] if but_for_ruin else pay
    low, high = mean.bounds
    if levels is not None and (count := levels.max() + 1) > 1:
        by_level = np.bincount(levels, returns - mean.value) / len(returns)
        error = math.sqrt(by_level @ by_level * count / (count - 1))  # cluster-robust
        margin = float(stdtrit(count - 1, 0.975)) * error
        low, high = min(low, mean.value - margin), max(high, mean.value + margin)
    chance = min(TIMES_UNSEEN / len(returns), 1)
    low -= chance * (max(mean.value, 0) - min(pay.min(), 0))
    high += chance * (max(pay.max(), 0) - min(mean.value, 0))
    return Figure(mean.value, (float(low), float(high)), returns)


def returns_but_for_ruin(rules: Ruleset, games: Games, price: float = 0) -> Array:
    """With another price in place of each that is ruinous."""
    weights = np.where(rules.reward_weights <= -RUINOUS, price, rules.reward_weights)
    returns: Array = np.column_stack(list(games.counters.values())) @ weights
    return returns


def levels_dealt(rules: Ruleset, seeds: Array) -> Array:
    """For each game, a number from 0 up that games on the same level share."""
    numbers: dict[int, int] = {}
    dealt = []
    for some in np.array_split(seeds, len(seeds) // 4_096 + 1):
        batch = Batch(rules, len(some))
        batch.seed(some)
        batch.reset()
        starts = (hash(start.tobytes()) for start in as_words(batch.states))
        dealt += [numbers.setdefault(start, len(numbers)) for start in starts]
    return np.array(dealt)


def share_scale(rules: Ruleset) -> str:
    """For a game of costs alone."""
    floor = number(score_floor(rules))
    return f"All rewards are costs, so 0% stands for random play ({floor}) and 100% for the best."
