"""Small changes to any game's rules, made from its keys alone."""

import functools
import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, Literal, NamedTuple, get_args, get_origin

from udom_agents.lab.names import Key, keys_of, names_in, names_of, reached_from
from udom_env import Ruleset

# In size, where to double a number is about 1.
_ANY_CHANGE, _A_SWITCH, _A_GROUP, _A_LAST_RESORT = 0.4, 1.0, 0.5, 3.0
_OPPOSITES = {"up": "down", "down": "up"}
_DIE = re.compile(r"(?<=d)\d+")
_NUMBER = re.compile(r"(?<![\w.])\d+(?![\w.])")
_STEPS: dict[str, Callable[[float], float]] = {
    "raise {} by 1": lambda it: it + 1,
    "lower {} by 1": lambda it: it - 1,
    "double {}": lambda it: it * 2,
    "halve {}": lambda it: it / 2,
    "set {} to 0": lambda it: 0,
}
_FINER_FACTORS = (0.25, 0.67, 0.8, 1.25, 1.5, 4)


class Edit(NamedTuple):
    target: str  # a key, a pattern of keys, or the name of a thing that it takes out
    way: str  # "up" or "down" for an amount; edits that go the same way differ only in size
    summary: str  # an order, such as "set trips to 2"
    overrides: Mapping[str, Any]
    size: float
    is_last_resort: bool = False  # it deletes an option, or changes the scoring
    names: tuple[str, ...] = ()  # of the things that it is about
    meaning: str = ""  # of its key
    is_unusual: bool = False  # whether the file gives that key a value of its own
    step: float = 1  # for an amount, the logarithm of how much greater it gets
    is_idle: bool = False  # whether that key is 0 or false, and so perhaps not in use

    def resized(self, step: float) -> "Edit":
        """As if it went this far from where it began."""
        way = "up" if step > 0 else "down"
        return self._replace(way=way, step=step, size=_ANY_CHANGE + abs(step))

    @property
    def is_amount(self) -> bool:
        return self.way in _OPPOSITES

    @property
    def opposite(self) -> str:
        """The other way, for an amount."""
        return _OPPOSITES.get(self.way, "")

    @property
    def pattern(self) -> str:
        """Its target, for any thing of the same sort."""
        return functools.reduce(lambda key, name: key.replace(name, "*"), self.names, self.target)

    @property
    def cost(self) -> float:
        """Two small steps cost less than one leap."""
        return max(self.size, self.size**2) + _A_LAST_RESORT * self.is_last_resort


@functools.lru_cache(maxsize=16)
def edits_of(rules: Ruleset) -> list[Edit]:
    """Some may not be valid."""
    names, places = names_of(rules), {it.name for it in rules.places}
    keys = [it for it in keys_of(rules) if not isinstance(it.value, str) or it.value not in names]
    removals = (removal_of(rules, name) for name in sorted(names - places))
    return [
        *(edit for key in keys for edit in _edits_to(key)),
        *_group_edits(keys, in_play(rules)),
        *filter(None, removals),
    ]


@functools.lru_cache(maxsize=16)
def in_play(rules: Ruleset) -> set[str]:
    """The names that can come up in a game, as opposed to the rest of a catalogue."""
    shown = "\n".join(
        [*rules.action_names, *rules.feature_names, *(it.name for it in rules.places)]
    )
    used = reached_from(rules, {"", *names_in(shown, names_of(rules))}, rounds=5)
    sections = defaultdict(set)
    for key in keys_of(rules):
        if key.is_named:
            sections[key.path[:-1]].add(key.path[-1])
    # Where nothing picks among a section's entries, all of them apply.
    return used.union(*(names for names in sections.values() if names.isdisjoint(used)))


def removal_of(rules: Ruleset, name: str) -> Edit | None:
    """Takes it out wherever it is put, or else where it is described."""
    overrides: dict[str, Any] = {}
    keys = keys_of(rules)
    for key in keys:
        if isinstance(key.value, list) and name in key.value:
            overrides[key.dotted] = [it for it in key.value if it != name]
        elif key.value == name and key.field and name not in _kinds_in(key.field.annotation):
            overrides[key.dotted] = None
    if not overrides:
        homes = {it.path[:-1] for it in keys if it.is_named and it.path[-1] == name}
        for key in (it for it in keys if it.path in homes):
            overrides[key.dotted] = {own: it for own, it in key.value.items() if own != name}
    edit = Edit(name, "out", f"take out {name}", overrides, _A_SWITCH, True, (name,))
    return edit if overrides else None


