"""The part of a dungeon under fog that the party knows, as it is drawn."""

from collections.abc import Collection, Sequence

from udom_env.engine.display import Door, Place
from udom_env.games.delve.overview import places
from udom_env.games.delve.schema import DelveSpec

UNSEEN = "unseen"


def known_places(
    spec: DelveSpec, seen: Collection[int], marked: Collection[int], first: Sequence[int]
) -> dict[int, Place]:
    """By room: the entrances, the seen rooms and what their doors lead to, nearest first.

    Or `first` gives their order. Doors count in it. The back of a one-way door looks like a wall.
    """
    whole = places(spec)
    doors = sorted(
        (sorted((room, door.to)), room, door)
        for room, place in enumerate(whole)
        for door in place.doors
        if room in seen or (door.to in seen and not door.one_way)
    )
    order = list(first or spec.map.entrances)
    for room in order:
        order += [it for ends, *_ in doors if room in ends for it in ends if it not in order]
    order += sorted({*seen, *marked}.difference(order))  # a tunnel may lead anywhere
    order += sorted({it for ends, *_ in doors for it in ends}.difference(order))
    listed: dict[int, list[Door]] = {room: [] for room in order}
    for ends, room, door in doors:
        near, far = (room, door.to) if door.one_way else ends
        listed[near].append(door._replace(to=order.index(far)))
    return {
        room: whole[room]._replace(doors=tuple(listed[room]), lines=tuple(whole[room].lines))
        if room in seen
        else Place(whole[room].name, (UNSEEN,), tuple(listed[room]), whole[room].entrance)
        for room in order
    }
