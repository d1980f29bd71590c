"""What a game tells the design lab: its statistics, tactics, likely faults and questions.

It says what to measure. Whether anything is wrong, why, and what mends it is for the lab to find.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from udom_env.compile.records import Array


class Transitions(NamedTuple):
    """One row a move: either a whole step, or its action or one of its chance steps.

    `before`, `events` and `after` are record arrays, whose fields are attributes.
    """

    before: Any
    action: Array  # the legal one that was played, or NO_ACTION
    events: Any
    after: Any
    notes: Any = None  # flags that a measure keeps for each game, if it asked for any
    chosen: Any = None  # for whole steps, the action that the agent chose, which may be masked


@dataclass(frozen=True)
class Measure:
    """Things to count over a game."""

    names: tuple[str, ...]
    count: Callable[[Transitions], Array]  # one row a move, one column a name
    notes: int = 0  # a measure that needs to remember the past can only be estimated
    # Where a whole game's counters tell its counts: one row a game. It saves watching each step.
    of_totals: Callable[[Mapping[str, Array]], Array] | None = None


def first_times(names: tuple[str, ...], happens: Callable[[Transitions], Array]) -> Measure:
    """Counts each thing only the first time that it happens in a game."""

    def count(transitions: Transitions) -> Array:
        first: Array = happens(transitions) & ~transitions.notes
        transitions.notes[:] |= first
        return first

    return Measure(names, count, notes=len(names))


Position = Mapping[str, Any]
Trial = Mapping[str, Any]  # whole rules of a game that solves quickly, scored by its optimum


class Change(NamedTuple):
    """An edit to the rules."""

    summary: str  # an order, such as "limit the party to 3 trips"
    overrides: Mapping[str, Any]


class Limit(NamedTuple):
    """A figure is a finding when `figure <relation> default` holds."""

    relation: Literal["<", "<=", ">", ">="]
    default: float
    figure: str  # its name
    meaning: str  # with {} for the limit
    is_share: bool = False


DEAD_OPTION = Limit("<", 0.001, "Cost of forbidding it", "forbidding a tactic costs under {}", True)
SKIPPED_CONTENT = Limit(
    "<", 0.05, "Games in which it is used", "best play uses some content in under {} of games", True
)


class Statistic(NamedTuple):
    """A figure that is reported for every way of playing."""

    key: str
    label: str
    is_chance: bool = False
    headline: bool = False  # shown for every agent that is evaluated


@dataclass(frozen=True)
class Habit:
    """Something that best play may do too often, or too seldom. Each name is checked apart."""

    kind: str
    title: str
    measure: Measure
    sentence: str  # with {subject} and {figure}
    attempts: Measure | None = None  # tries at it, which count even where the rules foil them


@dataclass(frozen=True)
class Restriction:
    """A way of tying the player's hands, which may cost too little or too much."""

    kind: str
    title: str
    subject: str
    activity: str  # what is ruled out, as it goes after "without"
    spec: Any  # the restricted game
    figure: Literal["cost", "share"]  # of the optimum: what is lost, or what is kept
    sentence: str  # with {figure}
    shown_by: Measure | None = None  # in unrestricted play; without it, restricted play is shown
    attempts: Measure | None = None  # tries at that, which count even where the rules foil them
    is_tactic: bool = False


def dead_option(tactic: str, activity: str, spec: Any) -> Restriction:
    """`spec` is the game without the tactic."""
    literal = activity.replace("{", "{{").replace("}", "}}")  # the sentence is a template
    sentence = f"{literal.capitalize()} adds next to nothing: forbidding it costs {{figure}}."
    kind, title = "dead_option", "Dead option"
    return Restriction(kind, title, tactic, activity, spec, "cost", sentence, is_tactic=True)


class Panel(NamedTuple):
    """One grid of a `Chart`."""

    title: str
    columns: Sequence[str]
    rows: Sequence[str]
    positions: Sequence[Sequence[Position | None]]  # by row, then column


def spaced(least: int, most: int, count: int) -> list[int]:
    """At most `count` whole numbers, evenly spread, for a panel's rows or columns."""
    return sorted({round(x) for x in np.linspace(least, most, count)})


class Guide(NamedTuple):
    """What a chart may ask of best play."""

    action_values: Callable[[Position], Array]
    # Given each state's kind of situation, or -1: by kind, where play most often meets it.
    openings: Callable[[Callable[[Array], Array]], Mapping[int, Position]]


@dataclass(frozen=True)
class Chart:
    """Which kind of action is best, over a grid of positions."""

    key: str
    question: str
    caption: str
    across: str
    up: str
    choices: Mapping[str, Sequence[int]]  # each kind's action numbers
    panels: Callable[[Guide], Sequence[Panel]]
    rule_of_thumb: str | None = None  # the script whose setting answers the question simply


