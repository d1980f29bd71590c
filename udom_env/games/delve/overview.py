"""A Delve file at a glance. Nothing here needs Numba."""

from udom_env.engine.display import Door, Place, Summary
from udom_env.games.delve.parts import Room
from udom_env.games.delve.schema import DelveSpec


def summary(spec: DelveSpec) -> Summary:
    rooms, party = spec.rooms.values(), spec.party
    met = {room.monster for room in rooms} | set(spec.wanderers)
    return Summary(
        {
            "Party": f"{party.size} PCs, Morale {party.morale}",
            "Trips": str(spec.trips or "unlimited"),
            "Rooms": f"{len(rooms)}, of which {sum(room.keyed for room in rooms)} keyed",
            "Treasure": f"{sum(room.treasure for room in rooms)} pouches",
        },
        [f"the monster {name!r} is never met" for name in spec.monsters if name not in met],
    )


def places(spec: DelveSpec) -> list[Place]:
    return [
        Place(
            name,
            _contents(spec, room),
            [Door(other) for other in spec.map.doors[number] if other > number],
            room.entrance,
        )
        for number, (name, room) in enumerate(spec.rooms.items())
    ]


def _contents(spec: DelveSpec, room: Room) -> list[str]:
    lines = []
    if room.monster:
        monster = spec.monsters[room.monster]
        lines.append(f"{room.monster} P{monster.power} T{monster.toughness}")
    if room.obstacle:
        lines.append(f"obstacle, harm {room.obstacle.harm}")
    prizes = [f"treasure {room.treasure}"] * bool(room.treasure) + ["feat"] * room.feat
    return lines + [", ".join(prizes)] * bool(prizes)
