"""What the party knows, as a Delve file's rules, so that Delve can tell and show it."""

from functools import lru_cache
from typing import Any

from udom_env.dungeon.generating import BESTIARY
from udom_env.dungeon.stocking import HAZARDS
from udom_env.engine.bits import flags_of
from udom_env.engine.narration import Move
from udom_env.games.delve.parts import Door, Obstacle, Room
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.state import CHOOSING, ENTER
from udom_env.games.delve_random.schema import RandomDelveSpec, with_changes

_MONSTERS = (None, *(monster.name for monster in BESTIARY))
_HAZARDS = (None, *(Obstacle(**hazard._asdict()) for hazard in HAZARDS))
_UNSEEN = (0,) * 6  # an entry with nothing in it


def room_name(number: int) -> str:
    return f"room {number + 1}"


def known_dungeon(spec: RandomDelveSpec, state: Any) -> DelveSpec:
    """Rooms are named in order of discovery, and those that are unseen are empty."""
    entries = tuple(state.entries[: state.known.room_count].tolist())
    key, seen = state.level.key.tolist(), flags_of(state.seen, len(entries))
    rooms = {
        room_name(number): _room(key[entry] if seen[number] else _UNSEEN, entry == 0, entries)
        for number, entry in enumerate(entries)
    }
    return with_changes(spec.sampler(), rooms=rooms)


@lru_cache(1_024)
def _room(entry: tuple[int, ...], entrance: bool, entries: tuple[int, ...]) -> Room:
    doors, treasure, monster, trap, obstacle, feat = entry
    return Room(
        entrance=entrance,
        doors=[Door(to=room_name(n)) for n, other in enumerate(entries) if doors >> other & 1],
        treasure=treasure,
        monster=_MONSTERS[monster],
        trap=_HAZARDS[trap],
        obstacle=_HAZARDS[obstacle],
        feat=bool(feat),
    )


def way_rooms(state: Any) -> list[int]:
    return list(state.ways["room"][: state.way_count].tolist())


def as_in_delve(move: Move) -> Move:
    """With the action's number in the known dungeon, where sneaking comes after the rooms."""
    if move.action < ENTER:
        return move
    if move.before.scene.stage == CHOOSING:
        return move._replace(action=ENTER + way_rooms(move.before)[move.action - ENTER])
    return move._replace(action=ENTER + int(move.after.known.room_count))
