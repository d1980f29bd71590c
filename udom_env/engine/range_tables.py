"""The tables of a range's variants, side by side, in the form that compiled code reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from udom_env.engine.game import Tables
from udom_env.engine.records import Array


class RangeTables(NamedTuple):
    """All but `deals` and `faces` have one row for each variant. A span is a slice of those."""

    levels: Array
    deals: Array
    deal_spans: Array
    faces: Array
    face_spans: Array
    rescaling: Array  # factors that put the game's own features into the common units
    shown: Array  # the features that follow them


def stack(tables: Sequence[Tables], rescaling: Array, shown: Array) -> RangeTables:
    kind = tables[0].rules.dtype
    levels = np.concatenate([it.rules.view(np.uint8) for it in tables]).view(kind)
    deals, faces = _shared([it.deals for it in tables]), _shared([it.faces for it in tables])
    return RangeTables(levels, *deals, *faces, rescaling, shown)


def _shared(parts: Sequence[Array]) -> tuple[Array, Array]:
    """The parts end to end, with equal ones kept once, and the span of each."""
    kept: list[Array] = []
    spans: dict[bytes, tuple[int, int]] = {}
    rows, stop = [], 0
    for part in parts:
        if (content := part.tobytes()) not in spans:
            spans[content] = stop, stop + len(part)
            kept.append(part)
            stop += len(part)
        rows.append(spans[content])
    return np.concatenate(kept, dtype=parts[0].dtype), np.array(rows, np.int64)