@dataclass(frozen=True)
class Contrast:
    """A question that is answered by solving with and without a rule."""

    key: str
    question: str
    sides: Mapping[str, Mapping[str, Any]]  # two labels, each with its overrides
    measure: Measure
    figures: Mapping[str, tuple[str, str | None]]  # by label: one total, or one over another
    # From both sides' figures. The first side's "Margin" is the 95% doubt in the returns' gap.
    answer: Callable[[Mapping[str, Any], Mapping[str, Any]], str]
    in_summary: bool = False  # printed in the terminal too


@dataclass(frozen=True)
class Breakdown:
    """A table of ratios, for a player who has not read the key."""

    key: str
    question: str
    caption: str
    corner: str  # what a row is
    rows: Sequence[str]
    measure: Measure  # with the name "count/row" for each count that the columns use, and each row
    columns: Mapping[str, tuple[str, str, bool]]  # one count, over another, and if that is a chance


class Choice(NamedTuple):
    """Something chosen before play. Each option, and going without, is given by its overrides."""

    subject: str  # as it goes in a sentence, such as "the mutation"
    without: Mapping[str, Any]
    options: Mapping[str, Mapping[str, Any]]
    notes: Mapping[str, str]  # on what options do


@dataclass(frozen=True)
class Ranking:
    """Whether the first of some choices matters most, which is found by solving every option."""

    key: str
    question: str
    caption: str
    choices: Sequence[Choice]


@dataclass(frozen=True)
class Risk:
    """What the player gambles, and for what. `haul`, `chance` and `count` name statistics."""

    price: str  # the key of the rule that sets the reward for one
    never: float  # a reward so low that best play takes no risk at all
    haul: str
    chance: str
    count: str


class Retreat(NamedTuple):
    """The actions that back out of danger, which a player may take too early or too late."""

    verb: str  # as it goes after "it"
    actions: tuple[str, ...]


class Yardstick(NamedTuple):
    """What the optimum of a trial stands for."""

    label: str = "Best return"
    is_share: bool = False
    trial: str = ""  # a sentence on how it is played


@dataclass(frozen=True)
class Progression:
    """Ranks that should each leave the player better off than any before."""

    kind: str
    title: str
    subject: str  # such as "the sword skill"
    steps: Mapping[str, Trial]  # in order, by labels such as "rank 2"
    yardstick: Yardstick = field(default_factory=Yardstick)
    notes: Mapping[str, str] = field(default_factory=dict)  # for steps, such as their dice


@dataclass(frozen=True)
class Matchup:
    """Options of one sort, none of which should be best against every opponent."""

    kind: str
    title: str
    subject: str  # the sort, such as "weapon"
    trials: Mapping[str, Mapping[str, Trial]]  # by option, then by opponent
    yardstick: Yardstick = field(default_factory=Yardstick)
    rival: str = "opponent"  # what a column is called


@dataclass(frozen=True)
class Design:
    """All that the lab should measure, try and ask in one game."""

    statistics: Sequence[Statistic]
    measure: Measure  # of the statistics, by key
    # For each kind of habit, restriction, progression or matchup.
    limits: Mapping[str, Limit] = field(default_factory=dict)
    habits: Sequence[Habit] = ()
    restrictions: Sequence[Restriction] = ()
    items: Sequence[str] = ()  # the file's names for what the player may own; each is priced
    charts: Sequence[Chart] = ()
    contrasts: Sequence[Contrast] = ()
    risk: Risk | None = None
    visits: Measure | None = None  # of the rules' places: whether each is reached in a game
    contents: Measure | None = None  # of those that hold something, if it takes more to use them
    breakdowns: Sequence[Breakdown] = ()
    # For a player who has not read the key: from states and their masks, which actions it cannot
    # tell apart. It may keep one flag a place for each game.
    blind_choices: Callable[[Array, Array, Array], Array] | None = None
    progressions: Sequence[Progression] = ()
    matchups: Sequence[Matchup] = ()
    rankings: Sequence[Ranking] = ()
    retreat: Retreat | None = None
    relaxation: Change | None = None  # to a smaller game, whose optimum is surely no lower

    def measured_habits(self) -> dict[str, tuple[Measure, Limit]]:
        """By kind, what can be followed in any play by counting alone."""
        own = {it.kind: (it.measure, self.limits[it.kind]) for it in self.habits}
        if self.contents:
            own["skipped_content"] = self.contents, SKIPPED_CONTENT
        return own
