"""How many states a Delve game has, estimated without listing them."""

import math

from udom_env.api import MAX_STEPS, Size
from udom_env.games.meltingmoor.delve.forgetting import Forgets, when_forgetting_is_exact
from udom_env.games.meltingmoor.delve.merged_size import COUNTLESS, merged_maps
from udom_env.games.meltingmoor.delve.parts import Door, Room
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.maps.map import Step

_FLAT_HANDICAP = 10  # it must look this much smaller to be chosen, as its estimate is rougher
_IN_LOOPS = 2.5  # a party that can come back meets each map at more levels of Morale
_COUNTLESS_PARTIES = 1e30  # as COUNTLESS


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
    rooms = list(spec.rooms.values())
    harmful = {number for number, room in enumerate(rooms) if _can_hurt(spec, room)}
    can_be_hurt = bool(harmful) or (
        any(spec.milton_die) and any(it and it.harm for it in spec.numbered_obstacles)
    )
    trips = _trip_versions(spec, can_go_home, can_die=can_be_hurt)
    (impassable, _), (between, inside) = shut_to_tricks(spec), _growth(spec)
    maps, unhurt = (
        _maps(spec, impassable | spec.goals | also, trips) * between for also in (set(), harmful)
    )
    morale = spec.party.morale + min(spec.advancement.max_gain, _feats(spec) / 2)
    levels = max(morale / math.gcd(*spec.milton_die), 1) if can_be_hurt else 1
    open_rooms, scene = _open_rooms(spec), sum(_scene_states(spec, it) for it in rooms) / len(rooms)
    choosing = unhurt + (maps - unhurt) * levels
    flat = choosing + (choosing + unhurt * levels / 2) * open_rooms * scene / 2
    # A scene is listed from every Morale, so each map comes with every Morale, reachable or not.
    by_scenes, scenes = maps * (morale + open_rooms), _listed_scenes(spec) * morale * inside / 2
    if (forgets := when_forgetting_is_exact(spec)).on_last_trip:
        share = min(_merged(spec, forgets, trips, can_be_hurt) * between / maps, 1)
        flat, by_scenes = flat * share, by_scenes * share
    flat, by_scenes = flat * _house_growth(spec), (by_scenes + scenes) * _house_growth(spec)
    if loops or by_scenes > _FLAT_HANDICAP * flat:
        return Size(flat * (_IN_LOOPS if loops else 1), by_scenes=False, endless=endless)
    return Size(by_scenes, by_scenes=True, endless=endless)


def _merged(spec: DelveSpec, forgets: Forgets, later_trips: float, can_die: bool) -> float:
    """As `_maps`, with spent rooms forgotten on the trips that allow it."""
    impassable, shut = shut_to_tricks(spec)
    blocked = impassable | spec.goals
    merged = merged_maps(spec, blocked | _deadly(spec), shut)
    last = min(spec.trips, 1 + can_die * (spec.party.size - 1)) if spec.trips else 0
    if spec.trips == 1:
        return merged.first
    middle = max(later_trips - last, 0)
    on_last = merged.last * (last if spec.has_mutants else min(last, 1))
    if forgets.earlier:
        return merged.first + middle * merged.middle + on_last
    return _maps(spec, blocked, middle) + on_last


def _house_growth(spec: DelveSpec) -> float:
    """A counter tends to move with the rest of the state, so it adds less than all its values."""
    counters = spec.house_rules.counters.values()
    growth = math.prod(min(1 + it.max, 10 * len(spec.rooms)) ** 0.6 for it in counters)
    return float(growth * (2 if spec.house_rules.triggers else 1))


def gold_farm(spec: DelveSpec) -> str | None:
    """A room where gold that a rout would drop can be farmed for ever within one trip."""
    if not (spec.rout.drop_gold and spec.retreat.to == "corridor" and "flee" not in spec.forbid):
        return None
    reached = reach(spec, spec.endings | _deadly(spec))
    for number, (name, room) in enumerate(spec.rooms.items()):
        for foe in spec.foes_in(room):
            monster = spec.monsters[foe]
            can_be_unhurt = 0 in spec.milton_die or monster.power == 0
            can_leave_unfinished = room.obstacle or foe in room.monster[:-1]
            if number in reached and can_leave_unfinished and monster.pouches and can_be_unhurt:
                return name
    return None


