"""A position of Delve in the known dungeon, with the level and the rooms that are known."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from udom_env.api import (
    FaultAt,
    Names,
    OneOrMore,
    Whole,
    dtype_of,
    fill_bits,
    fit,
    reading,
)
from udom_env.games.meltingmoor.delve import parsing, positions
from udom_env.games.meltingmoor.delve.state import DOORS
from udom_env.games.meltingmoor.delve.state import State as DelveState
from udom_env.games.meltingmoor.generated.levels import levels_of
from udom_env.games.meltingmoor.generated.schema import RandomDelveSpec
from udom_env.games.meltingmoor.generated.state import State, flags_for
from udom_env.games.meltingmoor.generated.words import known_dungeon, room_name

_OWN_KEYS = ("level", "known")


class Position(parsing.Position):
    level: Annotated[Whole, Field(ge=0, le=2**63 - 1)]
    # In order of discovery, each room's number in the level's file.
    known: Annotated[list[Whole], OneOrMore] = Field(default=[1])


def describe(spec: RandomDelveSpec, state: State) -> dict[str, Any]:
    known = (state.entries[: state.known.room_count] + 1).tolist()
    position = positions.describe(known_dungeon(spec, state), state)
    return {"level": int(state.level.number), "known": known} | position


def parse(spec: RandomDelveSpec, data: Mapping[str, Any], state: State) -> None:
    """Fill a zeroed state. The level need not be one that these rules deal."""
    with reading(Position, data) as position:
        state.level = levels_of(spec.dungeon, range(position.level, position.level + 1))[0]
        _parse_known(spec, position, state)
    whole = np.zeros(1, dtype_of(DelveState, flags_for(spec) | {DOORS}))
    rest = position.model_dump(exclude=set(_OWN_KEYS))
    parsing.parse(known_dungeon(spec, state), rest, whole.view(np.recarray)[0])
    fit(state, whole[0])


def _parse_known(spec: RandomDelveSpec, position: Position, state: State) -> None:
    entries, count = [number - 1 for number in position.known], spec.dungeon.rooms
    if entries[:1] != [0] or len(set(entries) & set(range(count))) != len(entries):
        raise FaultAt(("known",), f"must be room numbers up to {count}, each once, with 1 first")
    names = [room_name(number) for number in range(len(entries))]
    listed = {key: getattr(position, key) for key in ("seen", "explored", "cleared", "sprung")}
    listed["room"] = [position.room] if position.room else []
    seen = {
        names.index(Names("known room", names).resolve(name, (key,)))
        for key, given in listed.items()
        for name in given
    }
    state.entries[: len(entries)], state.known.room_count = entries, len(entries)
    fill_bits(state.seen, seen)
    beside = [0]  # grows as it is read
    for entry in beside:
        if entry in entries and entries.index(entry) in seen:
            doors = int(state.level.key["doors"][entry])
            beside += [
                other for other in range(count) if doors >> other & 1 and other not in beside
            ]
    if set(beside) != set(entries):
        numbers = ", ".join(str(entry + 1) for entry in beside)
        raise FaultAt(("known",), f"with these rooms seen, it must hold just {numbers}")
