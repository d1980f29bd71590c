"""The contract between the engine's compiled loops and a game's `mechanics` module.

A step is one action and all that follows from it: `act` once, then `proceed` until it is the
player's turn again or the game is over. Stopping between rolls lets the solver share what follows
a roll among the actions that lead to it.

A *scene* is a part of the game, such as a fight, whose rules see only one nested record of the
state. The solver lists each scene once and reuses it wherever it is played.
"""

from typing import Any, NamedTuple, Protocol

from udom_env.engine.records import Record

# What `turn` returns. IN_SCENE is added to PLAYER or DICE.
OVER = 0
PLAYER = 1
DICE = 2
IN_SCENE = 4

NO_ACTION = -1  # stands for the action where the dice move


class SceneFields(NamedTuple):
    """Dotted names of fields of the state.

    A scene starts with a `stake` from 1 to the `ceiling`, and lasts only while some is left.
    After it the dice move.
    """

    record: str
    stake: str
    ceiling: str


class Mechanics(Protocol):
    """The `rules` record has `max_steps`, and in `pay` the reward for one of each counter."""

    State: type[Record]
    """Only what affects the future, in whole words, with unused fields zero and none negative."""
    Tally: type[Record]
    """I64 counters of what happened, among them `legal_actions` and `illegal_actions`.

    Every step plays a legal action; `illegal_actions` counts those drawn for a masked one.
    A rule adds to them, and must not depend on where they stood before its move.
    """
    SCENE: SceneFields

    def start(self, rules: Any, state: Any) -> None:
        """Turn a state that is zero, but for any level dealt to it, into the first one.

        The player moves in it.
        """

    def turn(self, state: Any) -> int: ...

    def offer(self, rules: Any, state: Any, mask: Any) -> None:
        """Mark the legal actions in a zeroed row; at least one, even when the game is over."""

    def act(self, rules: Any, state: Any, dice: Any, tally: Any, action: int) -> None:
        """Take a legal action."""

    def proceed(self, rules: Any, state: Any, dice: Any, tally: Any) -> None:
        """Make the move that the rules or the dice make next."""

    def observe(self, rules: Any, state: Any, observation: Any) -> None:
        """Fill a zeroed row."""

    def derive(self, rules: Any, state: Any) -> None:
        """Work out the fields that follow from the others, which keys and positions leave out."""

    def advise(self, rules: Any, state: Any, style: Any, mask: Any) -> int:
        """The legal action that a scripted style takes, by what the player can know."""

    def redraw(self, rules: Any, state: Any, dice: Any) -> None:
        """Only for a game that hides something: put a guess in place of all that is hidden.

        The guess must follow from the dice and from what the player knows. Both records are the
        planner's own copies.
        """
