"""Marking code to be compiled. Numba is slow to import, so that waits for the first call."""

import linecache
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def rule(function: F) -> F:
    """Mark a function for compiled code to call. It is inlined there, and cannot allocate."""
    function.is_rule = True  # type: ignore[attr-defined]
    return function


def intrinsic(signature: F) -> F:
    """Mark a signature whose machine code `udom_env.compile.codegen` writes, by the same name."""
    signature.is_intrinsic = True  # type: ignore[attr-defined]
    return signature


@dataclass(frozen=True)
class Placeholder:
    """A global that gets its value when the rules that read it are linked."""

    name: str


class CompileFlag(Placeholder):
    """A switch for `if FLAG:` in a rule. Each set of flags is compiled apart, without the branches
    that it turns off. Those may name fields that the records then lack."""

    def __bool__(self) -> bool:
        raise TypeError(f"the flag {self.name!r} has a value only in compiled code")


@dataclass(frozen=True)
class UnderFlags:
    function: Callable[..., Any]
    flags: frozenset[CompileFlag]


def with_flags(function: F, *flags: CompileFlag) -> F:
    """A rule that is compiled with just these flags on, whichever its caller has."""
    return cast(F, UnderFlags(function, frozenset(flags)))


class Kernel:
    """A compiled function that Python calls. It cannot allocate: the caller brings the arrays.

    One that plays a game is called through `Ruleset.compiled`, which links it to that game.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    @cached_property
    def compiled(self) -> Any:
        from udom_env.compile.link import Linker

        return Linker().kernel(self.function).value

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)


def kernel(function: Callable[..., Any]) -> Kernel:
    return Kernel(function)


def unchecked(compiled: Any, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """A kernel's code for arguments of just these types. It saves the time of checking them."""
    types = tuple(map(compiled.typeof_pyval, arguments))
    return cast(Callable[..., Any], compiled.compile(types))


class RuleWriter:
    """Writes the source of a rule that a declaration implies."""

    def __init__(self, name: str, parameters: str) -> None:
        self._name, self._lines, self._depth = name, [f"def {name}({parameters}):", "    pass"], 1
        self._globals: dict[str, Any] = {"__name__": __name__}

    def name_of(self, value: Any) -> str:
        """What the source may call a rule, a flag or any other constant."""
        self._globals[name := f"_{len(self._globals)}"] = value
        return name

    def write(self, line: str) -> None:
        self._lines.append("    " * self._depth + line)

    @contextmanager
    def block(self, heading: str | None) -> Iterator[None]:
        """Lines go below the heading, if there is one."""
        if heading:
            self.write(f"{heading}:")
        self._depth += bool(heading)
        yield
        self._depth -= bool(heading)

    def finish(self) -> Callable[..., Any]:
        source, file = "\n".join(self._lines) + "\n", f"<generated {self._name} {id(self):x}>"
        linecache.cache[file] = len(source), None, source.splitlines(True), file  # for errors
        exec(compile(source, file, "exec"), self._globals)
        return rule(cast(Callable[..., Any], self._globals[self._name]))
