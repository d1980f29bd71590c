"""Scoring one player: exactly where that can be done, and else on games that chose nothing."""

import contextlib
from collections.abc import Callable

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.regret import Regrets
from udom_agents.evaluation.returns import exact_return, levels_dealt, mean_return
from udom_agents.evaluation.sample import Sample
from udom_agents.evaluation.simulate import Games, best_script, simulate
from udom_agents.evaluation.tactics import TacticCounter
from udom_agents.evaluation.transcripts import Transcript, transcript_of
from udom_agents.lab.benchmark.records import Machine, Reference, Score
from udom_agents.lab.play import Effort
from udom_agents.players import Agent
from udom_agents.players.basic import OptimalAgent
from udom_agents.players.explorer import Explorer
from udom_agents.players.language import LanguageAgent
from udom_agents.players.planner import Planner
from udom_env import Ruleset, TooLargeError
from udom_env.core.ruleset import with_levels
from udom_env.runtime.batch import game_seeds
from udom_env.solver import solve

BEST_SCRIPT = "best-script"
SCORING_SEED = 0  # `udom evaluate` plays the same games
CHOOSING_SEED = 1
MOST_SCORED_STATES = 2_000_000
_WATCHED_GAMES = 2_000  # counting tactics costs several times what playing does
_MOST_GAMES_BY_REGRET = 100_000
_GAMES_TO_CHOOSE_A_SCRIPT = 4_000


def reference_of(rules: Ruleset, episodes: int, max_states: int) -> Reference:
    def without_optimum(reason: str, solved: bool = False) -> Reference:
        return Reference(machine=Machine.here(), solved=solved, why_none=reason)

    if rules.hidden:
        return without_optimum("part of the game is hidden from the player")
    try:
        solution = solve(rules, max_states=max_states)
    except TooLargeError:
        return without_optimum("it is too large to solve")
    if solution.loop:
        return without_optimum("a loop in it pays for ever", solved=True)
    if solution.likely_truncated:
        return without_optimum("max_steps cuts best play short", solved=True)
    seeds = game_seeds(SCORING_SEED, min(episodes, _WATCHED_GAMES))
    sample = Sample(rules, OptimalAgent(solution), seeds)
    best = _scored(sample.games, sample, Figure(solution.optimum))
    return Reference(machine=best.machine, solved=True, optimum=best.value, best_play=best)


def score_player(
    rules: Ruleset, make: Callable[[], Agent], episodes: int, max_states: int, name: str = ""
) -> tuple[Score, Transcript | None]:
    """If the game solves within `max_states`, the return is exact or else from regrets.

    Where levels are dealt, the games are on those held out.
    """
    agent, solution = make(), None
    if rules.family:
        rules = with_levels(rules, rules.family.held_out.start, len(rules.family.held_out))
    with contextlib.suppress(TooLargeError):
        solution = solve(rules, max_states=max_states) if max_states else None
    if isinstance(agent, Planner) or (isinstance(agent, Explorer) and not solution):
        episodes = min(episodes, Effort.planner_episodes)
    if isinstance(agent, Planner):
        agent.share_out(episodes)
    seeds = game_seeds(SCORING_SEED, episodes)
    if solution and (exact := exact_return(rules, agent, MOST_SCORED_STATES)) is not None:
        sample = Sample(rules, agent, seeds[:_WATCHED_GAMES])
        return _scored(sample.games, sample, Figure(exact)), None
    if solution and not solution.loop:
        sample = Sample(rules, agent, seeds[:_MOST_GAMES_BY_REGRET])
        games, regrets = sample.games, Regrets(sample, solution)
    else:
        is_model = isinstance(agent, LanguageAgent)
        sample = Sample(rules, agent, seeds if is_model else seeds[:_WATCHED_GAMES])
        # A new agent, since one with a memory would take these games for those that it has played.
        games = sample.games if len(sample.seeds) == episodes else simulate(rules, make(), seeds)
        regrets = None
    levels = levels_dealt(rules, seeds) if rules.family else None
    mean = regrets.mean_return if regrets else mean_return(rules, games.returns, levels)
    said = transcript_of(name, agent, sample, regrets) if isinstance(agent, LanguageAgent) else None
    refusals = said.counts() if said else {}
    return _scored(games, sample, mean).model_copy(update={"refusals": refusals}), said


def choose_script(rules: Ruleset, episodes: int) -> str:
    """Chosen on other games than those that score it, and on training levels."""
    seeds = game_seeds(CHOOSING_SEED, min(episodes, _GAMES_TO_CHOOSE_A_SCRIPT))
    return best_script(rules, seeds)


def _scored(games: Games, sample: Sample, figure: Figure) -> Score:
    watched = min(len(sample.seeds), _WATCHED_GAMES)
    sample.replay(tactics := TacticCounter(sample.rules, watched), watched)
    return Score(
        machine=Machine.here(),
        value=figure.value,
        interval=figure.interval,
        games=len(games.returns),
        truncated=games.truncated.mean(),
        illegal_actions=games.counters["illegal_actions"].mean(),
        tactics=tactics.means(),
    )
