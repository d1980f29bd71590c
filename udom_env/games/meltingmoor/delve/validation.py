"""What a Delve file must get right across its sections."""

from fractions import Fraction
from typing import TYPE_CHECKING

from udom_env.api import FaultAt, KeyPath, Names, fold
from udom_env.games.meltingmoor.delve.doorways import check_doorways, check_reach, spell_keys_alike
from udom_env.games.meltingmoor.delve.house.assembly import Assembly
from udom_env.games.meltingmoor.limits import MAX_MORALE, MAX_POWER, MAX_WAITING

if TYPE_CHECKING:
    from udom_env.games.meltingmoor.delve.schema import DelveSpec


def resolve_names(spec: "DelveSpec") -> None:
    """Spell each reference as its definition does."""
    rooms, monsters = Names("room", spec.rooms), Names("monster", spec.monsters)

    def resolve(table: dict[str, Fraction], path: KeyPath) -> dict[str, Fraction]:
        return {monsters.resolve(it, (*path, "table", it)): table[it] for it in table}

    for name, room in spec.rooms.items():
        for index, door in enumerate(room.doors):
            door.to = rooms.resolve(door.to, ("rooms", name, "doors", index))
        resolve_each(room.monster, monsters, ("rooms", name, "monster"))
        if room.encounters and room.encounters.table:
            path = ("rooms", name, "encounters")
            room.encounters.table = resolve(room.encounters.table, path)
    spec.encounters.table = resolve(spec.encounters.table, ("encounters",))
    spell_keys_alike(spec.rooms.values())


def check_numbers(spec: "DelveSpec") -> None:
    if spec.morale_cap > MAX_MORALE:
        cause = f"with advancement.max_gain it could reach {spec.morale_cap:,}"
        raise FaultAt(("party", "morale"), f"{cause}; the limit is {MAX_MORALE:,}")
    for name, monster in spec.monsters.items():
        path = ("monsters", name, "power")
        if monster.power < spec.maneuver.min_power:
            raise FaultAt(path, f"is below maneuver.min_power ({spec.maneuver.min_power})")
        if (highest := monster.power + spec.maneuver.max_rise) > MAX_POWER:
            cause = f"with maneuver.max_rise it could reach {highest}"
            raise FaultAt(path, f"{cause}; the limit is {MAX_POWER}")
    if spec.encounters.chance and not any(spec.encounters.table.values()):
        cause = "is empty, or all its weights are 0, but encounters.chance is above 0"
        raise FaultAt(("encounters", "table"), cause)
    for name, room in spec.rooms.items():
        if (own := spec.encounters_in(room)).chance and not any(own.table.values()):
            cause = "has a chance above 0, but no monster to meet in its table"
            raise FaultAt(("rooms", name, "encounters"), cause)
    if spec.exit.restock and not spec.exit.reset_rooms:
        raise FaultAt(("exit", "restock"), "needs exit.reset_rooms to be true")


def check_house_rules(spec: "DelveSpec") -> None:
    if spec.waiting_count > MAX_WAITING:
        cause = f"{spec.waiting_count} monsters come after another in their room"
        raise FaultAt(("rooms",), f"{cause}; the limit is {MAX_WAITING}")
    if not spec.house_rules:
        return
    Assembly(spec)
    if not all(any(it.table.values()) for it in spec.roaming_tables):
        rules = spec.house_rules.every_rule()
        path = next(path for path, it, _ in rules if "encounter" in map(fold, map(str, it.do)))
        raise FaultAt(("house_rules", *path), "an encounter needs a monster in encounters.table")
    taken = [
        *(f"enter {name}" for name in spec.rooms),
        *(f"{verb} {it.name}" for it in spec.doorways for verb in ("search", "breach")),
        *(f"use {name}" for name in spec.kit.tricks),
    ]
    for name in spec.house_rules.actions:
        if fold(name) in map(fold, taken):
            cause = "is an action of the game's; choose another name"
            raise FaultAt(("house_rules", "actions", name), cause)


def check_rooms(spec: "DelveSpec") -> None:
    if not spec.map.entrances:
        raise FaultAt(("rooms",), "there is no entrance; give a room 'entrance: true'")
    if not any(room.keyed for room in spec.rooms.values()):
        raise FaultAt(("rooms",), "no room is keyed; add a monster, an obstacle or treasure")
    check_doorways(spec.map, spec.doorways)
    check_reach(spec.map, spec.doorways)
    for name, room in spec.rooms.items():
        if room.feat and not room.keyed:
            cause = "needs a keyed room: one with a monster, an obstacle or treasure"
            raise FaultAt(("rooms", name, "feat"), cause)
    paths = [*(("rooms", name) for name in spec.rooms), *(it.path for it in spec.barriers)]
    for path, obstacle in zip(paths, spec.numbered_obstacles, strict=True):
        if obstacle and "flee" in spec.forbid and spec.is_dead_end(obstacle):
            cause = "no roll passes it, it does no harm and fleeing is forbidden"
            raise FaultAt((*path, "obstacle"), f"{cause}: the party would be stuck")


def resolve_each(references: list[str], names: Names, path: KeyPath) -> None:
    references[:] = [names.resolve(it, (*path, index)) for index, it in enumerate(references)]
