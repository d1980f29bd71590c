"""A game as it lies on the table, which is Delve's under fog."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from udom_env.engine.display import Board, Roll
from udom_env.engine.narration import Move
from udom_env.games.delve import display as delve
from udom_env.games.delve.state import ENTER
from udom_env.games.delve_random.known import as_in_delve, known_dungeon, room_name, way_rooms
from udom_env.games.delve_random.schema import RandomDelveSpec


def board(spec: RandomDelveSpec, state: Any) -> Board:
    """Rooms are drawn in order of discovery, so that they seldom move as more are found."""
    dungeon = known_dungeon(spec, state)
    moves = {ENTER + n: f"enter {room_name(room)}" for n, room in enumerate(way_rooms(state))}
    return delve.board(dungeon, state, order=range(len(dungeon.rooms)))._replace(moves=moves)


def rolls(spec: RandomDelveSpec, move: Move, generator: np.random.Generator) -> Iterator[Roll]:
    return delve.rolls(known_dungeon(spec, move.after), as_in_delve(move), generator)