def _edits_to(key: Key) -> Iterator[Edit]:
    field, old = key.field, key.value
    has_default = field is not None and not field.is_required() and not field.default_factory
    is_unusual = field is not None and (
        field.is_required() or (has_default and old != field.default)
    )
    is_default_off = field is not None and field.default in (0, "0")

    def edit(
        new: Any, way: str, size: float = _A_SWITCH, order: str = "", cuts: bool = False
    ) -> Edit:
        """`cuts` is whether it deletes an option."""
        return Edit(
            key.dotted,
            way,
            order or f"set {key.dotted} to {as_written(new)}",
            {key.dotted: new},
            size,
            is_last_resort=cuts or key.path[0] == "reward",
            names=tuple(key.path[place] for place in key.owners),
            meaning=(field and field.description) or "",
            is_unusual=is_unusual,
            is_idle=not old,
        )

    kinds = _kinds_in(field.annotation) if field else []
    words = [it for it in kinds if isinstance(it, str)]
    if isinstance(old, bool):
        yield edit(not old, "flip")
    elif isinstance(old, list):
        if len(key.path) == 1:
            for word in words:
                if word in old:
                    rest = [it for it in old if it != word]
                    yield edit(rest, f"-{word}", order=f"take {word} out of {key.dotted}")
                else:
                    order = f"add {word} to {key.dotted}"
                    yield edit([*old, word], f"+{word}", order=order, cuts=key.dotted == "forbid")
        for number, entry in enumerate(old):
            if isinstance(entry, dict) and not key.owners:
                rest, order = old[:number] + old[number + 1 :], f"take out {key.dotted}.{number}"
                yield edit(rest, f"-{number}", order=order, cuts=True)
    elif isinstance(old, dict):
        if type(None) in kinds:
            yield edit(None, "out", order=f"take out {key.dotted}", cuts=True)
    elif old not in words and (amounts := list(_amounts_near(old))):
        if key.path[0] == "reward" and not old:  # to pay for something new makes another game
            return
        for new, ratio in amounts:
            is_off = new in (0, "0")
            if is_off and field and field.is_required():  # such as a monster with no Power
                continue
            yield edit(new, "", cuts=is_off and not is_default_off).resized(math.log(ratio))
    elif old in words and not key.owners:  # in a named thing, that would make it another
        yield from (edit(word, word) for word in words if word != old)
    elif int in kinds and is_unusual:  # such as a limit that the file has lifted
        yield from (edit(new, "down", 1 + 1 / new) for new in (3, 2, 1))


def _amounts_near(old: Any) -> Iterator[tuple[Any, float]]:
    """Other numbers, chances, dice or sums, each with how much greater it is."""
    if isinstance(old, int | float):
        steps = [step(old) for step in _STEPS.values()] + [old * it for it in _FINER_FACTORS]
        rounded = (round(it) if isinstance(old, int) else round(it, 2) for it in [*steps, old + 3])
        for new in dict.fromkeys(rounded):
            if new != old and new * old >= 0 and (old or new > 0 or isinstance(old, float)):
                yield new, ((abs(new) + 1) / (abs(old) + 1)) ** math.copysign(1, old + new)
    elif not isinstance(old, str):
        return
    elif re.fullmatch(r"\d+/\d+", old):
        for factor in (Fraction(1, 2), Fraction(2, 3), Fraction(3, 2), Fraction(2)):
            yield str(Fraction(old) * factor), float(factor)
        yield "0", 1 / 4
    elif _DIE.search(old):
        for more, ratio in ((-2, 0.75), (2, 1.33), (-6, 0.4), (6, 2.5), (14, 4)):
            if (dice := _resided(old, more)) != old:
                yield dice, ratio
    elif last := max(_NUMBER.finditer(old), key=re.Match.start, default=None):
        for number, ratio in _amounts_near(int(last[0])):
            yield f"{old[: last.start()]}{number}{old[last.end() :]}", ratio


def _resided(dice: str, more: int) -> str:
    return _DIE.sub(lambda sides: str(max(int(sides[0]) + more, 2)), dice)


def _group_edits(keys: list[Key], used: set[str]) -> Iterator[Edit]:
    """The same step in a key of each thing of one sort, such as every monster's Power."""
    groups = defaultdict[str, list[Key]](list)
    for key in keys:
        if key.owners and type(key.value) is int and key.value > 0 and key.field:
            pattern = ".".join("*" if n in key.owners else it for n, it in enumerate(key.path))
            groups[pattern].append(key)
    for pattern, group in groups.items():
        live = [key for key in group if all(key.path[it] in used for it in key.owners)]
        if len(live) > 1:
            yield from _steps_in_all(pattern, live)


def _steps_in_all(pattern: str, keys: list[Key]) -> Iterator[Edit]:
    field = keys[0].field
    assert field is not None
    for order, step in _STEPS.items():
        is_off = step(2) == 0
        least = 0 if is_off else 1
        values = {it.dotted: max(math.ceil(step(it.value)), least) for it in keys}
        ratio = (1 + sum(values.values())) / (1 + sum(it.value for it in keys))
        if ratio == 1 or (is_off and field.is_required()):
            continue
        yield Edit(
            pattern,
            "up" if ratio > 1 else "down",
            order.format(f"every {pattern}"),
            {it.dotted: values[it.dotted] for it in keys if values[it.dotted] != it.value},
            _ANY_CHANGE + _A_GROUP + min(abs(math.log(ratio)), 1),
            is_last_resort=is_off and type(field.default) is not int,
            meaning=field.description or "",
            step=math.log(ratio),
        )


def _kinds_in(annotation: Any) -> list[Any]:
    """The types and the fixed words that it allows, however deeply they lie."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [annotation, *(kind for it in get_args(annotation) for kind in _kinds_in(it))]


def as_written(value: Any) -> str:
    """A key's value as a rules file would have it."""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False).removesuffix(".0")
