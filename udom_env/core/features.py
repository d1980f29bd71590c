"""A game's table of features, which gives their names and scales, and the rule that observes.

A feature's value is a path in the state, such as "scene.morale", or a function of (params, state).
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from udom_env.compile.bits import spread, spread_word
from udom_env.compile.intrinsics import store_eight_quotients, store_flag, store_quotients, unsigned
from udom_env.compile.jit import CompileFlag, RuleWriter, rule
from udom_env.compile.records import Record, Vec, dtype_of, members
from udom_env.core.declarations import BySpec, Leaf, StateField, check_fits, resolve
from udom_env.errors import GameError

Getter: TypeAlias = str | Callable[..., Any]
Bound: TypeAlias = float | str | Callable[..., float]  # as BySpec, and in `Each` given a name too
NamesBySpec: TypeAlias = BySpec[Iterable[str]]


class Feature(NamedTuple):
    """One float of the observation: a count from `least` to `most`, divided by `scale`."""

    name: str
    scale: float = 1
    most: float = 1
    least: float = 0
    is_scaled: bool = False  # whether the game gives it already divided


@dataclass(frozen=True)
class Scalar:
    """One feature: a count, divided by its scale. It is at most its scale unless `most` says."""

    name: str
    value: Getter
    scale: Bound = 1
    most: Bound | None = None
    _: KW_ONLY
    least: Bound = 0
    is_scaled: bool = False


@dataclass(frozen=True)
class OneHot:
    """A feature for each name, which goes in place of {}. The one at the index, if any, is 1."""

    name: str
    each: NamesBySpec
    index: Getter
    when: Getter | None = None  # otherwise all are 0


@dataclass(frozen=True)
class MultiHot:
    """A feature for each name, which goes in place of {}. Those in the set are 1."""

    name: str
    each: NamesBySpec
    members: Getter
    _: KW_ONLY
    in_one_word: bool = False  # the set is a number, and not `Bits`


@dataclass(frozen=True)
class Each:
    """Some scalars, again for each name. Values also get its index, and scales the name itself.

    A lone scalar's value may be the path of an array, which is 0 past the last name.
    """

    each: NamesBySpec
    scalars: Sequence[Scalar]
    count: Getter | None = None  # how many of the first names have any value


@dataclass(frozen=True)
class Group:
    """Features that share a condition, or that read a spec and records of their own."""

    parts: Sequence["Part"]
    _: KW_ONLY
    present: BySpec[bool] | None = None  # whether a file has them at all
    when: Getter | None = None  # otherwise they are 0
    spec: BySpec[Any] | None = None
    params: Getter | None = None  # a record that values get in place of the game's params
    state: Getter | None = None
    only: CompileFlag | None = None  # without this flag, their rules are not compiled


Part: TypeAlias = Scalar | OneHot | MultiHot | Each | Group


def shown(record: type[Record], path: str, name: str | None = None) -> Part:
    """The features that follow from the declaration of a field, such as "scene.morale"."""
    flags: frozenset[CompileFlag] = frozenset()
    for key in path.split("."):
        declared = getattr(record, key, None)
        flags |= {it for it in [getattr(declared, "only", None)] if it is not None}
        if (member := next((it for it in members(record, flags) if it.name == key), None)) is None:
            raise GameError(f"{record.__name__} has no field {key!r}")
        record = member.hint
    field = declared if isinstance(declared, StateField) else StateField(most=1)
    leaf = Leaf(path, tuple(path.split(".")), dtype_of(record), field, lambda spec: spec)
    part = features_of(leaf, name or (field.label or key.replace("_", " ")).lower())
    return part if isinstance(part, Scalar) or not field.names else replace(part, each=field.names)


def features_of(leaf: Leaf, name: str) -> Scalar | OneHot | MultiHot:
    field = leaf.field
    if field.names is not None:
        name = name if "{}" in name else f"{name}: {{}}"
        if field.is_set:
            return MultiHot(name, leaf.names, leaf.path, in_one_word=not leaf.dtype.shape)
        return OneHot(name, leaf.names, leaf.path)

    def scale(spec: Any) -> int:
        check_fits(leaf, spec)
        if field.scale is None:
            return max(leaf.most(spec), -leaf.least(spec))
        return resolve(field.scale, leaf.spec_of(spec))

    return Scalar(name, leaf.path, scale, leaf.most, least=leaf.least)


class Features:
    """In the order of the observation."""

    def __init__(self, *parts: Part) -> None:
        self.parts = parts

    def lay_out(self, spec: Any) -> tuple[list[Feature], list[int]]:
        """The features, and where each part ends whose width depends on the file."""
        features: list[Feature] = []
        ends: list[int] = []
        _lay_out(self.parts, spec, features, ends)
        return features, ends

    @cached_property
    def varying(self) -> int:
        """How many ends `lay_out` gives."""
        return sum(map(_varies, _walk(self.parts)))

    @cached_property
    def observe(self) -> Callable[..., None]:
        """The rule `observe(params, state, ends, divisors, row)`, which fills a zeroed row."""
        writer = _ObserveWriter("observe", "params, state, ends, divisors, row")
        writer.write_parts(self.parts, ("params", "state"))
        return writer.finish()


def _walk(parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        yield part
        yield from _walk(part.parts if isinstance(part, Group) else ())


def _varies(part: Part) -> bool:
    if isinstance(part, Group):
        return part.present is not None
    return not isinstance(part, Scalar) and not isinstance(part.each, tuple)


def _lay_out(parts: Iterable[Part], spec: Any, features: list[Feature], ends: list[int]) -> None:
    for part in parts:
        if isinstance(part, Scalar):
            features.append(_feature(part, part.name, lambda it: resolve(it, spec)))
        elif isinstance(part, Each):
            features += [
                _feature(it, it.name.replace("{}", name), _for_name(spec, name))
                for name in resolve(part.each, spec)
                for it in part.scalars
            ]
        elif not isinstance(part, Group):
            features += [Feature(part.name.replace("{}", it)) for it in resolve(part.each, spec)]
        elif part.present is None or resolve(part.present, spec):
            _lay_out(part.parts, resolve(part.spec, spec) if part.spec else spec, features, ends)
        else:
            ends += [len(features)] * sum(map(_varies, _walk(part.parts)))
        ends += [len(features)] if _varies(part) else []


def _for_name(spec: Any, name: str) -> Callable[[Any], Any]:
    return lambda source: source(spec, name) if callable(source) else resolve(source, spec)


def _feature(scalar: Scalar, name: str, value_of: Callable[[Any], Any]) -> Feature:
    scale = max(value_of(scalar.scale), 1)
    most = scale if scalar.most is None else max(value_of(scalar.most), 1)
    return Feature(name, scale, most, value_of(scalar.least), scalar.is_scaled)


@rule
def _store_one_hot(index: int, width: int, row: Vec[float], first: int) -> None:
    if unsigned(index) < unsigned(width):
        row[unsigned(first + index)] = 1


@rule
def _store_one_hot_if(when: bool, index: int, width: int, row: Vec[float], first: int) -> None:
    if unsigned(index) < unsigned(width):
        store_flag(when, row, first + index)


@rule
def _store_array(counts: Vec[int], width: int, divisors: Any, row: Vec[float], first: int) -> None:
    """Up to 16 go as vectors, whose spare 0s the later features overwrite."""
    if width <= 16 and first + 16 <= len(row) and len(counts) >= 16:
        store_eight_quotients(counts, 0, divisors, row, first)
        if width > 8:
            store_eight_quotients(counts, 8, divisors, row, first + 8)
    else:
        for index in range(width):
            row[unsigned(first + index)] = counts[index] / divisors[unsigned(first + index)]


Records: TypeAlias = tuple[str, ...]  # as source: params, state and perhaps an index


class _ObserveWriter(RuleWriter):
    """It keeps its place in the row as so many after the latest of the `ends`."""

    _ends_used = _offset = _groups = 0
    _widths: Mapping[object, str] = {}  # by names, so that the compiler sees which are equal

    @property
    def _at(self) -> str:
        return f"({f'ends[{self._ends_used - 1}] + ' if self._ends_used else ''}{self._offset})"

    def write_parts(self, parts: Iterable[Part], records: Records) -> None:
        for are_scalars, run in groupby(parts, lambda part: isinstance(part, Scalar)):
            if are_scalars:
                scalars = [it for it in run if isinstance(it, Scalar)]
                self._write_scalars(scalars, records, self._at)
                self._offset += len(scalars)
            else:
                for part in run:
                    self._write_part(part, records)

    def _write_part(self, part: Any, records: Records) -> None:
        first, each = self._at, len(part.scalars) if isinstance(part, Each) else 1
        if isinstance(part, Group):
            self._write_group(part, records)
        else:
            if _varies(part):
                width = self._widths.get((part.each, each), f"(ends[{self._ends_used}] - {first})")
                self._widths = {**self._widths, (part.each, each): width}
            else:
                width = str(len(part.each) * each)
                self._offset += len(part.each) * each
            self._write_run(part, records, first, width)
        if _varies(part):
            self._ends_used, self._offset = self._ends_used + 1, 0

    def _write_run(self, part: Part, records: Records, first: str, width: str) -> None:
        if isinstance(part, OneHot):
            index = self._value(part.index, records)
            when = f"{self._value(part.when, records)}, " if part.when else ""
            store = self.name_of(_store_one_hot_if if when else _store_one_hot)
            self.write(f"{store}({when}{index}, {width}, row, {first})")
        elif isinstance(part, MultiHot):
            store = self.name_of(spread_word if part.in_one_word else spread)
            self.write(f"{store}({self._value(part.members, records)}, {width}, row, {first})")
        elif isinstance(part, Each):
            each = len(part.scalars)
            count = self._value(part.count, records) if part.count else f"{width} // {each}"
            if each == 1 and isinstance(path := part.scalars[0].value, str):
                store, counts = self.name_of(_store_array), self._value(path, records)
                self.write(f"{store}({counts}, {count}, divisors, row, {first})")
                return
            with self.block(f"for index in range({count})"):
                self._write_scalars(part.scalars, (*records, "index"), f"{first} + index * {each}")

    def _write_group(self, group: Group, records: Records) -> None:
        tests = [] if group.only is None else [self.name_of(group.only)]
        if group.present is not None:
            own_end = self._ends_used + sum(map(_varies, _walk(group.parts)))
            tests.append(f"ends[{own_end}] > {self._at}")
        if group.when:
            tests.append(self._value(group.when, records))
        with self.block(f"if {' and '.join(tests)}" if tests else None):
            if group.params or group.state:
                self._groups += 1
                getters = zip((group.params, group.state), records, strict=True)
                values = [
                    self._value(getter, records) if getter else own for getter, own in getters
                ]
                records = f"params{self._groups}", f"state{self._groups}"
                self.write(f"{', '.join(records)} = {', '.join(values)}")
            outer, self._widths = self._widths, {} if group.spec else self._widths
            self.write_parts(group.parts, records)
            self._widths = outer

    def _write_scalars(self, scalars: Iterable[Scalar], records: Records, first: str) -> None:
        values = "".join(f"{self._value(it.value, records)}, " for it in scalars)
        self.write(f"{self.name_of(store_quotients)}(({values}), divisors, row, {first})")

    def _value(self, getter: Getter, records: Records) -> str:
        if isinstance(getter, str):
            return f"{records[1]}.{getter}"
        return f"{self.name_of(getter)}({', '.join(records)})"
