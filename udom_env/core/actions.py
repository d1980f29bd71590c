"""A game's table of actions, which gives their names and numbers, the mask and the dispatch."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, NamedTuple

from udom_env.compile.intrinsics import unsigned
from udom_env.compile.jit import CompileFlag, RuleWriter, UnderFlags
from udom_env.core.declarations import MAX_VARYING_ACTIONS, BySpec, resolve
from udom_env.errors import GameError
from udom_env.files.names import suggest

Rule = Callable[..., Any]


def check_signature(role: str, function: Any, *parameters: str) -> None:
    function = function.function if isinstance(function, UnderFlags) else function
    wanted = f"{role} must be a function of ({', '.join(parameters)})"
    if not callable(function):
        raise GameError(f"{wanted}, not {function!r}")
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        taken = ", ".join(inspect.signature(function).parameters)
        raise GameError(f"{wanted}, but {function.__name__} takes ({taken})") from None


@dataclass(frozen=True)
class Action:
    """One action, or with `each` one for each of some names, which go in place of {} in its name.

    `handler(params, state, dice, counters)` takes it, and `legal(params, state)` says whether it
    may be taken. With `each`, both also get the index of the name. Without `legal` it always may.
    """

    name: str
    handler: Rule
    legal: Rule | None = None
    _: KW_ONLY
    each: BySpec[Iterable[str]] | None = None
    present: BySpec[bool] | None = None  # whether a file has the action at all
    when: Rule | None = None  # as `legal`, but asked once for all the actions that share it
    # In place of `legal`, for speed: `mark(params, state, mask, first)` sets `mask[first + index]`.
    mark: Rule | None = None
    kind: str | None = None  # by which the table finds it, if not by its name
    on: str | None = None  # a record in the state, which `handler` and `legal` get in its place
    only: CompileFlag | None = None  # without this flag, its rules are not compiled

    def __post_init__(self) -> None:
        index = () if self.each is None else ("index",)
        if ("{}" in self.name) != bool(index):
            raise GameError(f"the action {self.name!r} needs both `each` and {{}}, or neither")
        for role, parameters in (
            ("handler", ("dice", "counters", *index)),
            ("legal", index),
            ("when", ()),
            ("mark", ("mask", "first")),
        ):
            if (function := getattr(self, role)) is not None or role == "handler":
                check_signature(
                    f"{role} of {self.name!r}", function, "params", "state", *parameters
                )

    @property
    def fixed_count(self) -> int | None:
        """None if it depends on the file."""
        if self.present is None and self.each is None:
            return 1
        return len(self.each) if self.present is None and isinstance(self.each, tuple) else None

    def names(self, spec: Any) -> list[str]:
        if self.present is not None and not resolve(self.present, spec):
            return []
        subjects = [""] if self.each is None else resolve(self.each, spec)
        return [self.name.replace("{}", str(subject)) for subject in subjects]


class _Boundary(NamedTuple):
    """An action's number: so many after the end of the last kind that depends on the file."""

    end: int | None  # in `GameParams.action_ends`
    offset: int

    def __str__(self) -> str:
        ends = "" if self.end is None else f"params.action_ends[{self.end}] + "
        return f"({ends}{self.offset})"


