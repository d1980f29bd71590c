"""A game's rules and records under one set of compile flags, as the engine's kernels see them."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from udom_env.compile.jit import CompileFlag, Kernel, Placeholder, rule
from udom_env.compile.records import Vec, dtype_of, in_whole_words
from udom_env.core.declarations import FlagSet, layout_of
from udom_env.core.features import Features, features_of
from udom_env.core.game import ENGINE_COUNTERS, OVER, Game
from udom_env.errors import GameError

if TYPE_CHECKING:
    from udom_env.compile.link import Linked

# In a kernel, the game that it is linked to.
game: "Mechanics" = cast("Mechanics", Placeholder("game"))
HAS_LEVELS, HAS_SCRIPTS = CompileFlag("has levels"), CompileFlag("has scripts")

BLOCK = 64  # games that are stepped together


class Mechanics:
    """`Game` says what each rule does. Get one from `mechanics_of`."""

    def __init__(self, declared: Game[Any, Any], flags: FlagSet) -> None:
        self.layout = layout_of(declared.state, flags)
        self.features = declared.features or Features(
            *(features_of(leaf, leaf.label.lower()) for leaf in self.layout.leaves)
        )
        # Each is a dtype, which kernels use as they would a record's class.
        self.State: Any = in_whole_words(dtype_of(declared.state, flags))
        names = (*(dtype_of(declared.counters, flags).names or ()), *ENGINE_COUNTERS)
        self.Counters: Any = np.dtype([(name, np.int64) for name in names], align=True)
        self.Events: Any = np.dtype([("of", self.Counters, (BLOCK,))], align=True)
        self.Rules: Any = np.dtype(
            [
                ("max_steps", np.int32),
                ("feature_count", np.int32),
                ("first_face", np.int32),  # these three place a variant's rows in a range's tables
                ("first_level", np.int32),
                ("level_count", np.int32),
                ("feature_ends", np.int32, (self.features.varying + 1,)),
                ("reward_weights", np.float64, (len(names),)),
                ("params", dtype_of(declared.params, flags)),
            ],
            align=True,
        )
        self.turn, self.act = declared.turn, declared.actions.act
        self.mark_legal, self.when_over = declared.actions.mark_legal, declared.actions.when_over
        self.case = declared.actions.case
        self.observe = self.features.observe
        self.start, self.derive = declared.start or _unchanged, declared.derive or _unchanged
        self.canonical = declared.canonical or _unchanged
        self.chance_step = declared.chance_step or _no_chance_step
        self.resample_hidden = declared.resample_hidden or _nothing_hidden
        self.scripted_action: Callable[..., int] = declared.scripted_action or _unchanged
        fields: Any = self.State.fields
        scene, offset = fields[declared.scene.record] if declared.scene else (self.State, 0)
        self.scene_words = offset // 8, (offset + scene.itemsize) // 8
        own = {HAS_LEVELS: declared.family, HAS_SCRIPTS: declared.scripts}
        self._flags = flags | {flag for flag, applies in own.items() if applies}
        self._linked: dict[tuple[Kernel, tuple[CompileFlag, ...]], Linked] = {}

    def link(self, kernel: Kernel, *flags: CompileFlag) -> "Linked":
        if (kernel, flags) not in self._linked:
            from udom_env.compile.link import Linker  # Numba is slow to import

            linker = Linker(self._flags.union(flags), {cast(Placeholder, game): self})
            self._linked[kernel, flags] = linker.kernel(kernel.function)
        return self._linked[kernel, flags]


@cache
def mechanics_of(declared: Game[Any, Any], flags: FlagSet) -> Mechanics:
    return Mechanics(declared, flags)


@rule
def legal_action_mask(params: Any, state: Any, mask: Vec[int]) -> None:
    """Fill a zeroed row."""
    game.mark_legal(params, state, mask)
    mask[game.when_over] |= game.turn(params, state) == OVER


@rule
def _unchanged(params: Any, state: Any) -> Any:
    pass


@rule
def _nothing_hidden(params: Any, state: Any, dice: Any) -> None:
    pass


@rule
def _no_chance_step(params: Any, state: Any, dice: Any, counters: Any) -> None:
    raise GameError("the game's turn gave DICE, but it declares no chance_step")
