"""From a file's house rules to the statements that `running` carries out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from udom_env.api import DiceTables, Distribution, KeyPath, LocalFault, Names, coin, pools
from udom_env.games.meltingmoor.delve.house import records as code
from udom_env.games.meltingmoor.delve.house.language import (
    COMMANDS,
    Assignment,
    Term,
    joined_by,
    number,
    parse_step,
    spelling,
)
from udom_env.games.meltingmoor.delve.house.schema import IN_A_FIGHT, MOMENTS, Rule
from udom_env.games.meltingmoor.limits import MAX_OPERATIONS, MAX_POWER, MAX_STATEMENTS, MAX_TRIPS

if TYPE_CHECKING:
    from udom_env.games.meltingmoor.delve.schema import DelveSpec

# The solver lists every way that one move's rolls can fall, so a long run of them is split.
MAX_OUTCOMES, _ROLLS_IN_A_MOVE = 4_096, 12
_LARGEST_VALUE = 2**62


@dataclass
class _Statement:
    kind: int
    target: int
    start: int
    stop: int
    dice: Distribution | None
    otherwise: int = 0


class Assembly:
    """Raises LocalFault for a monster or a room that the file lacks, and for rules too large."""

    def __init__(self, spec: "DelveSpec") -> None:
        self._spec, self._rules = spec, spec.house_rules
        self._variables = [*code.VARIABLES, *[""] * code.MAX_ROLLS, *self._rules.spellings]
        self._path: KeyPath = ()
        self._moment, self._outcomes, self._rolls, self._most_milton = "", 1, 0, 0
        self.statements: list[_Statement] = []
        self.operations: list[tuple[int, int]] = []
        self.entries, self.actions = [0] * len(MOMENTS), list[int]()
        self.read_in_fights, self.rooms_named_in_fights = {"full_morale"}, set[int]()
        self._emit(code.PAUSE)  # so that 0 can stand for no statement
        for name, action in self._rules.actions.items():
            self.actions.append(self._list(action.moment, {("actions", name): action}))
        for place, moment in enumerate(MOMENTS):
            triggers = enumerate(self._rules.triggers)
            rules = {("triggers", n): rule for n, rule in triggers if rule.moment == moment}
            self.entries[place] = self._list(moment, rules) if rules else 0

    def fill(self, program: code.Program, dice: DiceTables) -> None:
        counters = self._rules.counters.values()
        tables = [dice.add(own.dice) if own.dice else 0 for own in self.statements]
        rows = zip(self.statements, tables, strict=True)
        columns: dict[str, list[Any]] = {
            "entries": self.entries,
            "actions": self.actions,
            "starts": [counter.start for counter in counters],
            "limits": [counter.max for counter in counters],
            "each_trip": [counter.each_trip for counter in counters],
            "needed_in_fights": [
                name in self.read_in_fights for name in code.VARIABLES[: code.FACTS]
            ],
            "milton": list(map(dice.add, pools(self._spec.milton_die, self._most_milton))),
            "statements": [(s.kind, s.target, s.start, s.stop, s.otherwise, n) for s, n in rows],
            "operations": self.operations,
        }
        for field, values in columns.items():
            if values:
                program[field][: len(values)] = values
        program.action_count = len(self.actions)

    def _list(self, moment: str, rules: Mapping[Any, Rule]) -> int:
        """All that runs at one moment. Returns its first statement."""
        first, self._moment, self._outcomes, self._rolls = len(self.statements), moment, 1, 0
        for path, rule in rules.items():
            self._rule(rule, ("house_rules", *path))
        self._emit(code.FINISH, MOMENTS.index(moment))
        return first

    def _rule(self, rule: Rule, path: KeyPath) -> None:
        self._path = path
        tests = [self._emit(code.IF, expression=self._guard(rule))]
        skipped = self._outcomes, self._rolls
        if rule.chance is not None:
            self._make_room_for([2])
            tests.append(self._emit(code.CHANCE, dice=coin(rule.chance)))
            skipped = max(skipped[0], self._outcomes), max(skipped[1], self._rolls)
        for index, step in enumerate(rule.do):
            if isinstance(step, Rule):
                self._rule(step, (*path, "do", index))
            else:
                self._path = (*path, "do", index)
                self._step(parse_step(step, self._rules.spellings))
        for test in tests:
            test.otherwise = len(self.statements)
        # A jump may pass over a pause, and so bring along the rolls from before it.
        self._outcomes, self._rolls = max(self._outcomes, skipped[0]), max(self._rolls, skipped[1])

    def _guard(self, rule: Rule) -> Term:
        """The monster, the room and the condition, as one expression."""
        tests = []
        for kind, known in (("monster", [*self._spec.monsters]), ("room", [*self._spec.rooms])):
            names, path = Names(kind, known), (*self._path, kind)
            places = sorted(
                {known.index(names.resolve(name, path)) for name in getattr(rule, kind)}
            )
            if places:
                current = Term("name", value=f"the {kind}")
                matches = [Term("==", (current, number(1 + place))) for place in places]
                tests.append(joined_by("or", matches))
            if kind == "room" and self._moment in IN_A_FIGHT:
                self.rooms_named_in_fights.update(places)
        if condition := self._rules.condition_of(rule):
            tests.append(condition)
        return joined_by("and", tests or [number(1)])

    def _step(self, step: Assignment | str) -> None:
        if isinstance(step, str):
            self._make_room_for([len(self._spec.monsters)] if step == "encounter" else [])
            self._emit(code.ENCOUNTER + COMMANDS.index(step))
            return
        rolls = [term for term in step.value.walk() if term.kind in ("dice", "milton")]
        outcomes = [1 + self._largest(term) for term in rolls]
        if len(rolls) > code.MAX_ROLLS or math.prod(outcomes) > MAX_OUTCOMES:
            raise LocalFault(self._path, "rolls too many dice at once; split it into several steps")
        self._make_room_for(outcomes)
        self._emit(code.SET, self._variables.index(step.target), self._rolled(step.value, []))

    def _rolled(self, term: Term, done: list[Term]) -> Term:
        """The term with each roll made by a statement of its own, and read from a variable."""
        if term.kind not in ("dice", "milton"):
            return term._replace(operands=tuple(self._rolled(own, done) for own in term.operands))
        target = code.FIRST_ROLL + len(done)
        done.append(term)
        if term.kind == "dice":
            self._emit(code.ROLL, target, dice=term.value.distribution())
        else:
            self._most_milton = max(self._most_milton, self._milton_count(term))
            self._emit(code.MILTON, target, term.operands[0])
        return Term("name", value=target)

    def _make_room_for(self, rolls: list[int]) -> None:
        is_full = self._outcomes * math.prod(rolls) > MAX_OUTCOMES
        if is_full or self._rolls + len(rolls) > _ROLLS_IN_A_MOVE:
            self._emit(code.PAUSE)
            self._outcomes, self._rolls = 1, 0
        self._outcomes, self._rolls = self._outcomes * math.prod(rolls), self._rolls + len(rolls)

    def _emit(
        self,
        kind: int,
        target: int = 0,
        expression: Term | None = None,
        dice: Distribution | None = None,
    ) -> _Statement:
        start = len(self.operations)
        for term in expression.walk() if expression else ():
            value = term.value or 0
            if isinstance(value, str):
                if self._moment in IN_A_FIGHT:
                    self.read_in_fights.add(value)
                value = self._variables.index(value)
            self.operations.append((code.OPERATORS.index(term.kind), value))
        self.statements.append(_Statement(kind, target, start, len(self.operations), dice))
        if len(self.statements) > MAX_STATEMENTS or len(self.operations) > MAX_OPERATIONS:
            limit = f"{MAX_STATEMENTS} steps and {MAX_OPERATIONS:,} terms"
            raise LocalFault(self._path, f"with this, the house rules pass the limit of {limit}")
        if expression:
            self._largest(expression)
        return self.statements[-1]

    def _milton_count(self, term: Term) -> int:
        return min(self._largest(term.operands[0]), MAX_POWER)

    def _largest(self, term: Term) -> int:
        """A bound on its size, whichever its sign."""
        sizes = [self._largest(operand) for operand in term.operands]
        match term.kind:
            case "number":
                size = int(term.value)
            case "name":
                size = self._most_of(term.value)
            case "dice":
                size = term.value.dice * term.value.sides
            case "milton":
                size = min(sizes[0], MAX_POWER) * max(self._spec.milton_die)
            case "+" | "-":
                size = sum(sizes)
            case "*":
                size = math.prod(sizes)
            case "//":
                size = -(-sizes[0] // sizes[1])
            case "min" | "max":
                size = max(sizes)
            case _:
                size = 1
        if size > _LARGEST_VALUE:
            raise LocalFault(self._path, "could come to a number too large to hold")
        return size

    def _most_of(self, variable: str | int) -> int:
        spec = self._spec
        limits: dict[str | int, int] = {
            **dict.fromkeys(("morale", "full_morale"), spec.morale_cap),
            **dict.fromkeys(("power", "listed_power"), spec.highest_power + 1),
            **dict.fromkeys(("toughness", "listed_toughness"), spec.highest_toughness),
            **{"blunt": MAX_POWER, "alive": spec.party.size, "trips_left": spec.trips or MAX_TRIPS},
            **{spelling(name): counter.max for name, counter in self._rules.counters.items()},
        }
        return limits.get(variable, MAX_OUTCOMES)
