"""Playing a fixed set of games to their ends."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from udom_agents.errors import AgentError
from udom_agents.players.basic import Agent
from udom_agents.players.language import LanguageAgent
from udom_agents.players.scripted import ScriptedAgent, every_script, play_out
from udom_env import Ruleset
from udom_env.compile.records import Array
from udom_env.core.design import Transitions
from udom_env.replay import Replay
from udom_env.runtime.batch import Batch, game_seeds, transitions_between
from udom_env.runtime.env_runtime import PLAYING, TRUNCATED

GAMES, LANGUAGE_GAMES = 10_000, 100
_GAMES_AT_ONCE = 16_384
_WORTH_COMPILING = 5_000  # games of a script; fewer are quick enough step by step
_LONGEST_COMPILED = 10_000  # steps in a game; compiled code does not hear Ctrl-C

# Called after each step with the numbers of the games that took it, and what happened in them.
Watcher = Callable[[Array, Transitions], None]


@dataclass(frozen=True)
class Games:
    """One entry a game, in the order of the seeds."""

    returns: Array
    steps: Array
    truncated: Array
    counters: dict[str, Array]


def seeds_for(agent: Agent, seed: int, episodes: int | None) -> Array:
    """Unless a number is asked for, a language model plays only the first few games."""
    return game_seeds(
        seed, episodes or (LANGUAGE_GAMES if isinstance(agent, LanguageAgent) else GAMES)
    )


def simulate(rules: Ruleset, agent: Agent, seeds: Array, watcher: Watcher | None = None) -> Games:
    """Each seed is played once and to its end, so that short games are not favoured."""
    style = _compiled_style(rules, agent, seeds) if watcher is None else None
    returns, steps = np.zeros(len(seeds)), np.zeros(len(seeds), np.int64)
    truncated = np.zeros(len(seeds), np.bool_)
    counters = np.zeros((len(seeds), len(rules.counter_names)), np.int64)
    for first in range(0, len(seeds), _GAMES_AT_ONCE):
        games = np.arange(first, min(first + _GAMES_AT_ONCE, len(seeds)))
        batch = Batch(rules, len(games))
        batch.seed(seeds[games])
        batch.reset()
        if style is not None:
            part = slice(first, first + len(games))
            returns[part] = _play_out(batch, style)
            steps[part], counters[part] = batch.runtimes["steps"], batch.counters
            truncated[part] = batch.status == TRUNCATED
            continue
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
                watcher(games, transitions_between(before, actions, batch))
            if (ended := batch.status != PLAYING).any():
                steps[games[ended]] = batch.runtimes["steps"][ended]
                truncated[games[ended]] = batch.status[ended] == TRUNCATED
                counters[games[ended]] = batch.counters[ended]
                games, batch = games[~ended], batch.select(~ended)
    return Games(returns, steps, truncated, dict(zip(rules.counter_names, counters.T, strict=True)))


def _compiled_style(rules: Ruleset, agent: Agent, seeds: Array) -> Array | None:
    """The agent's style, if its games can be played wholly in compiled code."""
    if len(seeds) < _WORTH_COMPILING or rules.max_steps > _LONGEST_COMPILED:
        return None
    return agent.style if type(agent) is ScriptedAgent and agent.rules == rules else None


def _play_out(batch: Batch, style: Array) -> Array:
    """Play every game to its end. Returns what each earns."""
    rules, returns = batch.rules, np.zeros(len(batch))
    tables, mask = rules.tables, np.zeros(len(rules.action_names), np.int8)
    # Sums of a few whole 64ths are exact. Others round, and so must be made in the same order.
    pay = rules.reward_weights
    pays_each_step = bool(np.abs(pay).max() > 64 or np.any(pay * 64 % 1))
    games = batch.states, batch.counter_records, batch.runtimes, batch.status
    rules.compiled(play_out)(
        tables.rules, tables.faces, style, *games, mask, pays_each_step, returns
    )
    return returns


def best_script(rules: Ruleset, seeds: Array) -> str:
    """Its name, as `--agent` takes it. Score it on other games than these, which chose it."""
    if not (scripts := every_script(rules)):
        raise AgentError(f"{rules.game.name} has no scripts")
    return max(scripts, key=lambda name: simulate(rules, scripts[name], seeds).returns.mean())


def record(rules: Ruleset, agent: Agent, seed: int, most_steps: int, caption: str = "") -> Replay:
    batch, actions = Replay(rules, seed).start(), list[int]()
    while batch.status[0] == PLAYING and len(actions) < most_steps:
        answer = agent.act(batch.view())
        try:
            batch.step(answer, observe=False)
        except ValueError as error:
            raise AgentError(f"the agent does not fit the rules: {error}") from None
        actions += np.asarray(answer).tolist()
    return Replay(rules, seed, actions, caption=caption)
