"""Declaring the fields of a game's records, and what follows from that: bounds and parameters."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from udom_env.compile.bits import bits_of, fill_bits
from udom_env.compile.jit import CompileFlag
from udom_env.compile.records import (
    I16,
    Declaration,
    Flag,
    Record,
    Vec,
    array_of,
    dtype_of,
    is_record,
    members,
    memoised,
)
from udom_env.dice.exact import Distribution
from udom_env.dice.tables import DiceTables
from udom_env.errors import GameError, RulesError
from udom_env.files.names import suggest

T = TypeVar("T")
# A constant, a function of the spec, or the dotted name of something in it, such as "party.size".
BySpec: TypeAlias = T | str | Callable[[Any], T]
FlagSet: TypeAlias = frozenset[CompileFlag]

MAX_VARYING_ACTIONS = 16


def resolve(source: BySpec[T], spec: Any) -> T:
    if not isinstance(source, str):
        return source(spec) if callable(source) else source
    for name in source.split("."):
        if not hasattr(type(spec), name) and not hasattr(spec, name):
            hint = suggest(name, getattr(type(spec), "model_fields", ()))
            raise GameError(
                f"a declaration reads {source!r}, which {type(spec).__name__} lacks; {hint}"
            )
        spec = getattr(spec, name)
    value: T = spec
    return value


class GameParams(Record):
    """The base of a game's `Params`: the numbers of one rules file, as compiled code reads them."""

    small_fields_first = True

    # Where each kind of action ends, of those whose number depends on the file.
    action_ends: Annotated[Vec[I16], MAX_VARYING_ACTIONS]


@dataclass(frozen=True, kw_only=True)
class StateField(Declaration):
    most: BySpec[Any] = 0
    least: BySpec[int] = 0
    names: BySpec[Iterable[str]] | None = None
    is_set: bool = False
    label: str | None = None
    scale: BySpec[int] | None = None
    is_memory: bool = False


@dataclass(frozen=True, kw_only=True)
class Derived(Declaration):
    pass


@dataclass(frozen=True, kw_only=True)
class Nested(Declaration):
    spec: BySpec[Any] | None
    bound: Callable[[Any, Any], None] | None


@dataclass(frozen=True, kw_only=True)
class Setting(Declaration):
    source: BySpec[Any]


def bounded(
    most: BySpec[int | Sequence[int]],
    *,
    least: BySpec[int] = 0,
    label: str | None = None,
    scale: BySpec[int] | None = None,
    only: CompileFlag | None = None,
) -> Any:
    """A number in the state, or an array of them with one bound or a bound each.

    Its feature is the number over `scale`, which is `most` unless given. A label gives it a gauge.
    """
    return StateField(most=most, least=least, label=label, scale=scale, only=only)


def one_of(
    names: BySpec[Iterable[str]], *, label: str | None = None, only: CompileFlag | None = None
) -> Any:
    """A number in the state that stands for one of these names. Each name has a feature."""
    return StateField(names=names, label=label, only=only)


def set_of(
    names: BySpec[Iterable[str]],
    *,
    label: str | None = None,
    memory: bool = False,
    only: CompileFlag | None = None,
) -> Any:
    """Some of these names, as the bits of a number or of `Bits`. Each name has a feature.

    `memory` marks a set that only records what the player has seen, which the solver may ignore.
    """
    return StateField(names=names, is_set=True, label=label, is_memory=memory, only=only)


def derived(*, only: CompileFlag | None = None) -> Any:
    """A field of the state that the game's `derive` can work out from the others."""
    return Derived(only=only)


def nested(
    spec: BySpec[Any] | None = None,
    *,
    bound: Callable[[Any, Any], None] | None = None,
    flags: Iterable[CompileFlag] | None = None,
    only: CompileFlag | None = None,
) -> Any:
    """A record within another, whose declarations read a spec or have flags of their own.

    `bound(spec, record)` then sets any upper bounds that they leave out or put too low.
    """
    return Nested(
        spec=spec, bound=bound, flags=None if flags is None else frozenset(flags), only=only
    )


def setting(source: BySpec[Any], *, only: CompileFlag | None = None) -> Any:
    """A field of `Params` with its value. A `Distribution` becomes a table, a set `Bits`."""
    return Setting(source=source, only=only)


def only(flag: CompileFlag) -> Any:
    """A field that the record has only under this flag."""
    return Declaration(only=flag)


class Leaf(NamedTuple):
    """One number or set of a state."""

    path: str  # as a rule would write it, such as "scene.morale" or "hand[2]"
    keys: tuple[str | int, ...]
    dtype: np.dtype[Any]
    field: StateField
    spec_of: Callable[[Any], Any]

    @property
    def label(self) -> str:
        own = self.field.label or self.path.replace(".", " ").replace("_", " ").partition("[")[0]
        return " ".join([own, *(str(key + 1) for key in self.keys if isinstance(key, int))])

    def names(self, spec: Any) -> list[str]:
        return [str(name) for name in resolve(self.field.names or (), self.spec_of(spec))]

    def least(self, spec: Any) -> int:
        return int(resolve(self.field.least, self.spec_of(spec)))

    def most(self, spec: Any) -> int:
        """Of a number. For a set, it is the last member."""
        if self.field.names is not None:
            return max(len(self.names(spec)) - 1, 0)
        most: Any = resolve(self.field.most, self.spec_of(spec))
        if not isinstance(most, Sequence):
            return int(most)
        return int(most[place]) if (place := int(self.keys[-1])) < len(most) else 0

    def read(self, state: Any) -> Any:
        for key in self.keys:
            state = state[key]
        return state

    def write(self, state: Any, value: Any) -> None:
        self._replace(keys=self.keys[:-1]).read(state)[self.keys[-1]] = value

    def as_set(self, numbers: Iterable[int]) -> Any:
        return bits_of(numbers, self.dtype.shape[0]) if self.dtype.shape else bits_of(numbers)[0]


