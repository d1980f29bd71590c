"""What a game declares. All but its spec, its records and its rules has a default."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from udom_env.compile.jit import CompileFlag
from udom_env.compile.records import I64, Array, Record, is_record, members
from udom_env.core.actions import Actions, Rule, check_signature
from udom_env.core.declarations import GameParams, Setting, apply_settings, layout_of
from udom_env.core.design import Design
from udom_env.core.display import Board, Move, Place, Roll, Summary
from udom_env.core.features import Features
from udom_env.core.spec import Rewards, Spec
from udom_env.dice.tables import DiceTables
from udom_env.errors import GameError
from udom_env.files.names import suggest

SpecT = TypeVar("SpecT", bound=Spec)
StateT = TypeVar("StateT", bound=Record)

DEFAULT_MAX_STATES = 40_000_000
ENGINE_COUNTERS = ("legal_actions", "illegal_actions")  # they follow a game's own

# What `turn` returns. IN_SCENE is added to PLAYER or DICE.
OVER, PLAYER, DICE, IN_SCENE = 0, 1, 2, 4
NO_ACTION = -1  # stands for the action in a chance step

_PARAMETERS = {
    "turn": ("params", "state"),
    "start": ("params", "state"),
    "chance_step": ("params", "state", "dice", "counters"),
    "derive": ("params", "state"),
    "canonical": ("params", "state"),
    "scripted_action": ("params", "state", "style", "mask"),
    "resample_hidden": ("params", "state", "dice"),
    "fill_params": ("spec", "params", "dice"),
    "situation": ("spec", "state"),
    "narrate": ("spec", "move"),
    "board": ("spec", "state"),
}


class SceneFields(NamedTuple):
    """A scene is a part of the game, such as a fight, whose rules see only one record of the state.

    The solver lists each scene once, and reuses it wherever it is played. It starts with a `stake`
    from 1 to the `ceiling`, and lasts only while some is left. A chance step follows it. No derived
    field, and no canonical form, may depend on the stake.
    """

    record: str  # each is the dotted name of a field
    stake: str
    ceiling: str
    lowered_by: str | None = None  # what a scene has taken off the ceiling so far, if it can


class Size(NamedTuple):
    """An estimate of how many states the solver will store."""

    states: float
    by_scenes: bool = False  # whether no loop runs through a scene, so that each is listed once
    endless: str | None = None  # why the states never end, if they do not
    is_upper_bound: bool = False  # and may be far too high


class Family(NamedTuple):
    """Numbered levels. A file's keys `start_level` and `num_levels` say which games are dealt."""

    training: range
    held_out: range  # none of them in `training`
    # A level as a rules file of its own, which plays the same. Keywords change how it is made.
    text: Callable[..., str]
    # A record for each of these levels, for the state's field `level`. Each has its `number`.
    data: Callable[[range], Array]


