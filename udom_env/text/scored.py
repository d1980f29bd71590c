"""A game in text, with the exact regret of each turn. The player is never shown a value."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from udom_env.core.ruleset import Ruleset, RulesSource, load_rules
from udom_env.envs.single import GameEnv
from udom_env.errors import TooLargeError, UdomError
from udom_env.render.moment import return_so_far
from udom_env.runtime.batch import Batch, game_seeds, transitions_between
from udom_env.runtime.env_runtime import PLAYING, TERMINATED
from udom_env.solver import Solution, solve
from udom_env.text.exploits import ExploitWatch
from udom_env.text.prompts import HOW_TO_REPLY
from udom_env.text.wrapper import ShowRules, TextGame

Pay = Literal["regret", "outcome"]

_LONGEST_PLAY_OUT = 10_000


class Turn(NamedTuple):
    prompt: str
    reply: str
    verdict: str
    move: str | None  # the one that was played, which is drawn at random once retries are used up
    regret: float | None  # None if the game has no exact values
    takes_exploit: bool


class Result(NamedTuple):
    """`regret` has the turns' regrets and `left`. On average it is `optimum` less `outcome`."""

    outcome: float
    regret: float | None
    optimum: float | None
    left: float | None  # what is charged for a game that was cut short
    cut_short: bool
    refused_replies: int
    forced_moves: int
    took_exploit: bool | None  # None outside the planted exploits and their twins
    exploit_cost: float | None  # the regret of the moves that took it

    def paid(self, pay: Pay) -> float:
        if pay == "outcome":
            return self.outcome
        assert self.regret is not None  # `check_pay` has seen to that
        return 0.0 - self.regret


class ScoredGame:
    """Give each reply to `play` until it is `over`. `result` can be asked for at any time.

    After `max_turns` replies the game is cut short. The other arguments are `TextGame`'s.
    """

    def __init__(
        self,
        rules: RulesSource,
        seed: int,
        max_turns: int | None = None,
        show_rules: ShowRules = "first",
        how_to_reply: str = HOW_TO_REPLY,
    ) -> None:
        self.rules, self.turns = load_rules(rules), list[Turn]()
        self._seed, self._max_turns, self._solution = seed, max_turns, solution_of(self.rules)
        self._game = TextGame(GameEnv(self.rules), show_rules, how_to_reply=how_to_reply)
        self._watch = ExploitWatch.of(self.rules)
        self.prompt, self._info = self._game.reset(seed=seed)
        self.rules_text, self._batch = self._game.rules_text, self._game.as_batch()

    @property
    def over(self) -> bool:
        is_late = self._max_turns is not None and len(self.turns) >= self._max_turns
        return is_late or bool(self._batch.status[0] != PLAYING)

    def play(self, reply: str) -> str:
        """Returns the next prompt."""
        if self.over:
            raise UdomError("the game is over")
        asked, before, moves = self.prompt, self._batch, self._game.moves()
        self.prompt, _, _, _, self._info = self._game.step(reply)
        self._batch, played = self._game.as_batch(), np.array([self._info["played"]])
        regret, takes_exploit = (0.0 if self._solution else None), False
        if move := moves.get(played[0]):
            regret = self._regret(before, played)
            if self._watch:
                step = transitions_between(before, played, self._batch)
                takes_exploit = self._watch.takes_it(step, regret)
        self.turns.append(Turn(asked, reply, self._info["verdict"], move, regret, takes_exploit))
        return self.prompt

    def result(self) -> Result:
        solution, batch = self._solution, self._batch
        outcome, cut_short = return_so_far(batch), bool(batch.status[0] != TERMINATED)
        left = float(solution.value(batch.view())[0]) if solution and cut_short else 0.0
        if batch.status[0] == PLAYING and (left < 0 or not solution):
            # Falling silent must be no way out of a bad position.
            earned, left = self._play_out()
            outcome += earned if solution else min(earned, 0)
        taken = [turn.regret or 0.0 for turn in self.turns if turn.takes_exploit]
        return Result(
            outcome,
            sum(turn.regret or 0.0 for turn in self.turns) + left if solution else None,
            solution.optimum if solution else None,
            left if solution else None,
            cut_short,
            self._info["refused_replies"],
            self._info["forced_moves"],
            bool(taken) if self._watch else None,
            float(sum(taken)) if self._watch and solution else None,
        )

    def _regret(self, batch: Batch, actions: Any) -> float | None:
        return float(self._solution.regrets(batch.view(), actions)[0]) if self._solution else None

    def _play_out(self) -> tuple[float, float]:
        """What random play earns from here, and its regret."""
        batch, generator = self._batch.select(np.arange(1)), np.random.default_rng(self._seed)
        earned = regret = 0.0
        for _ in range(_LONGEST_PLAY_OUT):
            if batch.status[0] != PLAYING:
                break
            actions = generator.choice(np.flatnonzero(batch.masks[0]), 1)
            regret += self._regret(batch, actions) or 0.0
            earned += float(batch.step(actions, observe=False)[1][0])
        return earned, regret


@lru_cache(maxsize=64)
def solution_of(rules: Ruleset) -> Solution | None:
    """None if the game is too large to solve, or a loop in it pays for ever."""
    try:
        solution = solve(rules)
    except TooLargeError:
        return None
    return None if solution.loop else solution


def check_pay(pay: str, rules: Iterable[Ruleset] = ()) -> None:
    if pay not in get_args(Pay):
        raise UdomError(f"pay is {' or '.join(get_args(Pay))}, not {pay!r}")
    for it in rules if pay == "regret" else ():
        if solution_of(it) is None:
            raise UdomError(f"{it.name} has no exact values, so it can only pay by outcome")


def games_of(
    names: str | Iterable[str], games: int, seed: int, overrides: Mapping[str, Any] | None = None
) -> Iterator[tuple[str, Ruleset, int]]:
    """Each name with its rules and a game's seed. The games are those of `udom evaluate`."""
    if games < 1:
        raise UdomError(f"games must be at least 1, not {games}")
    seeds = game_seeds(seed, games).tolist()
    for name in [names] if isinstance(names, str) else names:
        rules = load_rules(name, overrides)
        yield from ((name, rules, it) for it in seeds)