class Actions:
    """Actions are numbered in this order. `when_over` is legal once the game is over, since
    learners sample from every row of a mask."""

    def __init__(self, *actions: Action, when_over: int | str = 0) -> None:
        if not actions or not all(isinstance(it, Action) for it in actions):
            raise GameError("Actions takes one or more of Action(name, handler)")
        self.kinds = actions
        self._bounds, varying = [_Boundary(None, 0)], 0
        for action in actions:
            end, offset = self._bounds[-1]
            count = action.fixed_count
            self._bounds.append(
                _Boundary(varying, 0) if count is None else _Boundary(end, offset + count)
            )
            varying += count is None
            if "{}" not in action.name and [it.name for it in actions].count(action.name) > 1:
                raise GameError(f"two actions are called {action.name!r}")
        if varying > MAX_VARYING_ACTIONS:
            raise GameError(f"at most {MAX_VARYING_ACTIONS} actions may depend on the file")
        self.when_over = self.number(when_over) if isinstance(when_over, str) else when_over

    def names(self, spec: Any) -> tuple[str, ...]:
        return tuple(name for action in self.kinds for name in action.names(spec))

    def numbers(self, spec: Any, kind: str) -> range:
        """Of the actions that were declared under this name, such as "enter {}"."""
        place = self._place(kind)
        first = sum(len(it.names(spec)) for it in self.kinds[:place])
        return range(first, first + len(self.kinds[place].names(spec)))

    def find(self, spec: Any, number: int) -> tuple[str, int]:
        """The name under which an action was declared, and its index among those of that kind."""
        for action in self.kinds:
            if number < (count := len(action.names(spec))):
                return action.kind or action.name, number
            number -= count
        raise IndexError("there is no such action")

    def number(self, kind: str) -> int:
        """Of the first action of a kind, if that is the same in every file."""
        if (first := self._bounds[self._place(kind)]).end is not None:
            raise GameError(f"the number of {kind!r} depends on the file; use `first`")
        return first.offset

    def first(self, kind: str) -> Callable[[Any], int]:
        """A rule that gives, from `params`, the number of the first action of a kind."""
        writer = RuleWriter("first_action", "params")
        writer.write(f"return {self._bounds[self._place(kind)]}")
        return writer.finish()

    def fill(self, spec: Any, params: Any) -> None:
        count = 0
        for action, bound in zip(self.kinds, self._bounds[1:], strict=True):
            count += len(action.names(spec))
            if action.fixed_count is None:
                params["action_ends"][bound.end] = count

    @cached_property
    def act(self) -> Rule:
        """The rule `act(params, state, dice, counters, action)`, which takes a legal action."""
        writer, keyword = RuleWriter("act", "params, state, dice, counters, action"), "if"
        for action, first, end in self._spans():
            flag = f"{writer.name_of(action.only)} and " if action.only is not None else ""
            test = f"action == {first}" if action.fixed_count == 1 else f"action < {end}"
            index = "" if action.each is None else f", action - {first}"
            with writer.block(f"{keyword} {flag}{test}"):
                handler = writer.name_of(action.handler)
                writer.write(f"{handler}(params, {_subject(action)}, dice, counters{index})")
            keyword = "elif"
        return writer.finish()

    @cached_property
    def mark_legal(self) -> Rule:
        """The rule `mark_legal(params, state, mask)`, which fills a zeroed row."""
        writer = RuleWriter("mark_legal", "params, state, mask")
        for when in dict.fromkeys(action.when for action in self.kinds):
            with writer.block(when and f"if {writer.name_of(when)}(params, state)"):
                for action, first, end in self._spans():
                    if action.when is when:
                        with writer.block(_flag_test(writer, action.only)):
                            _write_marking(writer, action, first, end)
        return writer.finish()

    @cached_property
    def case(self) -> Rule:
        """The rule `case(params, state)`, whose number tells apart which `when` holds."""
        writer = RuleWriter("case", "params, state")
        whens = dict.fromkeys(action.when for action in self.kinds if action.when)
        terms = [f"{n} * {writer.name_of(it)}(params, state)" for n, it in enumerate(whens, 1)]
        writer.write(f"return {' + '.join(terms) or 0}")
        return writer.finish()

    def _spans(self) -> Iterator[tuple[Action, _Boundary, _Boundary]]:
        return zip(self.kinds, self._bounds, self._bounds[1:], strict=False)

    def _place(self, kind: str) -> int:
        if kind not in (kinds := [it.kind or it.name for it in self.kinds]):
            raise GameError(f"there is no action {kind!r}; {suggest(kind, kinds)}")
        return kinds.index(kind)


def _subject(action: Action) -> str:
    return f"state.{action.on}" if action.on else "state"


def _flag_test(writer: RuleWriter, flag: CompileFlag | None) -> str | None:
    return None if flag is None else f"if {writer.name_of(flag)}"


def _write_marking(writer: RuleWriter, action: Action, first: _Boundary, end: _Boundary) -> None:
    if action.mark:
        writer.write(f"{writer.name_of(action.mark)}(params, state, mask, {first})")
        return
    index = "" if action.each is None else ", index"
    test = action.legal and f"{writer.name_of(action.legal)}(params, {_subject(action)}{index})"
    if action.each is None and action.present is None:
        writer.write(f"mask[{writer.name_of(unsigned)}({first})] = {test or True}")
        return
    with writer.block(f"for index in range({action.fixed_count or f'{end} - {first}'})"):
        writer.write(f"mask[{writer.name_of(unsigned)}({first} + index)] = {test or True}")
