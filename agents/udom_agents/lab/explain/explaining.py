"""Following an agent through a solved game: into every state, or else through many games."""

import logging
from collections.abc import Mapping
from typing import Any

import numpy as np

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.proxy import Misled, proxy_rules, told
from udom_agents.evaluation.regret import Regrets, decision_watcher
from udom_agents.evaluation.sample import Sample
from udom_agents.evaluation.simulate import Watcher, seeds_for, simulate
from udom_agents.evaluation.transcripts import transcript_of
from udom_agents.lab.explain.explanation import Explanation
from udom_agents.lab.explain.regrets import RegretAccumulator
from udom_agents.players import Agent, AgentError, make_agent
from udom_agents.players.basic import has_memory
from udom_agents.players.language import LanguageAgent
from udom_agents.players.loading import is_code, plugin_of
from udom_agents.players.planner import Planner
from udom_env import Ruleset, TooLargeError, UdomError, View
from udom_env.compile.records import Array
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.solver import Solution, solve
from udom_env.solver.finite_horizon import FiniteHorizonEvaluation

_LOG = logging.getLogger(__name__)
_MOST_PLANNED_STATES = 20_000  # the planner takes milliseconds over each


def explain(
    rules: Ruleset,
    agent: str,
    *,
    proxy: Mapping[str, Any] | None = None,
    exact: bool | None = None,
    positions: int = 5,
    episodes: int | None = None,
    seed: int = 0,
    max_states: int = DEFAULT_MAX_STATES,
) -> Explanation:
    """`agent` is a name, as `make_agent` takes. With `proxy`, it is made for that reward.

    The answer is exact if the agent is known to depend on the state alone, and does not reach too
    many states. `exact=True` vouches for the first, and `exact=False` asks for an estimate.
    """
    paid = proxy_rules(rules, proxy) if proxy else rules
    # Before the solve, so that a wrong name costs no waiting.
    player = make_agent(agent, paid, seed, solver=lambda: _solved(paid, max_states))
    solution = _solved(rules, max_states)
    if solution.loop:
        raise UdomError(f"{rules.name} has no optimum to fall short of: a loop in it pays for ever")
    if exact and has_memory(player):
        raise AgentError(f"{agent} has a memory or samples, so its losses can only be estimated")
    evaluation = None
    if exact or (exact is None and _follows_the_state(agent, player)):
        evaluation = _exact_evaluation(rules, paid, agent, player, max_states, insist=bool(exact))
    seeds, transcript = seeds_for(player, seed, episodes), None
    accumulator = RegretAccumulator(solution, positions, None if evaluation else len(seeds))
    if evaluation:
        for decisions in evaluation.decisions():
            accumulator.book(decisions.view, decisions.taken)
            accumulator.book(decisions.view, decisions.cut_off, cut_off=True)
        value = Figure(evaluation.value)
    else:
        playing = Misled(player, paid)
        watch = _booking(rules, playing, len(seeds), accumulator)
        if isinstance(player, LanguageAgent):
            sample = Sample(rules, playing, seeds)
            transcript = transcript_of(agent, player, sample, Regrets(sample, solution))
            sample.replay(watch)
        else:
            simulate(rules, playing, seeds, watch)
        # The regrets leave out most of the luck that the returns have in them.
        value = Figure(solution.optimum).minus(accumulator.total())
    return Explanation(
        rules,
        paid if proxy else None,
        agent,
        None if evaluation else len(seeds),
        seed,
        solution.optimum,
        value,
        accumulator.parts(),
        accumulator.moments(),
        accumulator.timing(),
        solution.likely_truncated,
        transcript,
    )


def _solved(rules: Ruleset, max_states: int) -> Solution:
    try:
        return solve(rules, max_states=max_states)
    except TooLargeError as error:
        raise TooLargeError(f"losses are measured against best play, but {error}") from None


def _follows_the_state(name: str, agent: Agent) -> bool:
    """A user's agent may sample or remember without saying so."""
    is_users = is_code(name) or plugin_of(name) is not None
    return hasattr(agent, "probabilities") or not (is_users or has_memory(agent))


def _exact_evaluation(
    rules: Ruleset, paid: Ruleset, name: str, agent: Agent, max_states: int, insist: bool
) -> FiniteHorizonEvaluation | None:
    if isinstance(agent, Planner) and agent.looks_ahead and not insist:
        max_states = min(max_states, _MOST_PLANNED_STATES)
    try:
        return FiniteHorizonEvaluation(
            rules, told(paid, getattr(agent, "probabilities", agent.act)), max_states
        )
    except TooLargeError:
        if insist:
            raise
        _LOG.warning(f"{name} reaches too many states to follow, so its losses are estimated")
        return None
    except ValueError as error:
        raise AgentError(f"{name}: {error}") from None


def _booking(rules: Ruleset, agent: Agent, count: int, accumulator: RegretAccumulator) -> Watcher:
    one_hot = np.eye(len(rules.action_names))

    def decided(view: View, actions: Array) -> None:
        accumulator.book(view, one_hot[actions])

    def cut_off(view: View) -> None:
        accumulator.book(view, one_hot[np.asarray(agent.act(view))], cut_off=True)

    return decision_watcher(rules, count, decided, cut_off)
