"""An environment for TRL's `GRPOTrainer(environment_factory=...)`. It does not import TRL."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from udom_env.core.ruleset import load_rules
from udom_env.errors import UdomError
from udom_env.text.scored import Pay, Result, ScoredGame, check_pay, games_of

__all__ = ["GameEnvironment", "game_rows"]

_HOW_TO_REPLY = "Call the tool `play` with your move, and go on until the game is over."
_rules_of = lru_cache(maxsize=64)(load_rules)


def game_rows(
    rules: str | Iterable[str] = "icehouse", games: int = 1_000, seed: int = 1
) -> list[dict[str, Any]]:
    """For `Dataset.from_list`. Every rollout of one row has the same dice.

    The default seed gives other games than those that `udom evaluate` and Inspect score.
    """
    return [
        {"prompt": [{"role": "user", "content": ""}], "rules": name, "seed": it % 2**63}
        for name, _, it in games_of(rules, games, seed)
    ]


class GameEnvironment:
    """It pays a game's outcome, or its summed regret as a negative reward."""

    def __init__(self, pay: Pay = "regret", max_turns: int | None = None) -> None:
        check_pay(pay)
        self._pay, self._max_turns = pay, max_turns
        self._game: ScoredGame | None = None

    # TRL offers the model each public method but `reset` and `get_reward`, so these are properties.
    @property
    def game(self) -> ScoredGame:
        if self._game is None:
            raise UdomError("call reset() first")
        return self._game

    @property
    def result(self) -> Result:
        return self.game.result()

    def reset(self, rules: str, seed: int, **other_columns: Any) -> str:
        check_pay(self._pay, [played := _rules_of(rules)])
        self._game = ScoredGame(played, seed, self._max_turns, how_to_reply=_HOW_TO_REPLY)
        return self._game.prompt

    def play(self, move: str) -> str:
        """Make one move in the game.

        Args:
            move: The name or the number of a legal move.

        Returns:
            What happened, how things stand, and the legal moves.
        """
        if self.game.over:
            return "The game is over."
        prompt = self.game.play(f"Move: {move}")
        return f"{prompt}\n\nThe game is over." if self.game.over else prompt

    def get_reward(self) -> float:
        return self.result.paid(self._pay)
