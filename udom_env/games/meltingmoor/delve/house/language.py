"""The expressions and steps of house rules, from text to trees. Nothing is ever run as Python.

Python's parser only reads the text, and each node of its tree must be one of those listed here.
"""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from udom_env.api import MAX_COUNT, DiceSum, LocalFault, fold, suggest
from udom_env.games.meltingmoor.limits import MAX_DICE, MAX_OPERATIONS, MAX_SIDES

MAX_LENGTH = 300  # characters
MAX_DEPTH = 24

FOE_NAMES = ("power", "toughness", "blunt")  # which can be set only in a fight
READ_ONLY = ("full_morale", "trips_left", "alive", "listed_power", "listed_toughness")
NAMES = ("morale", *FOE_NAMES, *READ_ONLY, "pouches")
COMMANDS = ("encounter", "foe flees", "end trip")
WORDS = ("and", "or", "not", "min", "max", "milton", "true", "false")

_OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.And: "and", ast.Or: "or"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}
_TYPESET = str.maketrans(
    {"≤": "<=", "≥": ">=", "≠": "!=", "\N{MULTIPLICATION SIGN}": "*"}
    | dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}", "-")
)
_ASSIGNMENT = re.compile(r"([^-+*/=<>!()]+?) ?([-+]?=)(?!=) ?(.*)")
_DICE = re.compile(r"[0-9]*d[0-9]+")
_LANGUAGE = "whole numbers, names, + - * //, brackets, min, max, comparisons, and, or and not"


class Term(NamedTuple):
    """A `number`, a `name`, `dice`, or an operator such as `+` or `milton` with its operands."""

    kind: str
    operands: tuple["Term", ...] = ()
    value: Any = None

    def walk(self) -> Iterator["Term"]:
        """Operands come before their operator."""
        for operand in self.operands:
            yield from operand.walk()
        yield self

    @property
    def rolls(self) -> bool:
        return any(it.kind in ("dice", "milton") for it in self.walk())


class Assignment(NamedTuple):
    target: str
    value: Term  # for pouches, what is added


def number(value: int) -> Term:
    return Term("number", value=value)


def joined_by(operator: str, terms: Sequence[Term]) -> Term:
    return reduce(lambda left, right: Term(operator, (left, right)), terms)


def spelling(name: str) -> str:
    return fold(name).replace(" ", "_")


def check_counter_name(name: str) -> None:
    words = spelling(name).split("_")
    if not (all(map(str.isalnum, words)) and words[0][0].isalpha()):
        raise ValueError(
            "a counter's name has only letters, digits and spaces, with a letter first"
        )
    is_taken = spelling(name) in map(spelling, (*NAMES, *COMMANDS))
    if is_taken or any(it in WORDS or _DICE.fullmatch(it) for it in words):
        raise ValueError("already means something in an expression; choose another name")


@lru_cache(4_096)
def parse_condition(text: str, counters: tuple[str, ...]) -> Term:
    """Raises ValueError, as `parse_step` does. Counters are named as `spelling` gives them."""
    if (condition := _Parser(counters).parse(_tidied(text))).rolls:
        raise ValueError("a condition cannot roll dice; give the rule a chance instead")
    return condition


@lru_cache(4_096)
def parse_step(text: str, counters: tuple[str, ...]) -> Assignment | str:
    """An assignment, or the name of a command."""
    if (command := (text := _tidied(text)).replace("_", " ")) in COMMANDS:
        return command
    if not (parts := _ASSIGNMENT.fullmatch(text)):
        raise ValueError(
            f"{text[:60]!r} is not a step; write an assignment with =, += or -=, "
            f"or one of: {', '.join(COMMANDS)}"
        )
    parser, target, sign = _Parser(counters), spelling(parts[1]), parts[2][:-1]
    parser.check_name(target)
    if target in READ_ONLY:
        raise ValueError(f"{target} can be read, but not set")
    if target == "pouches" and sign != "+":
        raise ValueError("pouches can only be gained, as in pouches += 1")
    value = parser.parse(parts[3])
    if sign and target != "pouches":
        value = Term(sign, (Term("name", value=target), value))
    return Assignment(target, value)


def _tidied(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"has more than the limit of {MAX_LENGTH} characters")
    return fold(text).translate(_TYPESET)


