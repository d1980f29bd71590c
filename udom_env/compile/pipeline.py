"""Compiling a rule only as far as LLVM's IR.

Numba would optimise each rule and make machine code of it, and again in each of its callers. A rule
is only ever inlined, so leaving all that to the kernel saves over a third of the time.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _UnemittedLibrary(JITCodeLibrary):  # type: ignore[misc]
    codegen = SimpleNamespace(set_env=lambda name, environment: None)
    is_a_pass = False  # over a block of games; the kernel is quicker if those are optimised first

    def _optimize_final_module(self) -> None:
        if self.is_a_pass:
            super()._optimize_final_module()

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class RuleCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _UnemittedLibrary(
            self.state.targetctx.codegen(), function.__qualname__
        )
        self.state.library.is_a_pass = "assume_no_overlap" in function.__code__.co_names
        return super().compile_extra(function)