def most_carried(spec: DelveSpec) -> int:
    """A bound on the pouches that a rout could drop."""
    if not spec.rout.drop_gold:
        return 0
    if spec.house_rules:
        return 2**51  # they may pay, heal or bring monsters without end
    kills = len(spec.rooms)
    if gold_farm(spec):
        kills = MAX_STEPS
    elif spec.retreat.to == "corridor":
        kills += 2 * spec.morale_cap  # each repeated kill costs Morale, and feats give some back
        kills += _most_spared(spec)
    return spec.treasure + spec.largest_purse * kills


def _most_spared(spec: DelveSpec) -> int:
    """A bound on the blows that tricks and rooms can prevent or make good in one trip."""
    kit, rooms = spec.kit, [room.effects for room in spec.rooms.values() if room.effects]
    tricks = sum(kit.most_uses[name] * (1 + it.restore) for name, it in kit.tricks.items())
    return tricks * (2 + len(rooms)) + sum(room.restore for room in rooms)


def _deadly(spec: DelveSpec) -> set[int]:
    """The rooms whose monster's first strike always routs the party."""
    most = min(spec.morale_cap, spec.party.morale + _feats(spec))
    return {
        number
        for number, room in enumerate(spec.rooms.values())
        if room.monster
        and not spec.has_guard(room)
        and not spec.house_rules
        and spec.monsters[room.monster[0]].power * min(spec.milton_die) >= most
    }


def _can_hurt(spec: DelveSpec, room: Room) -> bool:
    rises = spec.maneuver.backfire and spec.maneuver.max_rise and "maneuver" not in spec.forbid
    strikes = any(spec.monsters[foe].power or rises for foe in spec.foes_in(room))
    harms = any(it and it.harm for it in (room.obstacle, room.trap))
    return any(spec.milton_die) and (strikes or harms)


def _feats(spec: DelveSpec) -> int:
    return spec.advancement.feat * sum(room.feat for room in spec.rooms.values())


def _gains(spec: DelveSpec) -> int:
    """How many times full Morale can rise."""
    most = spec.advancement.max_gain if spec.exit.restock and spec.trips != 1 else _feats(spec)
    return (
        math.ceil(min(spec.advancement.max_gain, most) / spec.advancement.feat)
        if _feats(spec)
        else 0
    )


def _trip_versions(spec: DelveSpec, can_go_home: bool, can_die: bool) -> float:
    """How many trips after the first the state tells apart, by trips left, dead and gains."""
    deaths = spec.party.size - 1 if can_die else 0
    if not can_go_home:
        versions = min(deaths, spec.trips - 1) if spec.trips else deaths
    elif spec.trips:
        versions = sum(1 + min(earlier, deaths) for earlier in range(1, spec.trips))
    else:
        versions = 1 + deaths
    return versions * (1 + _gains(spec) * spec.exit.restock)


def _maps(spec: DelveSpec, blocked: set[int], later_trips: float) -> float:
    """Sets of explored rooms on every trip, paired on later ones with what was cleared before.

    Counted exactly on a spanning tree. Each loop in the map adds about a third.
    """
    rooms, blocked = list(spec.rooms.values()), blocked | _deadly(spec)
    before = spec.map.ways_in(blocked, shut_to_tricks(spec)[1])
    doors = {frozenset(doorway.steps[0]): doorway.door for doorway in spec.doorways}
    keys = [None, *before]
    explored, cleared, pairs = (dict.fromkeys(keys, 1.0) for _ in range(3))
    for room, parent in reversed(before.items()):
        door = doors.pop(frozenset((-1 if parent is None else parent, room)), None)
        # Short of a room, its door can be found, missed or breached, and its trap sprung.
        marks, missed = _marks(door) + bool(rooms[room].trap), bool(door and door.secret)
        through = 0 if room in blocked else 1 + spec.has_guard(rooms[room])
        cleared_only = cleared[room] * through + (rooms[room].keyed or not through) + marks
        explored[parent] *= explored[room] * through + 1 + marks + missed
        cleared[parent] *= cleared_only
        pairs[parent] *= pairs[room] * through + cleared_only + missed
    passable = before.keys() - blocked
    links = sum(other in passable for room in passable for other in spec.map.doors[room]) / 2
    links += len(passable.intersection(spec.map.entrances))
    with_loops = math.pow(4 / 3, min(links - len(passable), len(passable)))
    for ends, door in doors.items():
        with_loops *= 1 + _marks(door) * bool(ends & passable)
    subsets = math.inf if spec.extended else 2.0 ** len(passable)
    first = min(explored[None] * with_loops, subsets, COUNTLESS)
    remembers = spec.exit.reset_rooms and not spec.exit.restock
    return first + later_trips * (
        min(pairs[None] * with_loops, subsets**1.6, COUNTLESS) if remembers else first
    )