class _Parser:
    def __init__(self, counters: Sequence[str]) -> None:
        self._names = sorted((*NAMES, *counters), key=len, reverse=True)
        self._atoms: list[Term] = []

    def check_name(self, name: str) -> None:
        if name not in self._names:
            hint = suggest(name, self._names)
            raise LocalFault((), f"{name!r} is not a counter or a known name; {hint}", name)

    def parse(self, text: str) -> Term:
        if stray := re.search(r"[^\w +\-*/()<>=!,]", text):
            raise ValueError(f"{stray[0]!r} is not in the language, which has {_LANGUAGE}")
        names = "|".join(name.replace("_", "[_ ]") for name in self._names)
        source = re.sub(rf"(?:{names})\b|\w+", self._stand_in, text)
        try:
            with warnings.catch_warnings(action="ignore"):
                return self._term(ast.parse(source, mode="eval").body, 0)
        except (SyntaxError, MemoryError, RecursionError):
            is_equals = re.search(r"(?<![<>=!])=(?!=)", text)
            hint = "compare with ==" if is_equals else "check its brackets and operators"
            raise ValueError(f"{text[:60]!r} cannot be read; {hint}") from None

    def _stand_in(self, found: re.Match[str]) -> str:
        """Each number, die and name becomes `_0`, `_1` and so on, so Python reads none of them."""
        word = spelling(found[0])
        if word in ("true", "false"):
            atom = number(int(word == "true"))
        elif word in WORDS:
            return word
        elif word.isascii() and word.isdigit():
            if (atom := number(int(word))).value > MAX_COUNT:
                raise ValueError(f"a number may be at most {MAX_COUNT:,}")
        elif _DICE.fullmatch(word):
            atom = Term("dice", value=DiceSum.parse(word, MAX_DICE, MAX_SIDES, 0))
        elif word == "pouches":
            raise ValueError("pouches cannot be read; keep a counter of your own")
        else:
            self.check_name(word)
            atom = Term("name", value=word)
        self._atoms.append(atom)
        return f"_{len(self._atoms) - 1}"

    def _term(self, node: ast.expr, depth: int) -> Term:
        if depth > MAX_DEPTH:
            raise ValueError(f"is nested deeper than the limit of {MAX_DEPTH} operators")

        def terms(*nodes: ast.expr) -> tuple[Term, ...]:
            return tuple(self._term(it, depth + 1) for it in nodes)

        match node:
            case ast.Name(name) if name[0] == "_":
                return self._atoms[int(name[1:])]
            case ast.UnaryOp(ast.Not(), operand):
                return Term("==", (*terms(operand), number(0)))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return Term(
                    "-" if isinstance(sign, ast.USub) else "+", (number(0), *terms(operand))
                )
            case ast.BinOp(_, ast.Div(), _):
                raise ValueError("numbers are whole, so divide with //, which rounds down")
            case ast.BinOp(left, ast.FloorDiv(), right):
                if (divisor := terms(right)[0]).kind != "number" or divisor.value == 0:
                    raise ValueError("can divide only by a number above 0")
                return Term("//", (*terms(left), divisor))
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return Term(_OPERATORS[type(operator)], terms(left, right))
            case ast.BoolOp(logic, operands):
                return joined_by(_OPERATORS[type(logic)], terms(*operands))
            case ast.Compare(first, tests, others) if set(map(type, tests)) <= _OPERATORS.keys():
                sides = terms(first, *others)
                if any(side.rolls for side in sides[1:-1]):
                    raise ValueError("dice cannot stand between two comparisons")
                # A middle side is repeated, so nested chains double in size at each level.
                if any(len(list(side.walk())) > MAX_OPERATIONS for side in sides[1:-1]):
                    raise ValueError(f"has more than the limit of {MAX_OPERATIONS:,} terms")
                pairs = [Term(_OPERATORS[type(it)], sides[n : n + 2]) for n, it in enumerate(tests)]
                return joined_by("and", pairs)
            case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as operands, []):
                return joined_by(name, terms(*operands))
            case ast.Call(ast.Name("milton"), [count], []):
                if (counts := terms(count))[0].rolls:
                    raise ValueError("the number of Milton Dice cannot itself be rolled")
                return Term("milton", counts)
            case ast.Call(ast.Name("min" | "max" | "milton")):
                raise ValueError("min and max take two numbers or more, and milton takes one")
        raise ValueError(f"is not in the language, which has {_LANGUAGE}")