@dataclass(frozen=True)
class Script:
    """A style of play that a person could follow at the table, with at most one setting."""

    summary: str  # with {} for the setting
    # From the spec and the setting to an array of one: the `style` that `scripted_action` reads.
    build: Callable[[Any, int], Array] = lambda spec, setting: np.array([setting])
    settings: Callable[[Any], Sequence[int]] | None = None  # those that are worth trying
    default: Callable[[Any], int] = lambda spec: 0


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(Generic[SpecT, StateT]):
    """A step is one action, and then chance steps until the player moves or the game is over."""

    name: str  # in lower case, as a file's `game` key gives it
    about: str = ""  # in one line
    player: str = "player"  # as it goes after "the"

    spec: type[SpecT]  # the rules file
    params: type[GameParams] = GameParams  # the file's numbers, for compiled code
    state: type[StateT]  # only what affects the future, with unused fields at zero
    counters: type[Record]  # I64 counts of what happens, which rules only add to
    # What the rules mean as setbacks, gravest first, with words such as "a wound". Each is a
    # counter, or a feature whose fall is one. The counter "deaths" also tells how deadly a file is.
    setbacks: Mapping[str, str] = field(default_factory=dict)

    actions: Actions
    turn: Rule  # (params, state) -> PLAYER, DICE or OVER
    start: Rule | None = None  # (params, state): turn a zeroed state into the first
    chance_step: Rule | None = None  # (params, state, dice, counters): the move on DICE's turn
    derive: Rule | None = None  # (params, state): work out the derived fields
    # (params, state): for the solver, turn a state into one that stands for all of the same worth.
    # It may withdraw moves that are never best. Those that are left must do as they did before.
    canonical: Rule | None = None
    features: Features | None = None  # by default, one for each field of the state
    scene: SceneFields | None = None
    flags: Callable[[SpecT], Iterable[CompileFlag]] = lambda spec: ()  # those that a file turns on
    fill_params: Callable[[SpecT, Any, DiceTables], None] | None = None  # beyond each `setting`

    hides: Callable[[SpecT], bool] = lambda spec: False  # whether the player cannot see it all
    # (params, state, dice): put a guess, made from what the player knows, in place of what it
    # does not. Both records are the planner's own copies.
    resample_hidden: Rule | None = None
    family: Callable[[SpecT], Family] | None = None  # if each game is dealt a hidden level

    scripts: Mapping[str, Script] = field(default_factory=dict)
    scripted_action: Rule | None = None  # (params, state, style, mask) -> a legal action
    vary_style: Callable[[SpecT, Array, np.random.Generator], Array] | None = None  # for tuning

    describe_position: Callable[[SpecT, StateT], dict[str, Any]] | None = None  # as plain data
    parse_position: Callable[[SpecT, Mapping[str, Any], StateT], None] | None = None  # into zeros
    situation: Callable[[SpecT, StateT], str] | None = None
    narrate: Callable[[SpecT, Move[StateT]], Iterable[str]] | None = None
    board: Callable[[SpecT, StateT], Board] | None = None
    rolls: Callable[[SpecT, Move[StateT], np.random.Generator], Iterable[Roll]] | None = None
    briefing: Callable[[SpecT], Iterable[str]] | None = None  # the rules, for a player who reads
    details: Callable[[SpecT, StateT], Iterable[str]] = lambda spec, state: ()  # beyond `situation`
    summary: Callable[[SpecT], Summary] | None = None  # for `udom check`
    places: Callable[[SpecT], Sequence[Place]] = lambda spec: ()  # on its map
    size: Callable[[SpecT], Size] | None = None
    design: Callable[[SpecT], Design] | None = None  # what the lab should ask

    def __post_init__(self) -> None:
        try:
            self._check_kinds()
            self._check_rules()
            self._check_fields()
        except GameError as error:
            raise GameError(f"the game {self.name!r}: {error}") from None

    def set_params(self, spec: SpecT, params: Any, dice: DiceTables) -> None:
        """Fill a zeroed record. A game that holds this one as a part calls it too."""
        apply_settings(self.params, spec, params, dice)
        self.actions.fill(spec, params)
        if self.fill_params:
            self.fill_params(spec, params, dice)

    def _check_kinds(self) -> None:
        if not self.name.replace("-", "_").isidentifier() or self.name != self.name.lower():
            raise GameError("a name has only lower-case letters, digits, - and _")
        bases = {"spec": Spec, "params": GameParams, "state": Record, "counters": Record}
        for role, base in bases.items():
            if not (isinstance(given := getattr(self, role), type) and issubclass(given, base)):
                raise GameError(f"{role} must be a subclass of {base.__name__}, not {given!r}")
        if not isinstance(self.actions, Actions) or not isinstance(self.features, Features | None):
            raise GameError("actions must be Actions(...), and features Features(...)")

    def _check_rules(self) -> None:
        for role, parameters in _PARAMETERS.items():
            if getattr(self, role) is not None or role == "turn":
                check_signature(role, getattr(self, role), *parameters)
        for one, other in (("scripts", "scripted_action"), ("describe_position", "parse_position")):
            if bool(getattr(self, one)) != bool(getattr(self, other)):
                raise GameError(f"{one} and {other} go together; give both or neither")

    def _check_fields(self) -> None:
        no_flags = frozenset[CompileFlag]()
        if not layout_of(self.state, no_flags).leaves:
            raise GameError(f"{self.state.__name__} has no fields")
        for name, hint, *_ in members(self.counters, no_flags):
            if hint != I64 or name in ENGINE_COUNTERS:
                cause = "is one of the engine's own" if hint == I64 else "must be I64"
                raise GameError(f"{self.counters.__name__}.{name} {cause}")
        for name, hint, declared, _ in members(self.params, no_flags)[1:]:
            if not (isinstance(declared, Setting) or is_record(hint) or self.fill_params):
                example = f'as in `= setting("{name}")`'
                raise GameError(f"{self.params.__name__}.{name} needs a value, {example}")
        reward: Any = self.spec.model_fields["reward"].annotation
        if not (isinstance(reward, type) and issubclass(reward, Rewards)):
            raise GameError(f"{self.spec.__name__}.reward must be a subclass of Rewards")
        known = [n for it in self.counters.__mro__ for n in vars(it).get("__annotations__", ())]
        known = [*(it for it in known if it not in vars(Record)), *ENGINE_COUNTERS]
        for name, counter in reward.counters().items():
            if counter is None:
                raise GameError(f"reward.{name} must be declared with pays(default, counter, text)")
            if counter not in known:
                raise GameError(f"reward.{name} pays for no counter; {suggest(counter, known)}")
