"""How many states a Delve game has, estimated without listing them."""

import math

from udom_env.engine.game import Size
from udom_env.games.delve.schema import DelveSpec, Room


def estimate_size(spec: DelveSpec) -> Size:
    can_flee = "flee" not in spec.forbid
    can_go_home = can_flee or "leave" not in spec.forbid
    loops = (can_flee and spec.retreat.to == "corridor") or (spec.trips is None and can_go_home)
    endless = None
    if farm := gold_farm(spec):
        endless = (
            f"with rout.drop_gold the pouches carried are part of the state, and in {farm!r} the "
            "party can kill for pouches, retreat to the corridor and kill again without end"
        )
    maps = _first_trips(spec) + _later_trips(spec)
    morale = spec.party.morale + min(spec.advancement.max_gain, _feats(spec) / 2)
    rooms = list(spec.rooms.values())
    open_rooms = max(1, len(rooms) ** 0.5 * 0.9)
    if not loops:
        return Size(maps * (morale + open_rooms), by_scenes=True, endless=endless)
    scene = sum(_scene_states(spec, room) for room in rooms) / len(rooms)
    return Size(maps * morale * (1 + open_rooms * scene), by_scenes=False, endless=endless)


def gold_farm(spec: DelveSpec) -> str | None:
    """A room where gold that a rout would drop can be farmed for ever within one trip."""
    if not (spec.rout.drop_gold and spec.retreat.to == "corridor" and "flee" not in spec.forbid):
        return None
    reached = spec.map.ways_in(spec.impassable)
    for number, (name, room) in enumerate(spec.rooms.items()):
        for foe in [room.monster] if room.monster else spec.wanderers:
            monster = spec.monsters[foe]
            can_be_unhurt = 0 in spec.milton_die or monster.power == 0
            if number in reached and room.obstacle and monster.pouches and can_be_unhurt:
                return name
    return None


def _feats(spec: DelveSpec) -> int:
    return spec.advancement.feat * sum(room.feat for room in spec.rooms.values())


def _first_trips(spec: DelveSpec) -> float:
    """Maps on a trip with nothing cleared before: one for each connected set of rooms."""
    return _count_maps(spec)[0]


def _later_trips(spec: DelveSpec) -> float:
    explored, pairs = _count_maps(spec)
    remembers = spec.exit.reset_rooms and not spec.exit.restock
    trips, size = spec.trips, spec.party.size
    # Each later trip comes in one version for each possible number of dead.
    versions = sum(min(trip, size) for trip in range(2, trips + 1)) if trips else size
    if spec.exit.restock:
        versions *= 1 + min(spec.advancement.max_gain, _feats(spec))
    return versions * (pairs if remembers else explored)


def _count_maps(spec: DelveSpec) -> tuple[float, float]:
    """The number of explored sets, and of such sets paired with what earlier trips cleared.

    Counted exactly on a spanning tree. Each loop in the map adds about a third.
    """
    impassable, rooms = spec.impassable, list(spec.rooms.values())
    before = spec.map.ways_in(impassable)
    keys = [None, *before]
    explored, cleared, pairs = (dict.fromkeys(keys, 1.0) for _ in range(3))
    for room, parent in reversed(before.items()):
        if room not in impassable:
            cleared_only = cleared[room] + rooms[room].keyed
            explored[parent] *= explored[room] + 1
            cleared[parent] *= cleared_only
            pairs[parent] *= pairs[room] + cleared_only
    doors = sum(map(len, spec.map.doors)) / 2 + len(spec.map.entrances)
    with_loops = math.pow(4 / 3, min(doors - len(rooms), len(rooms)))
    subsets = 2.0 ** len(before)
    return min(explored[None] * with_loops, subsets), min(pairs[None] * with_loops, subsets**1.6)


def _scene_states(spec: DelveSpec, room: Room) -> float:
    """States inside a room, for each point of Morale. A room is cleared about half of the time."""
    stages = 3 if spec.retreat.before_strike else 2

    def fight(name: str) -> float:
        monster, limits = spec.monsters[name], spec.maneuver
        powers = monster.power + limits.max_rise - limits.min_power + 1
        return stages * monster.toughness * (1 if "maneuver" in spec.forbid else powers)

    wandering = sum(map(fight, spec.wanderers))
    return 4 + ((wandering + fight(room.monster)) / 2 if room.monster else wandering)
