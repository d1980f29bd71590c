"""The words of a prompt."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from udom_env.compile.records import Array
from udom_env.core.ruleset import Ruleset
from udom_env.render.letters import plain
from udom_env.text.replies import Reading, read_reply

HOW_TO_REPLY = 'Think first if you wish. End your reply with one line, "Move: NAME".'
RETRIES = 2  # refused replies in a row, after which the next has a random move played for it


class Menu:
    """The moves in one state."""

    def __init__(self, rules: Ruleset, state: Any, mask: Array) -> None:
        now = rules.board(state).moves
        # What each action stands for just now, and then its usual name.
        self.names = {n: [now.get(n, name), name] for n, name in enumerate(rules.action_names)}
        self.legal = {n: self.names[n][0] for n in np.flatnonzero(mask).tolist()}

    def text(self, how_to_reply: str = HOW_TO_REPLY) -> str:
        moves = (f"{number}. {name}" for number, name in self.legal.items())
        return lines(["Legal moves:", *moves, how_to_reply])

    def read(self, reply: str) -> Reading:
        return read_reply(reply, self.names, self.legal)

    def refusal(self, reading: Reading) -> str:
        """What a player who may try again is told."""
        return f"{self.feedback(reading)} Nothing happens."

    def feedback(self, reading: Reading) -> str:
        """On a reply that is refused. The reply itself is never echoed."""
        named = " or ".join(f'"{self.names[action][0]}"' for action in reading.actions)
        if reading.verdict == "illegal":
            return f"{named} is not a legal move now."
        if reading.verdict == "ambiguous":
            return f"Your reply could mean {named}; name one move."
        return "No move was found in your reply."


def rules_text(rules: Ruleset) -> str:
    return lines(
        [
            f"You play the {rules.game.player} in a tabletop game. Aim for the highest score.",
            *rules.briefing(),
            f"The game is cut off after {rules.max_steps:,} moves.",
        ]
    )


def standing(rules: Ruleset, state: Any) -> str:
    """Of a game that goes on."""
    return lines([rules.situation(state), *rules.game.details(rules.spec, state)])


def lines(parts: Iterable[str]) -> str:
    return "\n".join(map(plain, parts))
