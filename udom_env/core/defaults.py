"""The parts that a game may leave out, made from its declarations."""

import inspect
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from udom_env.compile.bits import members_of
from udom_env.compile.records import Array
from udom_env.core.declarations import Leaf
from udom_env.core.design import Design, Measure, Statistic, Transitions
from udom_env.core.display import Board, Gauge, Move, Summary
from udom_env.core.game import ENGINE_COUNTERS, NO_ACTION, Game, Size
from udom_env.core.positions import place_of, position_faults, within
from udom_env.core.spec import Spec
from udom_env.core.wording import listed
from udom_env.files.document import KeyPath
from udom_env.files.fields import FaultAt, Name, Names, OneOrMore, explained
from udom_env.files.numbers import Whole
from udom_env.files.overrides import dotted_entries

Leaves = Sequence[Leaf]


def describe_position(leaves: Leaves, spec: Spec, state: Any) -> dict[str, Any]:
    return {leaf.path: _value(leaf, spec, state) for leaf in leaves}


def _value(leaf: Leaf, spec: Spec, state: Any) -> Any:
    value = leaf.read(state)
    if leaf.field.is_set:
        return members_of(value, leaf.names(spec))
    return names[value] if (names := leaf.names(spec)) else value.item()


def parse_position(leaves: Leaves, spec: Spec, data: Mapping[str, Any], state: Any) -> None:
    """Change the fields that are given, in a state that starts as a new game's."""
    by_path = {leaf.path: leaf for leaf in leaves}
    paths = Names("field", by_path)
    with position_faults():
        for given, value in data.items():
            leaf = by_path[paths.resolve(str(given), (str(given),))]
            path, names = (leaf.path,), leaf.names(spec)
            if leaf.field.names is None:
                number = int(value) if isinstance(value, bool) else _checked(Whole, value, path)
                leaf.write(state, within(number, leaf.least(spec), leaf.most(spec), *path))
            elif leaf.field.is_set:
                chosen = _checked(Annotated[list[Name], OneOrMore], value, path)
                leaf.write(state, leaf.as_set(place_of(it, names, "member", path) for it in chosen))
            else:
                leaf.write(state, place_of(_checked(Name, value, path), names, "choice", path))


def _checked(kind: Any, value: Any, path: KeyPath) -> Any:
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as errors:
        raise FaultAt(path, explained(errors)[1]) from None


def _words(leaf: Leaf, spec: Spec, state: Any) -> str:
    if isinstance(value := _value(leaf, spec, state), list):
        return ", ".join(value) or "none"
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def situation(leaves: Leaves, spec: Spec, state: Any) -> str:
    return " ".join(f"{_capital(it.label)}: {_words(it, spec, state)}." for it in leaves)


def narrate(
    leaves: Leaves, spec: Spec, move: Move[Any], player: str, actions: Sequence[str]
) -> Iterator[str]:
    if move.action != NO_ACTION:
        yield f"The {player} chooses {actions[move.action]}."
    if move.has_rolled:
        yield f"The dice give {move.rolled}."
    for leaf in leaves:
        if (was := _words(leaf, spec, move.before)) != (now := _words(leaf, spec, move.after)):
            yield f"{_capital(leaf.label)} goes from {was} to {now}."
    events = ((name.replace("_", " "), move.events[name]) for name in move.events.dtype.names)
    yield from listed("Counted", (f"{name} {count:+}" for name, count in events if count))


def board(leaves: Leaves, spec: Spec, state: Any) -> Board:
    """A gauge for each number that has a label."""
    gauged = [it for it in leaves if it.field.label and it.field.names is None]
    gauges = [Gauge(it.label, int(it.read(state)), it.most(spec)) for it in gauged]
    rest = (it for it in leaves if it not in gauged and not it.field.is_set)
    return Board(gauges, {_capital(it.label): _words(it, spec, state) for it in rest}, None, {})


def _own_keys(spec: Spec) -> dict[str, str]:
    data = spec.model_dump(mode="json", exclude=set(Spec.model_fields))
    return {name: str(value) for name, value in dotted_entries(data) if not isinstance(value, dict)}


def briefing(game: Game[Any, Any], spec: Spec) -> Iterator[str]:
    """Each action is explained by its handler's docstring."""
    yield from filter(None, [game.about and f"{_capital(game.about).rstrip('.')}."])
    yield spec.reward.in_words()
    for action in game.actions.kinds:
        if (names := action.names(spec)) and (text := inspect.getdoc(action.handler)):
            yield f"{', '.join(names)}: {' '.join(text.split())}"
    fields = type(spec).model_fields
    for name, value in _own_keys(spec).items():
        meaning = name in fields and fields[name].description
        yield f"{_capital(name.replace('_', ' '))}{f' ({meaning})' if meaning else ''}: {value}."


def summary(spec: Spec, actions: Sequence[str]) -> Summary:
    keys = {_capital(name.replace("_", " ")): value for name, value in _own_keys(spec).items()}
    score = spec.reward.in_words().removeprefix("Score: ").removesuffix(".")
    return Summary(keys | {"Actions": ", ".join(actions), "Reward": score})


def size(leaves: Leaves, spec: Spec) -> Size:
    values = (
        2 ** len(it.names(spec)) if it.field.is_set else 1 + it.most(spec) - it.least(spec)
        for it in leaves
    )
    return Size(float(min(math.prod(values), 10**300)), is_upper_bound=True)


def design(counters: Sequence[str]) -> Design:
    """Its statistics are the game's own counters, and the steps."""
    own = counters[: -len(ENGINE_COUNTERS)]
    statistics = [Statistic(it, _capital(it.replace("_", " ")), headline=True) for it in own]
    names = (*own, "steps" if "steps" not in own else "moves")

    def of_totals(totals: Mapping[str, Array]) -> Array:
        return np.column_stack([totals[name] for name in (*own, "legal_actions")])

    def count(transitions: Transitions) -> Array:
        return of_totals(transitions.events)

    measure = Measure(names, count, of_totals=of_totals)
    return Design([*statistics, Statistic(names[-1], _capital(names[-1]))], measure)