class StateLayout(NamedTuple):
    leaves: list[Leaf]
    bounders: list[Callable[[Any, Any], None]]  # of whole states, innermost first


@memoised
def layout_of(state: type[Record], flags: FlagSet) -> StateLayout:
    """Raises GameError for a field that has no bound."""
    layout = StateLayout([], [])
    _lay_out(
        layout, state, flags, Leaf("", (), dtype_of(state), StateField(), lambda it: it), False
    )
    return layout


def _lay_out(layout: StateLayout, record: Any, flags: FlagSet, outer: Leaf, lax: bool) -> None:
    for name, hint, declared, own_flags in members(record, flags):
        if isinstance(declared, Derived):
            continue
        leaf = outer._replace(path=f"{outer.path}.{name}".lstrip("."), keys=(*outer.keys, name))
        inner = declared if isinstance(declared, Nested) else Nested(spec=None, bound=None)
        is_set = isinstance(declared, StateField) and declared.is_set
        for item, part in [(hint, leaf)] if is_set else _elements(hint, own_flags, leaf):
            if is_record(item):
                below = _under(part, inner.spec)
                _lay_out(layout, item, own_flags, below, lax or bool(inner.bound))
            elif dtype_of(item).kind == "f":
                raise GameError(f"{record.__name__}.{name}: a state holds only whole numbers")
            elif isinstance(declared, StateField) or item == Flag:
                field = declared if isinstance(declared, StateField) else StateField(most=1)
                layout.leaves.append(part._replace(dtype=dtype_of(item, own_flags), field=field))
            elif not lax:
                raise GameError(
                    f"{record.__name__}.{name} needs a bound, as in `= bounded(10)`; "
                    "one_of, set_of and derived declare the other kinds of field"
                )
        if inner.bound:
            layout.bounders.append(_bounder(_under(leaf, inner.spec), inner.bound))


def _elements(hint: Any, flags: FlagSet, leaf: Leaf) -> Iterator[tuple[Any, Leaf]]:
    if not (array := array_of(hint, flags)):
        yield hint, leaf
        return
    for place in range(array[1]):
        item = leaf._replace(path=f"{leaf.path}[{place}]", keys=(*leaf.keys, place))
        yield from _elements(array[0], flags, item)


def _under(leaf: Leaf, source: BySpec[Any] | None) -> Leaf:
    return leaf._replace(spec_of=lambda it: resolve(source, leaf.spec_of(it))) if source else leaf


def _bounder(leaf: Leaf, bound: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
    return lambda spec, state: bound(leaf.spec_of(spec), leaf.read(state))


def set_upper_bounds(layout: StateLayout, spec: Any, state: Any) -> None:
    """Put each field of a zeroed state at its largest. One that may be negative gets every bit."""
    for leaf in layout.leaves:
        check_fits(leaf, spec)
        if leaf.field.is_set:
            leaf.write(state, leaf.as_set(range(len(leaf.names(spec)))))
        else:
            leaf.write(state, -1 if leaf.least(spec) < 0 else leaf.most(spec))
    for bound in layout.bounders:
        bound(spec, state)


def check_fits(leaf: Leaf, spec: Any) -> None:
    bits = 8 * leaf.dtype.itemsize - (not leaf.dtype.shape)
    reach, limit = max(leaf.most(spec), -1 - leaf.least(spec)), 2**bits
    if reach >= (bits if leaf.field.is_set else limit):
        what = f"have {reach + 1:,} members" if leaf.field.is_set else f"reach {reach:,}"
        raise RulesError(f"under these rules {leaf.path} could {what}, which its type cannot hold")


def apply_settings(record: type[Record], spec: Any, params: Any, dice: DiceTables) -> None:
    """Fill in the fields that were declared with `setting`, of those that `params` has."""
    for name in params.dtype.names:
        if isinstance(declared := getattr(record, name, None), Setting):
            value: Any = resolve(declared.source, spec)
            try:
                if isinstance(value, Set):
                    fill_bits(params[name], value)
                elif params.dtype[name].shape:
                    items = [_as_number(it, dice) for it in value]
                    params[name][: len(items)] = items
                else:
                    params[name] = _as_number(value, dice)
            except (OverflowError, ValueError) as error:
                raise RulesError(
                    f"under these rules {name} does not fit its type: {error}"
                ) from None


def _as_number(value: Any, dice: DiceTables) -> Any:
    return dice.add(value) if isinstance(value, Distribution) else value
