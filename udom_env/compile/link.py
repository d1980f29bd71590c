"""Linking rules into a kernel, and naming its cached code by all that it depends on.

Numba freezes the globals that a function reads, and its own cache misses an edit to any of them.
The linker follows them instead. It copies each rule with those globals filled in, and hashes the
rule's bytecode with their hashes. So it does not matter how or from where anything was imported.
"""

import dis
import enum
import functools
import hashlib
import inspect
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.dispatcher import Dispatcher
from numba.core.errors import NumbaError, NumbaExperimentalFeatureWarning
from numba.core.typing.templates import builtin_registry

from udom_env.compile import codegen
from udom_env.compile.cache import keep_on_disk
from udom_env.compile.jit import CompileFlag, Placeholder, UnderFlags
from udom_env.compile.pipeline import RuleCompiler
from udom_env.compile.records import dtype_of, is_record
from udom_env.errors import GameError

_SHARED = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_RULE = _SHARED | {"forceinline": True, "no_cpython_wrapper": True}
_KERNEL = _SHARED | {"nogil": True}
_LIBRARIES = {"numpy", "numba", "llvmlite", *sys.stdlib_module_names}  # Numba has its own copies
_LOAD_GLOBAL, _EXTENDED_ARG = dis.opmap["LOAD_GLOBAL"], dis.opmap["EXTENDED_ARG"]
_dispatchers: dict[str, Any] = {}  # by digest, so that games share the rules that they both use


class Linked(NamedTuple):
    value: Any  # as Numba is given it
    digest: str


class Linker:
    """`namespaces` gives each placeholder an object, whose attributes rules may read."""

    def __init__(
        self,
        flags: frozenset[CompileFlag] = frozenset(),
        namespaces: Mapping[Placeholder, object] | None = None,
    ) -> None:
        self._flags, self._namespaces = flags, namespaces or {}
        self._rules: dict[object, Linked | None] = {}  # None while it is being linked

    def kernel(self, function: Any) -> Linked:
        linked = self._function(function, _KERNEL)
        if "compile" not in vars(linked.value):
            keep_on_disk(linked.value)
            linked.value.compile = _explaining_errors(linked.value.compile)
        return linked

    def link(self, value: Any, attributes: tuple[str, ...] = ()) -> Linked:
        """`attributes` are the names that might be read from it, if it is a module."""
        if isinstance(value, CompileFlag):
            return self.link(value in self._flags)
        if isinstance(value, Placeholder):
            return self._namespace(self._namespaces[value], attributes)
        if isinstance(value, ModuleType) and not _is_library(value.__name__):
            return self._namespace(value, attributes)
        if isinstance(value, UnderFlags):
            return Linker(value.flags, self._namespaces).link(value.function)
        if isinstance(value, Dispatcher):
            return self._rule(value.py_func, value.targetoptions)
        if isinstance(value, FunctionType) and not _is_library(value.__module__):
            return self._own_function(value)
        if is_record(value):
            return self.link(dtype_of(value, self._flags))
        return Linked(value, _constant_digest(value))

    def _own_function(self, function: Any) -> Linked:
        if hasattr(function, "is_intrinsic"):
            return Linked(getattr(codegen, function.__name__), _source_digest(codegen.__name__))
        if hasattr(function, "is_rule") or function.__name__ == "<lambda>":
            return self._rule(function, _RULE)
        if any(function is known for known, _ in builtin_registry.globals):  # through `overload`
            body = self._rule(function, _RULE).digest
            return Linked(function, _digest(body, _constant_digest(function)))
        raise GameError(f"{_place(function)}: {function.__name__} is compiled, so it needs @rule")

    def _rule(self, function: Any, options: Mapping[str, Any]) -> Linked:
        if function not in self._rules:
            self._rules[function] = None
            try:
                self._rules[function] = self._function(function, options)
            except BaseException:
                del self._rules[function]
                raise
        if (linked := self._rules[function]) is None:
            raise GameError(f"{_place(function)}: {function.__name__} calls itself; write a loop")
        return linked

    def _function(self, function: Any, options: Mapping[str, Any]) -> Linked:
        codes = list(_with_inner_code(function.__code__))
        attributes = tuple(dict.fromkeys(name for code in codes for name in code.co_names))
        names = {name for code in codes for name in _global_names(code)} & set(function.__globals__)
        used = {name: self.link(function.__globals__[name], attributes) for name in sorted(names)}
        enclosed = [self.link(it.cell_contents, attributes) for it in function.__closure__ or ()]
        digest = _digest(
            [_code_summary(code) for code in codes],
            [it.digest for it in (*used.values(), *enclosed)],
            _constant_digest(function.__defaults__),
            (sorted(options.items()), numba.__version__, numba.config.BOUNDSCHECK),
        )
        if digest not in _dispatchers:
            values = {name: it.value for name, it in used.items()} | {"__name__": __name__}
            cells = tuple(CellType(it.value) for it in enclosed)
            copy = FunctionType(function.__code__, values, None, function.__defaults__, cells)
            # It names the machine code, and cached code from two processes must not share a name.
            copy.__qualname__ = f"{function.__name__.strip('<>')}_{digest}"
            pipeline = RuleCompiler if options is _RULE else None
            jit = numba.jit(**{**options, "nopython": True}, pipeline_class=pipeline)
            _dispatchers[digest] = jit(copy)
        return Linked(_dispatchers[digest], digest)

    def _namespace(self, holder: object, attributes: tuple[str, ...]) -> Linked:
        module, digests = ModuleType("linked"), {}
        for name in attributes:
            if name in vars(holder):
                others = tuple(it for it in attributes if it != name)  # modules import each other
                value, digests[name] = self.link(getattr(holder, name), others)
                setattr(module, name, value)
        return Linked(module, _digest(digests))


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)


