"""Playing a fixed set of games to their ends."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from udom_agents.players.protocol import Agent, AgentError
from udom_env import Ruleset
from udom_env.engine.batch import Batch
from udom_env.engine.flow import Flow
from udom_env.engine.records import Array
from udom_env.engine.seat import PLAYING, TRUNCATED

_GAMES_AT_ONCE = 16_384

# Called after each step with the numbers of the games that took it, and what happened in them.
Watcher = Callable[[Array, Flow], None]


@dataclass(frozen=True)
class Games:
    """One entry a game, in the order of the seeds."""

    returns: Array
    steps: Array
    truncated: Array
    counters: dict[str, Array]


def game_seeds(seed: int, count: int) -> Array:
    """A seed for each game, as `env.reset` takes it. More games keep the earlier ones."""
    return np.random.SeedSequence(seed).generate_state(count, np.uint64)


def simulate(rules: Ruleset, agent: Agent, seeds: Array, watcher: Watcher | None = None) -> Games:
    """Each seed is played once and to its end, so that short games are not favoured."""
    returns, steps = np.zeros(len(seeds)), np.zeros(len(seeds), np.int64)
    truncated = np.zeros(len(seeds), np.bool_)
    counters = np.zeros((len(seeds), len(rules.counter_names)), np.int64)
    for first in range(0, len(seeds), _GAMES_AT_ONCE):
        games = np.arange(first, min(first + _GAMES_AT_ONCE, len(seeds)))
        batch = Batch(rules, len(games))
        batch.seed(seeds[games].tolist())
        batch.reset()
        while len(games):
            view = batch.view(games.copy())
            answer = agent.act(view)
            before = None if watcher is None else batch.select(np.arange(len(games)))
            try:
                actions = np.array(answer)
                returns[games] += batch.step(actions, observe=False)[1]
            except ValueError as error:
                raise AgentError(f"the agent does not fit the rules: {error}") from None
            if watcher is not None and before is not None:
                watcher(games, flow_between(before, actions, batch))
            if (ended := batch.status != PLAYING).any():
                steps[games[ended]] = batch.seats["steps"][ended]
                truncated[games[ended]] = batch.status[ended] == TRUNCATED
                counters[games[ended]] = batch.counters[ended]
                games, batch = games[~ended], batch.select(~ended)
    return Games(returns, steps, truncated, dict(zip(rules.counter_names, counters.T, strict=True)))


def flow_between(before: Batch, actions: Array, after: Batch) -> Flow:
    events = (after.counters - before.counters).view(after.tallies.dtype).reshape(-1)
    old, counted, new = (part.view(np.recarray) for part in (before.states, events, after.states))
    return Flow(old, actions, counted, new)