def _marks(door: Door | None) -> int:
    return bool(door.secret) + bool(door.obstacle) if door else 0


def _open_rooms(spec: DelveSpec) -> float:
    """How many rooms are open at once: one in a line, and more where ways branch."""
    branches = len(spec.map.entrances) + sum(max(len(doors) - 2, 0) for doors in spec.map.doors)
    return max(1.0, min(float(branches), 0.9 * math.sqrt(len(spec.rooms))))


def _listed_scenes(spec: DelveSpec) -> float:
    """States in scenes for each point of Morale. Each is listed once for each full Morale."""
    rooms = spec.rooms.values()
    guards = {name for room in rooms if not room.obstacle for name in room.monster}
    states = sum(_fight_states(spec, name) for name in (*guards, *spec.wanderers))
    states += 4 * len(spec.barriers)
    for room in rooms:
        if room.obstacle:
            states += 4 + sum(_fight_states(spec, name) for name in spec.foes_in(room))
    deaths = min(spec.party.size, spec.trips or spec.party.size) - 1
    lowest = max(spec.party.morale - deaths * spec.advancement.death, 1)
    span = spec.party.morale - lowest + _gains(spec) * spec.advancement.feat
    return states * min((1 + deaths) * (1 + _gains(spec)), 1 + span)


def _scene_states(spec: DelveSpec, room: Room) -> float:
    """States inside a room, for each point of Morale. A room is cleared about half of the time."""
    wandering = sum(_fight_states(spec, name) for name in spec.encounters_in(room).wanderers)
    own = sum(_fight_states(spec, name) for name in room.monster)
    return 4 + ((wandering + own) / 2 if own else wandering)


def _fight_states(spec: DelveSpec, name: str) -> int:
    monster, limits = spec.monsters[name], spec.maneuver
    lowest = limits.min_power if limits.weaken else monster.power
    highest = monster.power + (limits.max_rise if limits.backfire else 0)
    powers = 1 if "maneuver" in spec.forbid else highest - lowest + 1
    return (3 if spec.retreat.before_strike else 2) * monster.toughness * powers


def shut_to_tricks(spec: DelveSpec) -> tuple[set[int], set[Step]]:
    """Of the rooms and steps that no roll gets through, those that no trick does either."""
    rooms = set() if spec.kit.can("bypass") else spec.impassable
    if spec.kit.can("tunnel"):
        return rooms, set()
    steps = {
        step
        for doorway in spec.doorways
        for check, effect in ((doorway.door.secret, "reveal"), (doorway.door.obstacle, "bypass"))
        if check and not spec.kit.can(effect) and not spec.best_chance(check)
        for step in doorway.steps
    }
    return rooms, steps


def reach(spec: DelveSpec, blocked: set[int]) -> set[int]:
    """The rooms that a lucky party might enter, as if its tricks never ran out."""
    rooms, steps = shut_to_tricks(spec)
    if spec.kit.can("tunnel"):
        return set(range(len(spec.rooms)))
    return set(spec.map.ways_in(rooms | blocked, steps))


def _growth(spec: DelveSpec) -> tuple[float, float]:
    """About how many times more states mutants make between rooms, and inside them."""
    kit = spec.kit
    # An item can be spent only after it is found, which is about half of the time.
    held = math.prod(
        1 + most / (1 if name in (*kit.mutations, *spec.party.items) else 2)
        for name, most in kit.most_uses.items()
    )
    fights = math.prod(1 + kit.most_uses[n] / 2 for n, it in kit.tricks.items() if it.in_fights)
    drain = sum(it.effects.drain for it in spec.monsters.values() if it.effects)
    fulls = min(1 + 2 * drain, spec.party.morale / 2 + 1)
    lots = spec.party.size if spec.pcs and spec.rout.victim == "random" else 1
    tunnels = sum(kit.most_uses[name] for name, it in kit.tricks.items() if it.tunnel)
    maps = math.comb(len(spec.rooms) // 3 + tunnels, min(tunnels, len(spec.rooms) // 3))
    parties = held * fulls * (1 + lots) / 2
    return min(parties * maps, _COUNTLESS_PARTIES), min(parties * fights, _COUNTLESS_PARTIES)
