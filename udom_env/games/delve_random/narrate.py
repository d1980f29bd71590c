"""Random Delve in Delve's words."""

from collections.abc import Iterator
from typing import Any

from udom_env.engine.narration import Move
from udom_env.games.delve import narrate as delve
from udom_env.games.delve_random.known import as_in_delve, known_dungeon, room_name, way_rooms
from udom_env.games.delve_random.schema import RandomDelveSpec


def situation(spec: RandomDelveSpec, state: Any) -> str:
    ways = [f"{room_name(room)} (way {n})" for n, room in enumerate(way_rooms(state), start=1)]
    return delve.situation(known_dungeon(spec, state), state, ways)


def tell(spec: RandomDelveSpec, move: Move) -> Iterator[str]:
    return delve.tell(known_dungeon(spec, move.after), as_in_delve(move))
