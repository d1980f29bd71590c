"""States packed into keys of as few words as the rules allow."""

from typing import Any

import numpy as np

from udom_env.compile.jit import kernel
from udom_env.compile.records import I32, I64, Array, Record, Vec, as_words, scalar_fields, take
from udom_env.core.game import SceneFields
from udom_env.core.ruleset import Ruleset
from udom_env.errors import GameError, TooLargeError

_LIVE = 1  # set in every packed key, which leaves the key of all zeros to stand for the end


class Field(Record):
    """Where one number lies in a state and in a key."""

    whole: I64  # a mask as wide as the field in the state
    used: I64  # a mask as wide as its largest value
    state_word: I32
    state_shift: I32
    key_word: I32
    key_shift: I32


class Packer:
    def __init__(self, rules: Ruleset, all_knowing: bool = False, merges: bool = False) -> None:
        """To one who knows everything it does not matter what was seen, so keys leave that out.

        If it `merges`, a state gets the key of its canonical form.
        """
        if rules.family and len(rules.family.training) > 1:
            raise TooLargeError(
                f"{rules.name} deals each game a hidden level. `udom generate` writes one level to "
                "solve, and `policy_value` takes one `level`"
            )
        self.rules, self.merges = rules, merges and rules.game.canonical is not None
        bounds, leaves = rules.upper_bounds, rules.mechanics.layout.leaves
        skipped = [it.path for it in leaves if it.field.is_memory and all_knowing]
        declared = {it.path: not it.dtype.shape for it in leaves}
        rows, self._names = [], []
        word, shift = 0, _LIVE.bit_length()
        for name, offset, size in scalar_fields(bounds.dtype):
            most = int.from_bytes(bounds.tobytes()[offset : offset + size], "little")
            is_declared = declared.get(name, False)  # one that must stay 0 is then checked too
            if ((width := most.bit_length()) or is_declared) and name not in skipped:
                if shift + width > 64:
                    word, shift = word + 1, 0
                rows.append(
                    (_mask(8 * size), _mask(width), offset // 8, offset % 8 * 8, word, shift)
                )
                self._names.append(name)
                shift += width
        self.words = word + 1
        self._fields = np.array(rows, Field.dtype)

    @property
    def scene(self) -> SceneFields:
        if self.rules.game.scene is None:
            raise GameError(f"{self.rules.game.name} is solved by scenes, but declares no scene")
        return self.rules.game.scene

    def pack(self, states: Array) -> Array:
        keys = np.zeros((len(states), self.words), np.int64)
        if self.merges:
            self.rules.make_canonical(states := take(states, np.arange(len(states))))
        if not _pack(self._fields, as_words(states), keys):
            raise self._past_its_bounds(states)
        return keys

    def _past_its_bounds(self, states: Array) -> GameError:
        fields = self._fields
        values = as_words(states)[:, fields["state_word"]] >> fields["state_shift"]
        name = self._names[(values & fields["whole"] & ~fields["used"]).any(axis=0).argmax()]
        return GameError(f"in {self.rules.name}, {name} goes outside the bounds that it declares")

    def unpack(self, keys: Array) -> Array:
        states = np.zeros(len(keys), self.rules.mechanics.State)
        _unpack(self._fields, np.ascontiguousarray(keys), as_words(states))
        if self.rules.family:
            states["level"] = self.rules.tables.levels[0]
        self.rules.derive(states)
        if self.merges:
            self.rules.make_canonical(states)  # which may withdraw moves by derived fields
        return states

    def mask(self, name: str) -> Array:
        """The bits of a key that hold this field, or all fields of this nested record."""
        mask = np.zeros(self.words, np.int64)
        for field, own in zip(self._fields, self._names, strict=True):
            if own == name or own.startswith(f"{name}."):
                mask[field["key_word"]] |= field["used"] << field["key_shift"]
        return mask

    def widths(self, keys: Array) -> Array:
        """How many stakes each of these states could have instead, counting its own."""
        scene = self.scene
        ceilings = self.read(keys, scene.ceiling)
        if scene.lowered_by in self._names:
            ceilings = ceilings - self.read(keys, scene.lowered_by)
        return np.where(self.read(keys, scene.stake) > 0, ceilings, 1).astype(np.int32)

    def read(self, keys: Array, name: str) -> Array:
        field = self._fields[self._names.index(name)]
        values: Array = keys[:, field["key_word"]] >> field["key_shift"] & field["used"]
        return values

    def write(self, keys: Array, name: str, values: Array) -> None:
        """Fill in a field that is zero."""
        field = self._fields[self._names.index(name)]
        keys[:, field["key_word"]] |= values << field["key_shift"]

    def only(self, keys: Array, mask: Array) -> Array:
        """The keys of the same states with every field outside the mask zeroed."""
        kept: Array = keys & mask
        kept[:, 0] |= _LIVE
        return kept


def _mask(width: int) -> int:
    return -1 if width == 64 else (1 << width) - 1


@kernel
def _pack(fields: Vec[Field], states: Any, keys: Any) -> bool:
    overflow = 0
    for row in range(len(states)):
        word, packed = 0, _LIVE
        for index in range(len(fields)):
            field = fields[index]
            if field.key_word != word:
                keys[row, word] = packed
                word, packed = field.key_word, 0
            value = states[row, field.state_word] >> field.state_shift & field.whole
            overflow |= value & ~field.used
            packed |= value << field.key_shift
        keys[row, word] = packed
    return overflow == 0


@kernel
def _unpack(fields: Vec[Field], keys: Any, states: Any) -> None:
    for row in range(len(keys)):
        for index in range(len(fields)):
            field = fields[index]
            value = keys[row, field.key_word] >> field.key_shift & field.used
            states[row, field.state_word] |= value << field.state_shift
