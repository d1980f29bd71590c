"""The `house_rules` section of a file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from udom_env.api import (
    BareKey,
    ByName,
    Chance,
    KeyPath,
    LocalFault,
    Name,
    OneOrMore,
    Section,
    Whole,
    fold,
    option,
)
from udom_env.games.meltingmoor.delve.house.language import (
    FOE_NAMES,
    Assignment,
    Term,
    check_counter_name,
    parse_condition,
    parse_step,
    spelling,
)

MAX_COUNTERS, MAX_ACTIONS, MAX_TRIGGERS, MAX_NESTING = 16, 32, 64, 8
MAX_COUNTER = 10_000

Moment = Literal[
    "room entered",
    "fight starts",
    "after strike",
    "after attack",
    "after maneuver",
    "room explored",
]
Phase = Literal["choosing", "fighting"]
MOMENTS: tuple[str, ...] = (*get_args(Moment), *get_args(Phase))  # at which a rule can run
IN_A_FIGHT = ("fight starts", "after strike", "after attack", "after maneuver", "fighting")
_BUILT_IN_ACTIONS = ("retreat", "retire", "attack", "force", "focus", "flow", "stand", "sneak")

_Words = BeforeValidator(lambda it: fold(it).replace("_", " ") if isinstance(it, str) else it)
Count = Annotated[Whole, Field(ge=0, le=MAX_COUNTER)]
NameList = Annotated[list[Name], OneOrMore]


def _is_open(text: Any) -> bool:
    """Inside [ ] or { }, YAML parts `min(a, b)` at its comma. The halves are joined again."""
    return isinstance(text, str) and text.count("(") > text.count(")")


def _step(value: Any) -> Any:
    if not isinstance(value, str | Mapping | Rule):
        raise ValueError("must be an assignment, a command or a rule")
    return value if isinstance(value, str) else Rule.model_validate(value)


def _rejoined(steps: Any) -> Any:
    joined: list[Any] = []
    for step in steps if isinstance(steps, list) else ():
        if joined and _is_open(joined[-1]) and isinstance(step, str):
            joined[-1] += f", {step}"
        else:
            joined.append(step)
    return joined or steps


Steps = Annotated[
    list[Annotated[Any, BeforeValidator(_step, json_schema_input_type=Any)]],
    Field(min_length=1),
    BeforeValidator(_rejoined),
    OneOrMore,
]
Condition = Annotated[str, BeforeValidator(lambda it: str(it) if isinstance(it, int) else it)]


class Counter(Section):
    hints = {"initial": "start", "maximum": "max", "limit": "max", "reset": "each_trip"}

    start: Count = option(0, "its value as the game begins")
    max: Annotated[Count, Field(ge=1)] = option(..., "it stays from 0 to this")
    each_trip: bool = option(False, "it goes back to its start when a new trip begins")


class Rule(Section):
    hints = {
        "condition": "if",
        "then": "do",
        "effect": "do",
        "foe": "monster",
        "odds": "chance",
        "else": "write a second rule with the opposite condition",
    }

    monster: NameList = option(list, "it runs only against one of these")
    room: NameList = option(list, "it runs only in one of these")
    condition: Condition | None = option(None, "it runs only if this holds", key="if")
    chance: Chance | None = option(None, "it then runs with this chance")
    do: Steps = option(..., "assignments, commands and other rules, in order")

    @model_validator(mode="before")
    @classmethod
    def _rejoin(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return value
        entries: list[list[Any]] = []
        for key, entry in value.items():
            if entries and _is_open(entries[-1][1]) and isinstance(key, BareKey):
                entries[-1][1] += f", {key}"
            else:
                entries.append([key, entry])
        return dict(entries)

    def with_inner_rules(self, path: KeyPath) -> Iterator[tuple[KeyPath, "Rule"]]:
        yield path, self
        for index, step in enumerate(self.do):
            if isinstance(step, Rule):
                yield from step.with_inner_rules((*path, "do", index))


class HouseAction(Rule):
    hints = {"when": "while", "during": "while", "cost": "take the cost in 'do', as in morale -= 1"}

    moment: Annotated[Phase, _Words] = option(..., "choosing or fighting", key="while")


class Trigger(Rule):
    hints = {"on": "when", "while": "when", "trigger": "when", "title": "name"}

    moment: Annotated[Moment, _Words] = option(
        ..., "such as room entered or after attack", key="when"
    )
    name: Name | None = option(None, "what reports call it")


class HouseRules(Section):
    hints = {
        "resource": "counters",
        "variable": "counters",
        "event": "triggers",
        "rule": "triggers",
    }

    counters: Annotated[dict[str, Counter], Field(max_length=MAX_COUNTERS), ByName] = option(
        dict, "whole numbers to keep, as in {torches: {start: 4, max: 4}}"
    )
    actions: Annotated[dict[str, HouseAction], Field(max_length=MAX_ACTIONS), ByName] = option(
        dict, "as in {rest: {while: choosing, if: torches > 0, do: [torches -= 1, morale += 1d3]}}"
    )
    triggers: Annotated[list[Trigger], Field(max_length=MAX_TRIGGERS), OneOrMore] = option(
        list, "as in [{when: room entered, do: torches -= 1}]"
    )

    def __bool__(self) -> bool:
        return bool(self.counters or self.actions or self.triggers)

    @cached_property
    def spellings(self) -> tuple[str, ...]:
        """Of the counters, as expressions have them."""
        return tuple(map(spelling, self.counters))

    def every_rule(self) -> Iterator[tuple[KeyPath, Rule, str]]:
        """Those within others too, each with its path and its moment."""
        outer: list[tuple[KeyPath, HouseAction | Trigger]]
        outer = [(("actions", name), action) for name, action in self.actions.items()]
        outer += [(("triggers", index), trigger) for index, trigger in enumerate(self.triggers)]
        for outer_path, own in outer:
            yield from ((path, it, own.moment) for path, it in own.with_inner_rules(outer_path))

    def condition_of(self, rule: Rule) -> Term | None:
        return None if rule.condition is None else parse_condition(rule.condition, self.spellings)

    @cached_property
    def effects(self) -> frozenset[str]:
        """The commands that some rule gives, and the names that some rule sets."""
        texts = (it for _, rule, _ in self.every_rule() for it in rule.do if isinstance(it, str))
        steps = (parse_step(text, self.spellings) for text in texts)
        return frozenset(step if isinstance(step, str) else step.target for step in steps)

    def without(self, part: str, key: str | int) -> "HouseRules":
        """With one of the `actions` or `triggers` left out."""
        actions = {k: it for k, it in self.actions.items() if ("actions", k) != (part, key)}
        triggers = [it for k, it in enumerate(self.triggers) if ("triggers", k) != (part, key)]
        return self.model_construct(counters=self.counters, actions=actions, triggers=triggers)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name, counter in self.counters.items():
            with _at(("counters", name)):
                check_counter_name(name)
                if self.spellings.count(spelling(name)) > 1:
                    raise ValueError("is given twice")
            if counter.start > counter.max:
                raise LocalFault(("counters", name, "start"), f"is above its max ({counter.max})")
        for name in self.actions:
            if fold(name) in _BUILT_IN_ACTIONS:
                raise LocalFault(
                    ("actions", name), "is an action of the game's; choose another name"
                )
        for path, rule, moment in self.every_rule():
            self._check_rule(path, rule, moment)
        return self

    def _check_rule(self, path: KeyPath, rule: Rule, moment: str) -> None:
        if path.count("do") > MAX_NESTING:
            raise LocalFault(path, f"is nested deeper than the limit of {MAX_NESTING} rules")
        if rule.monster and moment not in IN_A_FIGHT:
            raise LocalFault((*path, "monster"), f"there is no foe at {moment!r}")
        if rule.room and moment == "choosing":
            raise LocalFault((*path, "room"), "the party is in no room while choosing")
        with _at((*path, "if")):
            self.condition_of(rule)
        for index, text in enumerate(rule.do):
            if isinstance(text, str):
                with _at((*path, "do", index)):
                    _check_moment(parse_step(text, self.spellings), moment)


def _check_moment(step: Assignment | str, moment: str) -> None:
    effect = step if isinstance(step, str) else step.target
    if effect in (*FOE_NAMES, "foe flees") and moment not in IN_A_FIGHT:
        raise ValueError(f"{effect} needs a fight, and there is none at {moment!r}")
    if effect == "encounter" and moment not in ("choosing", "room explored"):
        raise ValueError(f"an encounter comes while choosing or at 'room explored', not {moment!r}")


@contextmanager
def _at(path: KeyPath) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise LocalFault(path, str(error), getattr(error, "name", "")) from None
