"""What the party knows, as a Delve file, so that Delve can tell and show it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from udom_env.api import Board, Move, Roll, counted, flags_of, joined
from udom_env.games.meltingmoor.delve import briefing, display, narrate
from udom_env.games.meltingmoor.delve.actions import ENTER
from udom_env.games.meltingmoor.delve.parts import Door, Obstacle, Room
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.generated.schema import RandomDelveSpec, with_changes
from udom_env.games.meltingmoor.generated.state import State
from udom_env.games.meltingmoor.maps.generating import BESTIARY, TYRANT
from udom_env.games.meltingmoor.maps.stocking import HAZARDS, WANDERERS

_MONSTERS = ([], *([monster.name] for monster in BESTIARY))
_HAZARDS = (None, *(Obstacle(**hazard._asdict()) for hazard in HAZARDS))
_UNSEEN = (0,) * 6  # an entry with nothing in it


def room_name(number: int) -> str:
    return f"room {number + 1}"


def known_dungeon(spec: RandomDelveSpec, state: State) -> DelveSpec:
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


def way_rooms(state: State) -> list[int]:
    return list(state.ways["room"][: state.way_count].tolist())


def as_in_delve(spec: RandomDelveSpec, move: Move[State]) -> Move[State]:
    """With the action's number in the known dungeon, which has a room in place of each way."""
    if (slot := move.action - ENTER) < 0:
        return move
    if slot < len(spec.ways):
        return replace(move, action=ENTER + way_rooms(move.before)[slot])
    return replace(move, action=move.action - len(spec.ways) + int(move.after.known.room_count))


def situation(spec: RandomDelveSpec, state: State) -> str:
    ways = [f"{room_name(room)} (way {n})" for n, room in enumerate(way_rooms(state), start=1)]
    return narrate.situation(known_dungeon(spec, state), state, ways)


def tell(spec: RandomDelveSpec, move: Move[State]) -> Iterator[str]:
    return narrate.tell(known_dungeon(spec, move.after), as_in_delve(spec, move))


def board(spec: RandomDelveSpec, state: State) -> Board:
    """Rooms are drawn in order of discovery, so that they seldom move as more are found."""
    dungeon = known_dungeon(spec, state)
    moves = {ENTER + n: f"enter {room_name(room)}" for n, room in enumerate(way_rooms(state))}
    return display.board(dungeon, state, order=range(len(dungeon.rooms)))._replace(moves=moves)


def rolls(
    spec: RandomDelveSpec, move: Move[State], generator: np.random.Generator
) -> Iterator[Roll]:
    return display.rolls(known_dungeon(spec, move.after), as_in_delve(spec, move), generator)


def rules(spec: RandomDelveSpec) -> Iterator[str]:
    sampler, recipe = spec.sampler(), spec.dungeon
    yield from briefing.outline(sampler)
    if spec.wandering or sampler.roams:
        yield from briefing.bestiary(sampler, WANDERERS)
    yield joined(
        f"The dungeon is new each game. It has {recipe.rooms} rooms, numbered as they are found,",
        "and no locked doors or goals. Room 1 is the entrance. Of the rest, about a third hold a",
        "monster, a sixth a trap and a sixth an obstacle. Treasure is likeliest with a monster.",
        recipe.danger and "Danger and treasure grow with depth.",
        recipe.hoard
        and f"In the deepest room, the {TYRANT.name} (Power {TYRANT.power}, Toughness "
        f"{TYRANT.toughness}) keeps {counted(recipe.hoard, 'pouch')}.",
    )


def details(spec: RandomDelveSpec, state: State) -> Iterator[str]:
    return briefing.details(known_dungeon(spec, state), state)
