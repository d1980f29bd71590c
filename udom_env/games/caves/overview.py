"""A Caves file at a glance. Nothing here needs Numba."""

from udom_env.dice.middie import pool_text
from udom_env.engine.display import Door, Place, Summary
from udom_env.files.names import counted
from udom_env.games.caves.schema import CavesSpec
from udom_env.games.caves.world import Room


def summary(spec: CavesSpec) -> Summary:
    atlas, rooms, rations = spec.atlas, spec.atlas.rooms.values(), spec.journey.rations
    ways = [len(spec.checks_in(room)) + bool(room.foe) for room in rooms]
    tunnels = sum(
        atlas.cave_of[room] < atlas.cave_of[other]
        for room, doors in enumerate(atlas.map.doors)
        for other in doors
    )
    cautions = [
        f"journey.rations ({rations}) will not last the "
        f"{counted(len(route.stretches), 'stretch')} of {name}"
        for name, route in spec.routes.items()
        if rations < len(route.stretches)
    ]
    return Summary(
        {
            "Heroes": ", ".join(spec.heroes),
            "Time": f"{counted(spec.days, 'day')} of {counted(spec.time.day, 'watch')}",
            "Caves": f"{len(atlas.caves)}, joined by {counted(len(spec.routes), 'route')} and "
            f"{counted(tunnels, 'tunnel')}; home is {atlas.caves[atlas.home]}",
            "Rooms": f"{len(rooms)}, of which {sum(bool(it.foe) for it in rooms)} with a foe and "
            f"{sum(it > 1 for it in ways)} with a choice of ways",
            "Treasure": f"{atlas.treasure:,}",
            "Shop": ", ".join(spec.home.sells) or "nothing",
        },
        cautions + ["no room holds any treasure"] * (not atlas.treasure),
    )


def places(spec: CavesSpec) -> list[Place]:
    """The rooms, and then the mouth of each cave."""
    atlas = spec.atlas
    found = [
        Place(name, contents(spec, room), [Door(it) for it in atlas.map.doors[n] if it > n])
        for n, (name, room) in enumerate(atlas.rooms.items())
    ]
    for cave, name in enumerate(atlas.caves):
        doors = [Door(room) for room in atlas.entrances[cave]]
        doors += [
            Door(atlas.mouth(far), "overland", counted(len(stretches), "stretch"))
            for (near, far), stretches in atlas.trails.items()
            if near == cave < far
        ]
        at_home = cave == atlas.home
        found.append(Place(name, ["home" if at_home else "cave mouth"], doors, entrance=at_home))
    return found


def contents(spec: CavesSpec, room: Room) -> list[str]:
    lines = [f"treasure {room.treasure}"] * bool(room.treasure) + ([room.foe] if room.foe else [])
    lines += [", ".join(room.ways)] * bool(room.ways)
    lines += [f"{way} {pool_text(pool)}" for way, pool in room.against if pool]
    return lines + [f"harm {room.harm}"] * bool(room.harm)
