"""A Caves file at a glance, and how many states it has."""

import math

from udom_env.api import Door, Place, Size, Summary, counted
from udom_env.dice.middie import pool_text
from udom_env.games.udom.caves.schema import CavesSpec
from udom_env.games.udom.caves.world import WAYS, Room
from udom_env.games.udom.crossing.overview import journey_states
from udom_env.games.udom.hero.character import Build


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
    if not atlas.treasure:
        cautions.append("no room holds any treasure")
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
        cautions,
    )


def places(spec: CavesSpec) -> list[Place]:
    """The rooms, and then the mouth of each cave."""
    atlas = spec.atlas
    found = [
        Place(name, _contents(room), [Door(it) for it in atlas.map.doors[n] if it > n])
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


def _contents(room: Room) -> list[str]:
    lines = [
        f"treasure {room.treasure}" if room.treasure else None,
        room.foe,
        ", ".join(room.ways),
        *(f"{way} {pool_text(pool)}" for way, pool in room.against if pool),
        f"harm {room.harm}" if room.harm else None,
    ]
    return [line for line in lines if line]


_MOVES_A_ROUND = 8
_SHARE_REACHED = 0.25


def estimate_size(spec: CavesSpec) -> Size:
    atlas, stock = spec.atlas, spec.stock
    hoards = sum(room.treasure > 0 for room in atlas.rooms.values())
    largest = max(len(cave.rooms) for cave in spec.caves.values())
    explored = 1.5 ** (largest if spec.exit.reset_rooms else len(atlas.rooms))
    carried = min(2**hoards, atlas.treasure + 1) ** 0.5 if len(atlas.caves) > 1 else 1
    purses = min(spec.most_purse + 1, 4 ** len(stock.wares)) * 2 ** len(stock.wares)
    gel = spec.journey.tins + 1 if atlas.trails and spec.slate else 1
    world = (spec.watches + 1) * 2**hoards * explored * carried * purses * gel
    heroes = sum(_lessons(spec, it) * _places(spec, it) for it in stock.builds.values())
    return Size(_SHARE_REACHED * world * heroes, by_scenes=False)


def _places(spec: CavesSpec, hero: Build) -> float:
    """Where a hero can be, and how hurt."""
    atlas, rooms = spec.atlas, spec.atlas.rooms.values()
    foes = [spec.foes[room.foe] for room in rooms if room.foe]
    fights = sum((it.hp + spec.armor_of(it).hp) * len(it.tactic) * _MOVES_A_ROUND for it in foes)
    hurt = not all(room.is_safe for room in rooms) or atlas.trails
    health = spec.hp_of(hero) + spec.armor_of(hero).hp if hurt else 1
    journeys = sum(journey_states(spec, hero, it.values()) for it in atlas.trails.values())
    return health * (len(atlas.caves) + len(rooms) + fights) + journeys


def _lessons(spec: CavesSpec, hero: Build) -> float:
    """The ranks, points and abilities that a hero can come to have."""
    atlas, learning = spec.atlas, spec.learning
    tried: set[str | None] = {
        WAYS[way] for it in atlas.rooms.values() for way in spec.checks_in(it)
    }
    tried |= {"stealth", "chase", "hardship"} if atlas.trails else set()
    unlimited = {"social", "chase", spec.skill_for(hero, "combat")} if atlas.foes else set()
    counts = []
    for skill in filter(None, tried | unlimited):
        failures = spec.watches if spec.time.retry and skill not in unlimited else math.inf
        ranks = min(learning.max_rank - hero.ranks.get(skill, 0), math.sqrt(2 * failures))
        abilities = spec.styles[skill].abilities if skill in spec.styles else ()
        counts.append((ranks + 1) * (min(learning.max_points, failures) + 1) * 2 ** len(abilities))
    return math.prod(sorted(counts))  # a set's order would change the rounding