def _global_names(code: CodeType) -> Iterator[str]:
    """As `dis.get_instructions` would give them, which is too slow for every start."""
    bytecode, high = code.co_code, 0
    for operation, low in zip(bytecode[::2], bytecode[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            yield code.co_names[(high | low) >> 1]
        high = (high | low) << 8 if operation == _EXTENDED_ARG else 0


def _code_summary(code: CodeType) -> tuple[object, ...]:
    constants = [it for it in code.co_consts if not isinstance(it, CodeType)]
    return code.co_code, code.co_names, code.co_varnames, code.co_argcount, constants


def _constant_digest(value: Any) -> str:
    if isinstance(value, tuple):
        return _digest(getattr(value, "_fields", None), *map(_constant_digest, value))
    if isinstance(value, np.ndarray):
        return _digest(value.dtype, value.shape, value.tobytes())
    if isinstance(value, enum.EnumType):
        return _digest(value.__members__)
    if isinstance(value, int | float | complex | str | bytes | enum.Enum | np.generic | np.dtype):
        return _digest(value)
    # Any other object is known by its name and by the source of the module that defines it.
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    name = getattr(value, "__name__", type(value).__name__)
    return _digest(module, name, getattr(value, "_fields", None) or _source_digest(module))


@functools.cache
def _source_digest(module: str) -> str:
    is_own = module in sys.modules and not _is_library(module)
    file = is_own and getattr(sys.modules[module], "__file__", None)
    return _digest(file and inspect.getsource(sys.modules[module]))


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES - {"__main__"}


def _place(function: Any) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


def _explaining_errors(compile_for: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def compiled(types: Any) -> Any:
        try:
            with warnings.catch_warnings():  # of a record whose first fields are those of another
                warnings.simplefilter("ignore", NumbaExperimentalFeatureWarning)
                return compile_for(types)
        except NumbaError as error:
            raise GameError(_in_brief(str(error))) from error
        except KeyError as error:  # Numba's report of a field that a record lacks
            frames = traceback.walk_tb(error.__traceback__)
            owners: list[Any] = [frame.f_locals.get("self") for frame, _ in frames]
            at = [it.loc for it in owners if getattr(it, "loc", None)][-1]
            raise GameError(f"{at.filename}, line {at.line}: there is no field {error}") from error

    return compiled


def _in_brief(message: str) -> str:
    """Numba reports a fault at each call on the way to it. The innermost comes first."""
    lines = [it.strip() for it in re.sub(r"\x1b\[\d+m", "", message).splitlines()]
    cause = next((it for it in lines if it and not it.startswith("Failed in")), "")
    place = re.search(r'File "([^"]+)", line (\d+)', message)
    where = f"{place[1]}, line {place[2]}: " if place else ""
    if "cannot be determined" in cause:
        cause = "a value has no type; Numba loses those of :=, so assign on a line of its own"
    return f"{where}this rule cannot be compiled: {cause[:300]}"
